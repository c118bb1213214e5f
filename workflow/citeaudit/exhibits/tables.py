"""One table, written as CSV or Markdown. Text stays text in each."""

import csv
import io
import math
import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

Row = dict[str, Any]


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
    """`rows` are for programs, with rates as fractions. `shown` is for readers, where it differs.

    The words of a `quoted` one are a paper's or a user's, and are never given our plain names.
    """

    name: str
    caption: str
    rows: list[Row]
    shown: list[dict[str, str]] | None = None
    columns: list[str] = field(default_factory=list)
    run: str = ""
    quoted: bool = False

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
