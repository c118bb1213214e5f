"""A list in one cell, as JSON, Python, pandas or NumPy wrote it."""

import ast
import json
import re
from collections.abc import Container
from contextlib import suppress
from itertools import zip_longest
from typing import Any

from citeaudit.datasets.rows import as_text
from citeaudit.errors import InputError
from citeaudit.files import without_lone_surrogates

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_STRING}|(?:np\.\w+|array)(?=\()|,\s*dtype=[^)]*|[\w.+-]+|\S", re.DOTALL)
_BRACKETS = ("[]", "()", "{}")


def _as_python(text: str) -> str:
    """NumPy prints no commas, which would make Python join two strings into one, and wraps values in calls."""
    parts: list[str] = []
    for token in _TOKEN.findall(text):
        if token.startswith(("np.", "array")) or (token.startswith(",") and len(token) > 1):
            continue
        if parts and parts[-1] not in "[({,:" and token not in "])},:":
            parts.append(",")
        parts.append("None" if token == "nan" else token)
    return "".join(parts)


def as_list(value: Any, where: str = "") -> list[Any]:
    """A list, a single value, or a list written in one text. An empty item keeps its place."""
    if isinstance(value, str) and (value[:1] + value[-1:] in _BRACKETS or value.startswith("array([")):
        for read in (json.loads, lambda text: ast.literal_eval(_as_python(text))):
            with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
                if isinstance(found := read(without_lone_surrogates(value)), list | tuple | set | dict):
                    value = sorted(found, key=str) if isinstance(found, set) else found
                break
    if isinstance(value, dict) and value and all(isinstance(column, list) for column in value.values()):
        # Hugging Face's data sets keep a list of objects as an object of lists.
        value = [dict(zip(value, item, strict=True)) for item in zip_longest(*value.values())]
    items = value if isinstance(value, list | tuple) else [value]
    if ... in items:
        raise InputError(f"{where}: a list was shortened with ... when it was saved; save it as JSON or Parquet")
    return list(items)


def items_of(value: Any, where: str = "") -> list[Any]:
    return [item for item in as_list(value, where) if as_text(item) and item == item]


def bare_ids(text: str) -> list[str]:
    """`d1; d2`, `[d1, d2]` or `[d1 d2]`."""
    bracketed = text[:1] + text[-1:] in _BRACKETS
    inside = text[1:-1] if bracketed else text
    parts = re.split(r"[;,|\n]", inside) if re.search(r"[;,|\n]", inside) or not bracketed else inside.split()
    return [name for part in parts if (name := part.strip()) and name.lower() != "nan"]


def whole_number(name: str, known: Container[str] = ()) -> str:
    """pandas saves a column of whole numbers as 12.0 once it has an empty cell."""
    return name[:-2] if re.fullmatch(r"\d+\.0", name) and name not in known else name
