"""A cell on disk: a header, then a record a question. It appears only when whole."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from pydantic import Field

from citeaudit.errors import InputError
from citeaudit.files import without_lone_surrogates
from citeaudit.records import Stored

FORMAT = 1
R = TypeVar("R", bound=Stored)
_BUFFER_BYTES = 2**20


class Header(Stored):
    format: int = FORMAT
    kind: str
    labels: dict[str, Any]
    settings: dict[str, Any]
    pins: dict[str, Any]
    parents: list[str] = Field(default_factory=list)
    hardware: dict[str, Any] = Field(default_factory=dict)
    other_hardware: list[dict[str, Any]] = Field(default_factory=list)
    commit: str | None = None
    details: dict[str, Any] = Field(default_factory=dict)
    records: int = 0


@contextmanager
def damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path}: this cell is damaged; restore it, or delete it to run it again") from error


def read_header(path: Path) -> Header:
    with damage_named(path), path.open("rb") as stream:
        first = json.loads(stream.readline())
        if first["format"] > FORMAT:
            raise InputError(f"{path}: format {first['format']} needs a newer citeaudit than this one")
        return Header.model_validate(first)


def iter_records(path: Path, kind: type[R]) -> Iterator[R]:
    """One at a time, since a cell can be far larger than what is wanted of it."""
    expected, found = read_header(path).records, 0
    with damage_named(path), path.open("rb", _BUFFER_BYTES) as stream:
        stream.readline()
        for line in stream:
            found += 1
            yield kind.model_validate_json(without_lone_surrogates(line.decode()))
        if found != expected:
            raise ValueError("records are missing")


def read_cell(path: Path, kind: type[R]) -> tuple[Header, list[R]]:
    return read_header(path), list(iter_records(path, kind))


def read_lines(path: Path) -> dict[str, str]:
    """Each record as it is stored, by question."""
    with damage_named(path):
        lines = path.read_text(encoding="utf-8").split("\n")[1:-1]
        return {json.loads(line)["id"]: line for line in lines}
