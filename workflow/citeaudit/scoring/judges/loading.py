"""Judges by name, and their stored verdicts."""

import re
from collections.abc import Sequence
from functools import cache

from citeaudit.engines.base import Runtime
from citeaudit.engines.call_cache import CallCache
from citeaudit.errors import InputError
from citeaudit.records import Verdict
from citeaudit.scoring.judges import EVIDENCE, EXCERPT, OVERLAP, model_of
from citeaudit.scoring.judges.chat_judge import chat_judge
from citeaudit.scoring.judges.evidence import on_evidence
from citeaudit.scoring.judges.excerpts import excerpt_first
from citeaudit.scoring.judges.pairs import Judge, Pair


def overlap(pairs: Sequence[Pair]) -> list[Verdict]:
    """Supported when the premise has at least half of the claim's words of four characters or more."""
    verdicts = []
    for pair in pairs:
        premise, claim = (set(re.findall("[a-z0-9]{4,}", t.lower())) for t in (pair.premise, pair.claim))
        share = len(premise & claim) / len(claim) if claim else 0.0
        verdicts.append(Verdict(supported=share >= 0.5, probability=share))
    return verdicts


def as_named(name: str, judge: Judge) -> Judge:
    """The end of a judge's name says how much of a premise its model reads."""
    if name.endswith(EVIDENCE):
        return on_evidence(judge)
    return excerpt_first(judge) if name.endswith(EXCERPT) else judge


def load_judge(name: str, runtime: Runtime, allow_unread: bool = False) -> Judge:
    """`overlap`, or a model by its name. The model is loaded at the first pair that no cache holds."""
    if name != model_of(name):
        return as_named(name, load_judge(model_of(name), runtime))
    if name == OVERLAP:
        return overlap
    if runtime.serving_of(name).can.remote:
        return chat_judge(name, runtime, allow_unread)

    @cache
    def model() -> Judge:
        from citeaudit.scoring.judges.model_judges import load_model_judge

        return load_model_judge(name, runtime)

    calls = CallCache(name, runtime)
    return lambda pairs: calls.through(pairs, lambda missing: model()(missing), Verdict)


class Remembering:
    """Asks each pair once and keeps the verdicts. With no judge, it answers from stored ones alone."""

    def __init__(self, judge: Judge | None, verdicts: dict[str, Verdict] | None = None) -> None:
        self._judge = judge
        self.verdicts = dict(verdicts or {})

    def __call__(self, pairs: Sequence[Pair]) -> list[Verdict]:
        keys = [pair.key for pair in pairs]
        if missing := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in self.verdicts}:
            if self._judge is None:
                raise InputError(
                    "stored verdicts do not fit the answers beside them; "
                    "delete results/cells/verdicts to judge them again"
                )
            self.verdicts.update(zip(missing, self._judge(list(missing.values())), strict=True))
        return [self.verdicts[key] for key in keys]
