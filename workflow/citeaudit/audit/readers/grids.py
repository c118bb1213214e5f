"""A paper as any of its readers gives it: grids of printed text."""

import re
from dataclasses import dataclass, field

from citeaudit.files import MEGABYTE

MAX_PAPER_BYTES = 200 * MEGABYTE
MAX_SOURCE_BYTES = 10 * MEGABYTE
TABLE_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)?|[IVX]+"
_NUMERIC = re.compile(r"[(\[<>~≈+\-−–±*†‡$]*\d*[.,]?\d[\d\W_]*(?:\^[a-z]|[kKMBx]|e-?\d+)?\W*")


def is_numeric(text: str) -> bool:
    return len(text) < 60 and bool(_NUMERIC.fullmatch(text))


def tidy(text: str) -> str:
    """`_` and `^` stay only where a number would otherwise run into what was lowered or raised."""
    return " ".join(re.sub(r"(?<=\d)\s+(?=[_^])|[_^](?=\s*[±†‡*∗§♣♠♡♢]|\s*$)", "", text).split())


@dataclass(frozen=True)
class GridEntry:
    text: str = ""
    bold: bool = False


@dataclass
class Line:
    """An entry that spans columns stands in each. `ruled` says that a rule runs above the whole line."""

    entries: list[GridEntry]
    place: str
    ruled: bool = False


@dataclass
class PrintedGrid:
    """With no lines, `why` says what kept it from being read."""

    label: str
    caption: str
    place: str
    lines: list[Line] = field(default_factory=list)
    why: str = ""


@dataclass
class Paper:
    """`prose` is text by its place."""

    title: str
    grids: list[PrintedGrid]
    prose: list[tuple[str, str]]
