"""A field of a row by its dotted path, such as `choices.0.message.content`."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import Any

from citeaudit.datasets.rows import FileRow, column_key


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    """`groundingChunks` is `grounding_chunks`."""
    return column_key(name).replace("_", "")


def value_at(value: Any, path: str) -> Any:
    """None if it is not there. A table may hold the whole path as one column, or an object as a cell of JSON."""
    if not path:
        return value
    if isinstance(value, str) and value[:1] in ("{", "["):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    steps = path.split(".")
    if isinstance(value, list) and steps[0].isdecimal() and int(steps[0]) < len(value):
        return value_at(value[int(steps[0])], ".".join(steps[1:]))
    if isinstance(value, dict):
        fields = {_plain(str(name)): item for name, item in value.items()}
        for length in range(len(steps), 0, -1):
            if (name := _plain(".".join(steps[:length]))) in fields:
                return value_at(fields[name], ".".join(steps[length:]))
    return None


def first_at(value: Any, paths: Iterable[str], kinds: type | tuple[type, ...] = object) -> Any:
    """The first that is there, and of one of those kinds."""
    found = (value_at(value, path) for path in paths)
    return next((one for one in found if one is not None and isinstance(one, kinds)), None)


def with_paths(rows: list[FileRow], paths: Iterable[str]) -> list[FileRow]:
    """Each dotted path becomes a column."""
    for path in (path for path in paths if "." in path):
        found = [value_at(row.fields, path) for row in rows]
        if any(value is not None for value in found):
            rows = [replace(r, fields=r.fields | {column_key(path): v}) for r, v in zip(rows, found, strict=True)]
    return rows
