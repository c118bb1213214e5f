"""Scores that another tool gave, a row for each question."""

import math
from collections.abc import Mapping
from typing import Any

from citeaudit.datasets.field_paths import first_at
from citeaudit.datasets.lists import whole_number
from citeaudit.datasets.rows import FileRow, as_text
from citeaudit.datasets.settings import Role
from citeaudit.errors import InputError
from citeaudit.scoring.layouts.names import SCORE
from citeaudit.scoring.results import FileScores, ScoredQuestion
from citeaudit.stats.samples import COUNT, RATE, Scores

# The letters are Inspect's: correct, partly, incorrect and no answer.
_WORDS = {"true": 1, "false": 0, "yes": 1, "no": 0, "pass": 1, "fail": 0, "c": 1, "p": 0.5, "i": 0, "n": 0}
_MISSING = ("", "nan", "na", "n/a", "none", "null")


def _given(row: FileRow, metric: str) -> Any:
    return first_at(row.fields, (path.format(metric) for path in SCORE), (str, int, float))


def has_scores(rows: list[FileRow], metric: str) -> bool:
    return any(_given(row, metric) is not None for row in rows)


def _number(text: str, metric: str, where: str) -> float:
    try:
        number = float(_WORDS[text] if text in _WORDS else text.strip("% ").replace(",", "."))
    except ValueError:
        number = math.inf
    if not math.isfinite(number) or (len(text.partition(",")[2]) == 3 and not text.startswith("0")):
        raise InputError(f"{where}: {metric} must be one plain number, not {text[:40]!r}")
    return number / 100 if "%" in text else number


def _scores(row: FileRow, metrics: list[str]) -> Scores:
    scores: Scores = {}
    for metric in metrics:
        if (text := as_text(_given(row, metric)).lower()) not in _MISSING:
            # Our own score files write a ratio as `1 of 3`.
            above, *below = (_number(part, metric, row.where) for part in text.split(" of ", 1))
            scores[metric] = (above, below[0]) if below else above
    return scores


def given_scores(rows: list[FileRow], metrics: list[str], paths: Mapping[Role, str]) -> FileScores:
    def label(row: FileRow, role: Role) -> str:
        return as_text(first_at(row.fields, [paths[role]] if role in paths else []))

    def is_rate(score: float | tuple[float, float]) -> bool:
        above, below = score if isinstance(score, tuple) else (score, 1)
        return 0 <= above <= below

    questions = [
        ScoredQuestion(
            row.where, whole_number(label(row, "id")) or None, label(row, "question") or None, _scores(row, metrics)
        )
        for row in rows
    ]
    rates = {metric for metric in metrics if all(is_rate(one.scores.get(metric, 0)) for one in questions)}
    return FileScores(questions, {metric: RATE if metric in rates else COUNT for metric in metrics})
