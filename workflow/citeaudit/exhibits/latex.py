"""A table as LaTeX that needs no package, and fits the page of `article`. Text stays text."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from citeaudit.exhibits.tables import Marked, Table, printable

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': "''",
    "␣": r"\textvisiblespace{}",
    "−": "$-$",
}
_ACCENTS = set("\u0300\u0301\u0302\u0303\u0306\u0307\u0308\u030c\u0327")
# In points: the text block of `article`, and then an upper estimate of a character and a line at \scriptsize.
_PAGE_WIDTH, _PAGE_HEIGHT = 345, 550
_CHARACTER, _LINE, _BETWEEN_ROWS, _BETWEEN_COLUMNS = 4.3, 8, 2, 6
_CAPTION_CHARACTERS, _CAPTION_LINE = 70, 12
# A longer word may be broken anywhere.
_LONGEST_WORD = 14
# LaTeX stops if too many floats wait for a page.
_FLOATS_AT_ONCE = 16


@cache
def _in_latex_fonts(character: str) -> bool:
    base, *accents = list(unicodedata.normalize("NFD", character))
    return character in "ıßøØæÆ–—␣−" or (character < "\u0180" and base.isascii() and set(accents) <= _ACCENTS)


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in text)


def _spelt(text: str) -> str:
    """pdfLaTeX stops at a letter that it has no glyph for, so anything past Latin is written as its code."""
    return "".join(c if _in_latex_fonts(c) else f"U+{ord(c):04X}" for c in printable(text))


def _words(text: str) -> list[str]:
    """An interval stays on one line."""
    return re.findall(r"\[[^ \]]+ [^ \]]+\]\S*|\S+", _spelt(text))


def _pieces(word: str) -> list[str]:
    """A line may end after each."""
    if len(word) <= _LONGEST_WORD or " " in word:
        return [word]
    return [word[start : start + 4] for start in range(0, len(word), 4)]


def _latex(text: str) -> str:
    def breakable(word: str) -> str:
        return r"\allowbreak{}".join(_escaped(piece).replace(" ", "~") for piece in _pieces(word))

    escaped = " ".join(map(breakable, _words(text)))
    return rf"\textbf{{{escaped}}}" if isinstance(text, Marked) else escaped


def _length(text: str, bold: bool = False) -> float:
    """Capitals and bold letters are wider."""
    return _CHARACTER * (len(text) + 0.45 * sum(c.isupper() or c in "mw%+" for c in text)) * (1.15 if bold else 1)


class _Column:
    """`whole` is its width with no cell wrapped, and `least` the narrowest at which it can be read."""

    def __init__(self, cells: list[str]) -> None:
        self.cells = cells
        self.whole = max(_length(_spelt(cell), isinstance(cell, Marked)) for cell in cells) + _BETWEEN_COLUMNS
        words = [
            _length(word if " " in word else word[:_LONGEST_WORD], isinstance(cell, Marked))
            for cell in cells
            for word in _words(cell)
        ]
        self.least = max(max(words, default=0) + _BETWEEN_COLUMNS, min(self.whole / 6, _PAGE_WIDTH / 2.5))
        self.has_intervals = any("[" in cell for cell in cells[1:])


def _naming(columns: list[_Column]) -> list[_Column]:
    """The first few, if they tell the rows apart and leave room for others."""
    for end in range(1, len(columns)):
        first = columns[:end]
        if first[-1].has_intervals or sum(column.least for column in first) > 0.7 * _PAGE_WIDTH:
            break
        if len(set(zip(*(column.cells for column in first), strict=True))) == len(first[0].cells):
            return first
    return []


def _side_by_side(columns: list[_Column]) -> Iterator[list[_Column]]:
    """As many as fit, each time with those that name the rows, or else with the rows' numbers."""
    if sum(column.least for column in columns) <= _PAGE_WIDTH:
        yield columns
        return
    if not (naming := _naming(columns)):
        naming = [_Column(["row", *map(str, range(1, len(columns[0].cells)))])]
        columns = [*naming, *columns]
    group = list(naming)
    for column in columns[len(naming) :]:
        if group != naming and sum(one.least for one in [*group, column]) > _PAGE_WIDTH:
            yield group
            group = list(naming)
        group.append(column)
    yield group


def _widths(columns: list[_Column]) -> list[float]:
    """Each column gets a part of the spare width, by how much it lacks."""
    spare, lacking = _PAGE_WIDTH - sum(c.least for c in columns), sum(c.whole - c.least for c in columns)
    share = min(1.0, spare / lacking) if lacking else 0.0
    return [column.least + share * (column.whole - column.least) - _BETWEEN_COLUMNS for column in columns]


def _lines(cell: str, width: float) -> int:
    lines, used = 1, 0.0
    for word in _words(cell):
        for piece in _pieces(word):
            length = _length(piece, isinstance(cell, Marked))
            if used and used + length > width + 0.01:
                lines, used = lines + 1, 0.0
            used += length
        used += _CHARACTER
    return lines


def _height(row: tuple[str, ...], widths: list[float]) -> float:
    return _BETWEEN_ROWS + _LINE * max(_lines(cell, width) for cell, width in zip(row, widths, strict=True))


def _floats(columns: list[_Column], caption: str) -> Iterator[str]:
    """One for each page that the rows need. With no caption, it goes on from an earlier one."""
    widths, (head, *rows) = _widths(columns), zip(*(column.cells for column in columns), strict=True)
    layout, start = "l" * len(widths), ""
    if sum(column.whole for column in columns) > _PAGE_WIDTH:
        layout, start = "".join(f"p{{{width:.0f}pt}}" for width in widths), r"\raggedright "
    while True:
        room = _PAGE_HEIGHT - _CAPTION_LINE * (len(caption) / _CAPTION_CHARACTERS + 4) - _height(head, widths)
        taken: list[tuple[str, ...]] = []
        while rows:
            room -= _height(rows[0], widths)
            if room < 0 and taken:
                break
            taken.append(rows.pop(0))
        names, *body = (" & ".join(start + _latex(cell) for cell in row) + r"\tabularnewline" for row in [head, *taken])
        lines = [
            r"\begin{table}[!htp]\centering",
            rf"\caption{{{_latex(caption)}}}" if caption else r"\tablename~\thetable, continued.\par",
            r"\smallskip\scriptsize\setlength{\tabcolsep}{3pt}\renewcommand{\arraystretch}{1.25}",
            rf"\begin{{tabular}}{{@{{}}{layout}@{{}}}}",
        ]
        yield "\n".join([*lines, r"\hline", names, r"\hline", *body, r"\hline", r"\end{tabular}", r"\end{table}", ""])
        caption = ""
        if not rows:
            return


def as_latex(table: Table) -> str:
    """A table that is too wide or too long for one page goes on in further floats."""
    names, rows = table.grid()
    columns = [_Column(list(cells)) for cells in zip(names or [""], *rows, strict=False)]
    groups = enumerate(_side_by_side(columns))
    floats = [text for number, group in groups for text in _floats(group, "" if number else table.caption)]
    starts = range(0, len(floats), _FLOATS_AT_ONCE)
    return "\\clearpage\n".join("".join(floats[start : start + _FLOATS_AT_ONCE]) for start in starts)
