"""Notation that only a whole table explains: which mark is the decimal one, and the unit that a column shares."""

import re
from collections.abc import Iterable
from dataclasses import replace

from citeaudit.audit.readers.grids import GridEntry

_UNIT = re.compile(
    r"(?P<number>[^A-Za-z]*\d) ?(?P<unit>[mµμn]?s|sec|min|h|hrs?|days?|[KMGT]i?B|dB|[cm]?m|°|fps|FPS|pp)"
)
_IN_THREES = re.compile(r"(?<![\d,.])[1-9]\d{0,2},\d{3}(?![\d,.])")
Cells = list[dict[str, GridEntry]]


def _entries(rows: Cells) -> Iterable[tuple[dict[str, GridEntry], str]]:
    return ((row, column) for row in rows for column in row)


def settle_commas(rows: Cells) -> None:
    """`1,842` is a decimal beside `0,139`, and a count beside `61.2`."""
    texts = [row[column].text for row, column in _entries(rows) if not re.search("[A-Za-z]{2}", row[column].text)]
    commas = any(re.match(r"[+−-]?(?:0,\d|\d+,(?:\d\d?|\d{4,})\b)", text) for text in texts)
    points = any(re.search(r"\.\d", text) for text in texts)
    others = any(re.search(r"\d ?[%kKMB]", text) for text in texts)
    if commas != (points or (others and not commas)):
        for row, column in _entries(rows):
            text = _IN_THREES.sub(lambda match: match[0].replace(",", "." if commas else ""), row[column].text)
            row[column] = replace(row[column], text=text)


def drop_shared_units(rows: Cells) -> None:
    """`12 ms` is 12, where no other cell of its column has another unit. Alone in its column, it goes by its row."""
    found = {
        (number, column): match
        for number, row in enumerate(rows)
        for column, entry in row.items()
        if (match := _UNIT.fullmatch(entry.text))
    }
    for key, match in found.items():
        row, column = ([other["unit"] for at, other in found.items() if at[axis] == key[axis]] for axis in (0, 1))
        if len(set(column if len(column) > 1 else row)) == 1:
            rows[key[0]][key[1]] = replace(rows[key[0]][key[1]], text=match["number"])
