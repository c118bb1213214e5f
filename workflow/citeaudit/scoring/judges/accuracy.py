"""A judge's balanced accuracy, from the verdicts that `make bench PARTS=judges` stored."""

import csv
from dataclasses import dataclass

import numpy as np

from citeaudit.exhibits.numbers import interval
from citeaudit.files import project_file, read_text
from citeaudit.scoring.judges import calibration
from citeaudit.stats.intervals import percentiles
from citeaudit.stats.resampling import bootstrap_counts

VERDICTS = "data/judge_verdicts.csv"
_HEADLINE = "AttributionBench"


@dataclass(frozen=True)
class Accuracy:
    """`value` is the mean of `accepted`, of the supported claims, and `rejected`, of the others."""

    value: float
    low: float
    high: float
    accepted: float
    rejected: float

    def __str__(self) -> str:
        return interval(self.value, self.low, self.high, 1, 100)


def balanced_accuracy(rows: list[dict[str, str]]) -> Accuracy:
    """Claims of one question are alike, so questions are resampled."""
    questions = {name: at for at, name in enumerate(dict.fromkeys(row["question"] for row in rows))}
    right, claims = np.zeros((2, 2, len(questions)))
    for row in rows:
        place = int(row["label"]), questions[row["question"]]
        claims[place] += 1
        right[place] += row["label"] == row["supported"]
    rejected, accepted = right.sum(axis=1) / claims.sum(axis=1)
    counts = bootstrap_counts(len(questions))
    low, high = percentiles((right @ counts / (claims @ counts)).mean(axis=0))
    return Accuracy(float(accepted + rejected) / 2, low, high, float(accepted), float(rejected))


def stored_verdicts() -> list[dict[str, str]]:
    return list(csv.DictReader(read_text(project_file(VERDICTS)).splitlines()))


def _by_set(judge: str) -> dict[str, list[dict[str, str]]]:
    sets: dict[str, list[dict[str, str]]] = {}
    for row in (row for row in stored_verdicts() if row["judge"] == judge):
        sets.setdefault(row["set"], []).append(row)
    return sets


def measured(judge: str) -> dict[str, Accuracy]:
    """By set of claims; empty for a judge that was not measured."""
    sets = _by_set(judge)
    return {name: balanced_accuracy(rows) for name, rows in sets.items() if len({row["label"] for row in rows}) == 2}


def in_words(judge: str) -> str:
    if rows := _by_set(judge).get(_HEADLINE):
        found = balanced_accuracy(rows)
        return (
            f"{judge} accepts {found.accepted:.0%} of the statements that people call supported in {_HEADLINE}, and "
            f"rejects {found.rejected:.0%} of the others. Labels of your own, drawn with --to-label, correct for that"
        )
    return calibration.in_words(judge, calibration.recorded().get(judge))
