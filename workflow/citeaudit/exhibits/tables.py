"""One table, written as CSV, Markdown or LaTeX. Text stays text in each."""

import csv
import io
import math
import re
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from citeaudit.files import write_whole

Row = dict[str, Any]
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
_NARROW_COLUMN = 30


class Marked(str):
    """Shown in bold. The caption says what that means."""


class Linked(str):
    """On the page it leads to the questions behind it, with these `filters` set."""

    filters: dict[str, str]

    def to(self, **filters: object) -> "Linked":
        self.filters = {name: str(value) for name, value in filters.items()}
        return self


@dataclass(frozen=True)
class Table:
    """`rows` are for programs, with rates as fractions. `shown` is for readers, where it differs."""

    name: str
    caption: str
    rows: list[Row]
    shown: list[dict[str, str]] | None = None
    columns: list[str] = field(default_factory=list)
    run: str = ""

    @property
    def full_caption(self) -> str:
        return f"{self.run}. {self.caption}" if self.run else self.caption

    def grid(self) -> tuple[list[str], list[list[str]]]:
        rows = self.rows if self.shown is None else self.shown
        names = list(dict.fromkeys(name for row in rows for name in row)) or self.columns
        return names, [[_plain(row.get(name)) for name in names] for row in rows]


def _is_empty(value: Any) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _plain(value: Any) -> str:
    if isinstance(value, str):
        return value
    if _is_empty(value):
        return ""
    return f"{value:.{'4g' if abs(value) < 1000 else '0f'}}" if isinstance(value, float) else str(value)


def printable(text: str) -> str:
    """On one line, with control characters spelt out, so that none can act on a terminal or a document."""
    return "".join(ascii(c)[1:-1] if unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") else c for c in text)


def _csv_value(value: Any) -> Any:
    if isinstance(value, str):
        # A spreadsheet would run these as formulas.
        return f"'{value}" if re.match(r"[\t\r]|\s*[=+@-]", value) else value.replace("\0", "\\x00")
    return "" if _is_empty(value) else float(f"{value:.10g}") if isinstance(value, float) else value


def as_csv(table: Table) -> str:
    text = io.StringIO()
    names = list(dict.fromkeys([*table.columns, *(name for row in table.rows for name in row)]))
    lines: list[list[Any]] = [names, *([row.get(name) for name in names] for row in table.rows)]
    csv.writer(text).writerows(map(_csv_value, line) for line in lines)
    return text.getvalue()


def markdown_text(text: str) -> str:
    escaped = re.sub(r"[\\`*|<>&~$]|(?<!\w)_|_(?!\w)|(?<=\])[(\[:]", r"\\\g<0>", printable(text))
    return f"**{escaped}**" if isinstance(text, Marked) else escaped


def as_markdown(table: Table) -> str:
    names, rows = table.grid()
    head, *body = (f"| {' | '.join(map(markdown_text, row))} |" for row in [names, *rows])
    return "\n".join([head, "|" + " --- |" * len(names), *body, "", markdown_text(table.caption), ""])


def _latex(text: str) -> str:
    # pdfLaTeX stops at a letter that it has no glyph for, so anything past Latin is written as its code.
    escaped = "".join(_LATEX.get(c, c) if _in_latex_fonts(c) else f"U+{ord(c):04X}" for c in printable(text))
    return rf"\textbf{{{escaped}}}" if isinstance(text, Marked) else escaped


def _in_latex_fonts(character: str) -> bool:
    base, *accents = list(unicodedata.normalize("NFD", character))
    return character in "ıßøØæÆ–—␣−" or (character < "\u0180" and base.isascii() and set(accents) <= _ACCENTS)


def as_latex(table: Table) -> str:
    """Needs no package, so that it can be pasted anywhere."""
    names, rows = table.grid()
    widths = [max(len(row[column]) for row in [names, *rows]) for column in range(len(names))]
    wide = sum(width > _NARROW_COLUMN for width in widths)
    layout = "".join(rf"p{{{0.5 / wide:.2f}\linewidth}}" if width > _NARROW_COLUMN else "l" for width in widths)
    head, *body = (" & ".join(map(_latex, row)) + r" \\" for row in [names, *rows])
    size = r"\small" if sum(widths) < 60 else r"\scriptsize"
    lines = [
        rf"\begin{{table}}[ht]\centering{size}\setlength{{\tabcolsep}}{{4pt}}",
        rf"\caption{{{_latex(table.caption)}}}",
    ]
    # The box keeps a table that is wider than the text centred on the page.
    lines += [r"\smallskip\renewcommand{\arraystretch}{1.25}", rf"\makebox[\linewidth]{{\begin{{tabular}}{{{layout}}}"]
    lines += [r"\hline", head, r"\hline", *body, r"\hline"]
    return "\n".join([*lines, r"\end{tabular}}", r"\end{table}", ""])


def write_table(table: Table, folder: Path) -> None:
    for suffix, render in (("csv", as_csv), ("md", as_markdown), ("tex", as_latex)):
        write_whole(folder / f"{table.name}.{suffix}", render(table))
