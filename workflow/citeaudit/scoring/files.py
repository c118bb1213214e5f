"""Which kind of file it is: answers with marks, a log of replies with IDs, or another tool's scores."""

import math
from pathlib import Path
from typing import Any

from citeaudit.datasets.columns import columns_for, first_present
from citeaudit.datasets.rows import FileRow, as_text, column_key, keyed, read_rows
from citeaudit.errors import InputError
from citeaudit.scoring.answers.metrics import JUDGED
from citeaudit.scoring.results import FileScores, ScoredQuestion
from citeaudit.scoring.score_answers import score_answers
from citeaudit.scoring.score_replies import score_replies
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.stats.samples import COUNT, RATE

_TRUTH = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
_MISSING = ("", "nan", "na", "n/a", "none", "null")


def _rows(path: Path, options: ScoringSetup, metrics: list[str]) -> list[FileRow]:
    reading = options.reading

    def is_header(names: list[str]) -> bool:
        known = {"output", "response", *map(column_key, metrics)}
        return bool(known & set(names) or columns_for("question", names, reading.columns)) and len(names) > 1

    wanted = f"a question{' or ' if metrics else ''}{', '.join(metrics)} (name yours with --column question=NAME)"
    rows = read_rows(path, is_header, wanted, reading.encoding, reading.sheet)
    if len(rows) == 1 and "metrics" in rows[0].fields and isinstance(own := rows[0].fields.get("questions"), list):
        # What `score --json` printed.
        return [
            FileRow(f"{path}, question {n}", n, keyed(one)) for n, one in enumerate(own, 1) if isinstance(one, dict)
        ]
    return rows


def _number(value: Any, metric: str, where: str) -> float | None:
    if (text := as_text(value).lower()) in _MISSING:
        return None
    try:
        number = _TRUTH[text] if text in _TRUTH else float(text.strip("% ").replace(",", "."))
    except ValueError:
        number = math.inf
    if not math.isfinite(number) or (len(text.partition(",")[2]) == 3 and not text.startswith("0")):
        raise InputError(f"{where}: {metric} must be one plain number, not {text[:40]!r}")
    return number / 100 if "%" in text else number


def _given_scores(rows: list[FileRow], metrics: list[str], options: ScoringSetup) -> FileScores:
    names, questions = {name for row in rows for name in row.fields}, []
    [key] = columns_for("id", names, options.reading.columns) or [first_present(["sample_id"], names) or ""]
    [text] = columns_for("question", names, options.reading.columns) or [""]
    for row in rows:
        found = {metric: _number(row.fields.get(column_key(metric)), metric, row.where) for metric in metrics}
        labels = (as_text(row.fields.get(name)) or None for name in (key, text))
        questions.append(
            ScoredQuestion(row.where, next(labels), next(labels), {m: v for m, v in found.items() if v is not None})
        )
    rates = {m for m in metrics if all(0 <= one.scores.get(m, 0) <= 1 for one in questions)}  # type: ignore[operator]
    return FileScores(questions, {metric: RATE if metric in rates else COUNT for metric in metrics})


def score_file(path: Path, options: ScoringSetup, metrics: list[str] | None = None) -> FileScores:
    """`metrics` are those that will be compared. A file with a column for each of them is taken at its word."""
    rows = _rows(path, options, metrics or [])
    names, columns = {name for row in rows for name in row.fields}, options.reading.columns
    if metrics and names.issuperset(map(column_key, metrics)):
        return _given_scores(rows, metrics, options)
    gold = columns_for("gold_ids", names, columns)
    if "reply" in columns or ("output" not in names and ("reply" in names or gold)):
        return score_replies(path, options)
    if metrics and not {"output", "response"} & names:
        raise InputError(
            f"{path}: has neither answers nor a column for each of {', '.join(metrics)}; "
            f"columns found: {', '.join(sorted(names))}"
        )
    return score_answers(path, rows, options, not metrics or any(metric in JUDGED for metric in metrics))
