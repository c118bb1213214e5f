"""Files that are more than their rows: a tool's one object, and citeaudit's own cells and score files."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from citeaudit.datasets.field_paths import first_at, value_at
from citeaudit.datasets.rows import FileRow, as_text, keyed
from citeaudit.errors import InputError
from citeaudit.scoring.layouts.names import ROWS

_MAIN_VIEWS = ("final", "tag")


def _reply(record: dict[str, Any]) -> dict[str, Any]:
    own = {name: record[name] for name in ("id", "question", "answer", "gold_ids", "finish")}
    return own | {"reply": record["text"], "context_ids": record["context_ids"]}


def _answer(record: dict[str, Any]) -> dict[str, Any]:
    last, gold = record["answers"][-1], record["gold"]
    return {name: record[name] for name in ("id", "question")} | {
        "output": last["output"],
        "docs": [record["passages"][position] for position in last["cited"]],
        "qa_pairs": [{"short_answers": aliases} for aliases in gold["short_answers"] or []],
        "answers": gold["answers"],
        "claims": gold["claims"],
    }


def _records(path: Path, header: dict[str, Any], rows: list[FileRow]) -> list[FileRow]:
    if not (convert := {"guided": _reply, "search": _answer}.get(header["kind"])):
        raise InputError(f"{path}: a cell of the kind {header['kind']} holds no replies to score")
    try:
        if len(rows) != header["records"]:
            raise KeyError("records")
        return [replace(row, fields=convert(row.fields)) for row in rows]
    except (KeyError, IndexError, TypeError) as error:
        raise InputError(f"{path}: this cell is damaged; restore it") from error


def _chosen(path: Path, rows: list[FileRow], conditions: list[str]) -> list[FileRow]:
    for name, equals, wanted in (condition.partition("=") for condition in conditions):
        values = [as_text(value_at(row.fields, name.strip())) for row in rows]
        if not equals or wanted.strip() not in values:
            found = ", ".join(list(dict.fromkeys(filter(None, values)))[:10]) or "none"
            raise InputError(f"{path}: no row has {name}={wanted}, which --where asks for; values found: {found}")
        rows = [row for row, value in zip(rows, values, strict=True) if value == wanted.strip()]
    return rows


def rows_within(path: Path, rows: list[FileRow], conditions: list[str]) -> list[FileRow]:
    """Those that meet each condition, COLUMN=VALUE."""
    first = rows[0].fields
    if {"format", "kind", "labels", "pins"} <= set(first):
        rows = _records(path, first, rows[1:])
    elif len(rows) == 1 and (inner := first_at(first, ROWS, list)) and all(isinstance(one, dict) for one in inner):
        rows = [FileRow(f"{path}, item {number}", number, keyed(one)) for number, one in enumerate(inner, 1)]
    rows = _chosen(path, rows, conditions)
    if list(first)[:2] == ["view", "question"]:
        # A part's score file, whose `question` is an ID.
        rows = [row for row in rows if row.fields["view"] in _MAIN_VIEWS] or rows
        rows = [replace(row, fields=row.fields | {"id": row.fields["question"], "question": None}) for row in rows]
    return rows
