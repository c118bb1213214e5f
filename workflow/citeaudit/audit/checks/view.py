"""A table read by rows or by columns, so that a check is written once for both."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from citeaudit.audit.ledger import CellAddress, PrintedTable


@dataclass(frozen=True)
class View:
    """A table read by rows or, `turned`, by columns. Along each line stand the same `names`."""

    table: PrintedTable
    turned: bool

    @property
    def lines(self) -> list[str]:
        return self.table.columns if self.turned else self.table.rows

    @property
    def names(self) -> list[str]:
        return self.table.rows if self.turned else self.table.columns

    @property
    def noun(self) -> str:
        return "column" if self.turned else "row"

    def key(self, line: str, name: str) -> tuple[str, str]:
        return (name, line) if self.turned else (line, name)

    def cell(self, line: str, name: str) -> CellAddress:
        return (self.table.name, *self.key(line, name))

    def values(self, line: str, names: Sequence[str]) -> dict[str, Decimal]:
        """Of the cells that have one."""
        return {name: value for name in names if (value := self.table.cells[self.key(line, name)]) is not None}

    def where(self, line: str, name: str) -> str:
        return self.table.where(*self.key(line, name))


def group_of(name: str) -> str:
    return name.rpartition(" / ")[0]


def own_name(name: str) -> str:
    return name.rpartition(" / ")[2]


def leaves_something_out(table: PrintedTable) -> bool:
    """As its caption says."""
    return bool(re.search(r"(?i)\b(?:exclud\w+|left out|omitt\w+|not counted|ignor\w+)\b", table.entry.about))
