"""What scoring a file takes, and what it gives."""

import re
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.attribution import DEFAULT_JUDGE, Rules, calibration, model_of
from citeaudit.attribution.judges import Remembering, load_judge
from citeaudit.attribution.pairs import Unread
from citeaudit.datasets.settings import Reading
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import OPENAI_KEY, Serving
from citeaudit.errors import InputError
from citeaudit.stats.intervals import Estimate, estimate
from citeaudit.stats.samples import Scale, Scores, collect
from citeaudit.studies.guided.settings import ReplyForm
from citeaudit.text import count
from citeaudit.validation import validate


@dataclass
class Options:
    """Those of `citeaudit score`."""

    judge: str = DEFAULT_JUDGE
    judge_server: str | None = None
    judge_key_variable: str | None = None
    afresh: bool = False
    rules: Rules = "alce"
    dataset: str | None = None
    language: str | None = None
    pattern: str | None = None
    first_mark: int = 1
    reading: Reading = field(default_factory=lambda: Reading(layout="own"))
    corpus: Path | None = None
    form: ReplyForm = field(default_factory=ReplyForm)

    @cached_property
    def asked(self) -> Remembering:
        runtime = Runtime()
        if self.judge_server:
            from platformdirs import user_cache_path

            if self.judge == DEFAULT_JUDGE:
                raise InputError("--judge-server: name its model with --judge")
            given = {
                "engine": "openai",
                "url": self.judge_server,
                "key_variable": self.judge_key_variable or OPENAI_KEY,
            }
            serving = {model_of(self.judge): validate(Serving, given, "--judge-server")}
            runtime = Runtime(serving=serving, cache=user_cache_path("citeaudit") / "verdicts", afresh=self.afresh)
        return Remembering(load_judge(self.judge, runtime, allow_unread=True))

    @cached_property
    def own_mark(self) -> re.Pattern[str] | None:
        try:
            pattern = re.compile(self.pattern) if self.pattern else None
        except re.error as error:
            raise InputError(f"--pattern: {error}") from error
        if pattern and pattern.groups != 1:
            raise InputError(r"--pattern needs one group, around the number or the ID, as in '\[ID:(\d+)\]'")
        return pattern

    def about_judge(self) -> dict[str, Any]:
        verdicts = self.asked.verdicts.values()
        return {
            "name": self.judge,
            "verdicts": len(verdicts),
            "premises_cut": sum(verdict.cut for verdict in verdicts),
            "unread": sum(isinstance(verdict, Unread) for verdict in verdicts),
            "wice": calibration.recorded().get(self.judge),
        }

    def judge_notes(self) -> list[str]:
        about = self.about_judge()
        cuts = f"The premise was cut in {about['premises_cut']:,} of {count(about['verdicts'], 'verdict')}."
        return [f"The judge {calibration.in_words(self.judge, about['wice'])}. {cuts}"] if about["verdicts"] else []


def _without_premise(statement: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in statement.items() if key != "premise"}


@dataclass
class Question:
    where: str
    id: str | None
    text: str | None
    scores: Scores
    statements: list[dict[str, Any]] | None = None


@dataclass
class Result:
    """`extra` are more keys for the JSON, and `notes` are for a reader. A warning says that a number may mislead."""

    questions: list[Question]
    scales: dict[str, Scale]
    warnings: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    extra: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        scores = {str(number): question.scores for number, question in enumerate(self.questions)}
        return {name: estimate(sample) for name, sample in collect([scores], self.scales).items()}

    def rows(self) -> list[dict[str, Any]]:
        def value(score: Any) -> float | None:
            if isinstance(score, tuple):
                return score[0] / score[1] if score[1] else None
            return None if score is None else float(score)

        return [
            {"id": one.id, "question": one.text}
            | {name: value(one.scores.get(name)) for name in self.metrics}
            | ({} if one.statements is None else {"statements": list(map(_without_premise, one.statements))})
            for one in self.questions
        ]

    def as_json(self) -> dict[str, Any]:
        metrics = {name: asdict(found) for name, found in self.metrics.items()}
        return {"metrics": metrics, "questions": self.rows(), "warnings": self.warnings} | self.extra
