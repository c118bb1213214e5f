"""A cell on disk: a header, then a record a question. It appears only when whole."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import Field

from citeaudit.errors import InputError
from citeaudit.files import digest, write_whole
from citeaudit.records.types import Record, Stored

FORMAT = 1
R = TypeVar("R", bound=Record)


class Header(Stored):
    format: int = FORMAT
    kind: str
    labels: dict[str, Any]
    settings: dict[str, Any]
    pins: dict[str, Any]
    parents: list[str] = Field(default_factory=list)
    hardware: dict[str, Any] = Field(default_factory=dict)
    commit: str | None = None
    details: dict[str, Any] = Field(default_factory=dict)
    records: int = 0


def _as_lines(items: Iterable[Stored]) -> str:
    return "".join(json.dumps(item.model_dump(), ensure_ascii=False) + "\n" for item in items)


def _lines(path: Path) -> list[Any]:
    with path.open(encoding="utf-8") as stream:
        return [json.loads(line) for line in stream]


def read_cell(path: Path, kind: type[R]) -> tuple[Header, list[R]]:
    try:
        first, *rest = _lines(path)
        if first["format"] > FORMAT:
            raise InputError(f"{path}: format {first['format']} needs a newer citeaudit than this one")
        header, records = Header.model_validate(first), [kind.model_validate(line) for line in rest]
        if header.records != len(records):
            raise ValueError("records are missing")
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: this cell is damaged; restore it, or delete it to run it again") from error
    return header, records


class CellWriter(Generic[R]):
    """Keeps finished batches beside the cell, a whole file each, so that a killed job goes on."""

    def __init__(self, path: Path, kind: type[R]) -> None:
        self._path = path
        self._partial = path.with_suffix(".partial")
        lines = [line for part in sorted(self._partial.glob("*.jsonl")) for line in _lines(part)]
        self.done = {record.id: record for record in map(kind.model_validate, lines)}

    def add(self, records: list[R]) -> None:
        name = digest([record.id for record in records])[:16]
        write_whole(self._partial / f"{name}.jsonl", _as_lines(records))
        self.done.update((record.id, record) for record in records)

    def finish(self, header: Header, order: list[str]) -> None:
        header = header.model_copy(update={"records": len(order)})
        write_whole(self._path, _as_lines([header, *(self.done[question] for question in order)]))
        shutil.rmtree(self._partial, ignore_errors=True)
