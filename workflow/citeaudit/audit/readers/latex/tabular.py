"""The lines of one tabular, with each entry that spans rows or columns standing in all of them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import regex

from citeaudit.audit.readers.grids import MAX_SPAN, GridEntry, Line, SpanningEntry, lines_from_spans, tidy
from citeaudit.audit.readers.latex.branches import GROUP
from citeaudit.audit.readers.latex.printing import entry_of, plain

_RULES = ("hline", "midrule", "toprule", "bottomrule", "hdashline", "specialrule", "Xhline", "hhline", "colrule")
_REPEATED = regex.compile(rf"\*\s*\{{(\d\d?)\}}\s*{GROUP}")
_SPECIFIER = regex.compile(rf"(?P<letter>[@!<>A-Za-z])\s*(?:\[[^\]]*\])?(?:{GROUP})*")


@dataclass
class _Row:
    start: int = 0
    ruled: bool = False
    cells: list[list[Any]] = field(default_factory=lambda: [[]])


@dataclass
class _Columns:
    """`glued` are those that go on the number before them, as in `r@{.}l`, each with the sign between."""

    count: int = 0
    bold: set[int] = field(default_factory=set)
    glued: dict[int, str] = field(default_factory=dict)


def _columns_of(tabular: Any) -> _Columns:
    given = tabular.nodeargd and tabular.nodeargd.argnlist[-1]
    written, columns = given.latex_verbatim()[1:-1] if given else "", _Columns()
    written = _REPEATED.sub(lambda match: match["group"][1:-1] * int(match[1]), written)
    for match in _SPECIFIER.finditer(written):
        if match["letter"] == "@" and (sign := plain(match["group"] or "")) in (".", ",", "±", "/"):
            columns.glued[columns.count] = sign
        elif match["letter"] == ">" and re.search(r"\\bf", match[0]):
            columns.bold.add(columns.count)
        columns.count += match["letter"].isalpha()
    return columns


def _rows_of(tabular: Any, width: int) -> Iterator[_Row]:
    row = _Row()
    for node in tabular.nodelist:
        name = getattr(node, "macroname", None)
        if name in _RULES or (name in ("cline", "cmidrule") and f"{{1-{width}}}" in node.latex_verbatim()):
            row.ruled = True
        elif getattr(node, "specials_chars", None) == "&":
            row.cells.append([])
            row.start = row.start or node.pos
        elif name in ("\\", "tabularnewline"):
            row.start = row.start or node.pos
            yield row
            row = _Row()
        else:
            row.cells[-1].append(node)
    row.start = row.start or tabular.pos + tabular.len
    yield row


def _span(cell: list[Any], macro: str, option: str) -> int:
    written = "".join(node.latex_verbatim() for node in cell if node).partition(r"\begin")[0]
    found = re.search(rf"\\{macro}\s*(?:\[\w\])?\s*\{{\s*(-?\d+)|\\SetCell\[[^\]]*\b{option}=(\d+)", written)
    return max(-MAX_SPAN, min(int((found[1] or found[2])[:6]), MAX_SPAN)) or 1 if found else 1


def _entries(row: _Row, columns: _Columns) -> list[SpanningEntry]:
    entries, column, covered = list[SpanningEntry](), 0, 0
    for cell in row.cells:
        if covered:
            covered -= 1
            continue
        entry, across = entry_of(cell), abs(_span(cell, "multicolumn", "c"))
        # tabularray keeps the cells that a span covers.
        covered = across - 1 if any(getattr(node, "macroname", "") == "SetCell" for node in cell) else 0
        if column in columns.glued and entries:
            before = entries[-1].entry
            sign = columns.glued[column] if before.text and entry.text else ""
            entries[-1].entry = GridEntry(tidy(before.text + sign + entry.text), before.bold)
        else:
            own = sum(number not in columns.glued for number in range(column, column + across))
            entry = GridEntry(entry.text, entry.bold or column in columns.bold)
            entries.append(SpanningEntry(entry, max(own, 1), _span(cell, "multirow(?:cell)?", "r")))
        column += across
    return entries


def lines_of(tabular: Any, text: str, places: list[str]) -> list[Line]:
    columns = _columns_of(tabular)
    rows = list(_rows_of(tabular, columns.count))
    lines = [Line([], places[min(text.count("\n", 0, row.start), len(places) - 1)], row.ruled) for row in rows]
    return lines_from_spans(lines, [_entries(row, columns) for row in rows], covered_are_written=True)
