"""A paper as any of its readers gives it: grids of printed text."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from citeaudit.files import MEGABYTE

MAX_PAPER_BYTES = 200 * MEGABYTE
MAX_SOURCE_BYTES = 10 * MEGABYTE
MAX_SPAN = 100
# More columns than any table that is read, so that one past the limit is still refused as that.
_WIDEST = 1001
TABLE_WORD = r"(?:Table(?:au)?|TABLE|Tab\.|TAB\.|Tabl[oa]|TABL[OA]|Tabel(?:le|la|a)?|Çizelge|Bảng)"
TABLE_NUMBER = r"(?:[A-Z][.-]?)?\d+(?:[.-]\d+)?(?:[a-f]\b)?|[IVXL]+\b"
_NUMERIC = re.compile(r"[(\[<>~≈∼≤≥+\-−–±*†‡$]*\d*[.,]?\d[\d\W_]*(?:\^[a-z]| ?[kKMBGTx]|[eE][-−+]?\d+)?\W*")


def is_numeric(text: str) -> bool:
    return len(text) < 60 and bool(_NUMERIC.fullmatch(text))


def tidy(text: str) -> str:
    """`_` and `^` stay only where a number would otherwise run into what was lowered or raised."""
    return " ".join(re.sub(r"(?<=\d)\s+(?=[_^])|[_^](?=\s*[±†‡*∗§♣♠♡♢]|\s*$)", "", text).split())


class PageBox(NamedTuple):
    """In a PDF's own points. Pages count from 0."""

    page: int
    left: float
    bottom: float
    right: float
    top: float


@dataclass(frozen=True)
class GridEntry:
    text: str = ""
    bold: bool = False
    box: PageBox | None = None


@dataclass
class SpanningEntry:
    """It covers so many columns, and so many rows down or, if that is negative, up."""

    entry: GridEntry
    across: int = 1
    down: int = 1


@dataclass
class Line:
    """An entry that spans columns stands in each. `ruled` says that a rule runs above the whole line."""

    entries: list[GridEntry]
    place: str
    ruled: bool = False


@dataclass
class PrintedGrid:
    """With no lines, `why` says what kept it from being read. With some, it says why they may be wrong."""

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


def lines_from_spans(lines: list[Line], rows: list[list[SpanningEntry]], covered_are_written: bool) -> list[Line]:
    """Fills the lines, and gives those that print something. HTML leaves out the cells that a span covers."""
    placed = [dict[int, GridEntry]() for _ in rows]
    for number, row in enumerate(rows):
        column = 0
        for one in row:
            while not covered_are_written and column in placed[number]:
                column += 1
            covered = range(number, number + one.down) if one.down > 0 else range(number + one.down + 1, number + 1)
            for other in (other for other in covered if 0 <= other < len(rows)):
                for at in range(column, min(column + one.across, _WIDEST)):
                    if (one.entry.text and other == number) or not placed[other].get(at, GridEntry()).text:
                        placed[other][at] = one.entry
            column += one.across
    kept, ruled = [], False
    for line, row, entries in zip(lines, rows, placed, strict=True):
        ruled = ruled or line.ruled
        if any(one.entry.text for one in row):
            width = max(entries) + 1
            kept.append(Line([entries.get(at, GridEntry()) for at in range(width)], line.place, ruled))
            ruled = False
    return kept
