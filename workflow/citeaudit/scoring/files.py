"""Which kind of file it is: answers with marks, a log of replies with IDs, or another tool's scores."""

from collections.abc import Mapping
from pathlib import Path

from citeaudit.datasets.columns import columns_for
from citeaudit.datasets.field_paths import value_at, with_paths
from citeaudit.datasets.rows import FileRow, as_text, column_key, read_rows
from citeaudit.datasets.settings import Role
from citeaudit.errors import InputError
from citeaudit.scoring.answers.metrics import JUDGED, METRICS
from citeaudit.scoring.layouts.given_scores import given_scores, has_scores
from citeaudit.scoring.layouts.names import FIELDS, paths_in
from citeaudit.scoring.layouts.stored import rows_within
from citeaudit.scoring.replies.metrics import METRICS as REPLY_METRICS
from citeaudit.scoring.results import FileScores
from citeaudit.scoring.score_answers import score_answers
from citeaudit.scoring.score_replies import score_replies
from citeaudit.scoring.setup import ScoringSetup

# Rows of one question that differ in one of these are different measurements, and no repeats.
_KINDS_OF_RUN = ("filter", "view", "model", "system", "method", "run_id", "provider.id", "promptIdx")
_EVIDENCE: tuple[Role, ...] = ("passages", "passage_ids", "citations", "qa_pairs", "answers", "claims")


def _rows(path: Path, options: ScoringSetup, metrics: list[str]) -> list[FileRow]:
    reading = options.reading
    known = {*map(column_key, [*FIELDS["question"], *FIELDS["output"], *metrics, *reading.columns.values()])}
    known |= {column_key(name.partition(".")[0]) for name in reading.columns.values()}

    def is_header(names: list[str]) -> bool:
        return bool(known & set(names) or columns_for("question", names, reading.columns)) and len(names) > 1

    wanted = f"a question{' or ' if metrics else ''}{', '.join(metrics)} (name yours with --column question=NAME)"
    rows = read_rows(path, is_header, wanted, reading.encoding, reading.sheet)
    return with_paths(rows_within(path, rows, options.where or []), reading.columns.values())


def _require_one_run(path: Path, rows: list[FileRow], result: FileScores) -> None:
    if len(result.units) == len(result.questions):
        return
    for column in _KINDS_OF_RUN:
        seen: dict[str, str] = {}
        for row, question in zip(rows, result.questions, strict=False):
            value = as_text(value_at(row.fields, column))
            if question.key and (other := seen.setdefault(question.key, value)) != value:
                raise InputError(
                    f"{path}: a question has a row for each `{column}`, such as {other} and {value}. Choose one with "
                    f"--where {column}={other}"
                )


def _is_log(rows: list[FileRow], paths: Mapping[Role, str], columns: Mapping[Role, str]) -> bool:
    names = {name for row in rows for name in row.fields}
    if "output" in columns or ("output" in names and "reply" not in columns):
        return False
    return bool(columns_for("gold_ids", names, columns)) or (
        ("reply" in columns or "reply" in names) and not {"passages", "citations"} & set(paths)
    )


def _scored(path: Path, rows: list[FileRow], options: ScoringSetup, metrics: list[str]) -> FileScores:
    columns = options.reading.columns
    paths = paths_in(rows, columns, path)
    given = [metric for metric in metrics if has_scores(rows, metric)]
    is_log = _is_log(rows, paths, columns)
    can_score = "output" in paths and (is_log or any(role in paths for role in _EVIDENCE))
    ours = [
        metric for metric in metrics if can_score and metric in (REPLY_METRICS if is_log else {*METRICS, "refusal"})
    ]
    if metrics and not ours and given == metrics:
        return given_scores(rows, metrics, paths)
    if is_log:
        result = score_replies(path, rows, options)
    elif "output" in paths:
        result = score_answers(
            path, rows, paths, options, not metrics or any(m in (*JUDGED, "refusal") for m in metrics)
        )
    else:
        lacking = f"neither answers nor a column for each of {', '.join(metrics)}" if metrics else "no `output`"
        names = ", ".join(sorted({name for row in rows for name in row.fields}))
        raise InputError(f"{path}: has {lacking} (name yours with --column output=NAME); columns found: {names}")
    # A column may be older than the answers beside it.
    computed = [metric for metric in given if any(metric in question.scores for question in result.questions)]
    result.warnings += [f"The column {metric} is not used: the answers were scored anew." for metric in computed]
    if taken := [metric for metric in given if metric not in computed]:
        theirs = given_scores(rows, taken, paths)
        result.scales = result.scales | theirs.scales
        for question, other in zip(result.questions, theirs.questions, strict=True):
            question.scores |= other.scores
    return result


def score_file(path: Path, options: ScoringSetup, metrics: list[str] | None = None) -> FileScores:
    """`metrics` are those that will be compared. One that cannot be computed from the file may be a column of it."""
    rows = _rows(path, options, metrics or [])
    result = _scored(path, rows, options, metrics or [])
    _require_one_run(path, rows, result)
    result.notes += filter(None, [result.repeats])
    return result
