"""Scoring stored answers: first with a live judge, to store its verdicts, and from then on from those."""

from functools import partial
from typing import get_args

from citeaudit.attribution.judges import Judge, Remembering
from citeaudit.attribution.metrics import AlceScorer
from citeaudit.attribution.statements import split_sentences
from citeaudit.config.search import Rules
from citeaudit.records.types import Answer, SearchRecord, VerdictsRecord


def _split(known: dict[str, list[str]], text: str) -> list[str]:
    if text not in known:
        known[text] = split_sentences(text)
    return known[text]


def judge_record(record: SearchRecord, task: str, judge: Judge) -> VerdictsRecord:
    """Every verdict that either set of rules needs, for the answer at every number of iterations."""
    asked, splits = Remembering(judge), dict[str, list[str]]()
    for rules in get_args(Rules):
        scorer = AlceScorer(asked, rules, task == "qampari", partial(_split, splits))
        for answer in record.answers:
            scorer.score(record.question, answer.output, answer.docs, record.gold)
    return VerdictsRecord(id=record.id, verdicts=asked.verdicts, splits=splits)


def stored_scores(
    record: SearchRecord, answer: Answer, stored: VerdictsRecord, task: str, rules: Rules
) -> dict[str, float]:
    """A failed question or an empty answer scores 0 on everything, whatever ALCE's rules would do."""
    scorer = AlceScorer(Remembering(None, stored.verdicts), rules, task == "qampari", partial(_split, stored.splits))
    scores = {"citation_recall": 0.0, "citation_precision": 0.0}
    scores |= scorer.score(record.question, answer.output, answer.docs, record.gold)
    return dict.fromkeys(scores, 0.0) if answer.error or not answer.output.strip() else scores
