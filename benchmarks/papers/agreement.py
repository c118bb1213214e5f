"""Whether a table that was read from a PDF is the one that its LaTeX source gives."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from citeaudit.audit.ledger import PrintedTable, TableEntry

# The source does not say how a citation or a reference is printed.
_CITATION = re.compile(
    r"\[[^\]]*\]|\([^()]*\d{4}[a-z]?\)|(?<=al\.) ?\(?\d{4}[a-z]?\)?|[^\s(]+(?: (?:and|&) \S+| et al\.?,?)? ?(?=\(\d{4})"
)
Outcome = Literal["right", "warned", "wrong"]


@dataclass(frozen=True)
class Compared:
    """A table that is `warned` of is listed as unread or misread, whether it is right or not."""

    truth: PrintedTable
    read: PrintedTable | None
    outcome: Outcome
    fault: str = ""


def tables_of(ledger: dict[str, Any]) -> list[PrintedTable]:
    return [PrintedTable(name, TableEntry.model_validate(entry)) for name, entry in ledger["tables"].items()]


def numbers_in(table: PrintedTable) -> Counter[Decimal]:
    return Counter(value for value in table.cells.values() if value is not None)


def _bare(name: str) -> str:
    text = unicodedata.normalize("NFKD", _CITATION.sub("", re.sub(r"\\[A-Za-z]+", "", name))).lower()
    return re.sub(r"[^a-z0-9]", "", text)


def _contents(table: PrintedTable) -> dict[str, list[Any]]:
    """Of the rows and columns that hold a number."""
    rows = [row for row in table.rows if any(table.cells[row, c] is not None for c in table.columns)]
    columns = [c for c in table.columns if any(table.cells[row, c] is not None for row in rows)]
    return {
        "numbers": [[table.cells[row, column] for column in columns] for row in rows],
        "row names": list(map(_bare, rows)),
        "column names": list(map(_bare, columns)),
        "bold": [[table.is_bold(row, c) and table.cells[row, c] is not None for c in columns] for row in rows],
    }


def fault_of(read: PrintedTable, truth: PrintedTable) -> str:
    ours, theirs = _contents(read), _contents(truth)
    return next((what for what in theirs if ours[what] != theirs[what]), "")


def _is_listed(truth: PrintedTable, number: int, ledger: dict[str, Any]) -> bool:
    labels = {truth.entry.where.partition(" (")[0].partition(",")[0], f"Table {_ROMAN[min(number, len(_ROMAN) - 1)]}"}
    listed = {one["where"].partition(" (")[0].partition(",")[0] for one in ledger["unread"]}
    return bool(listed & {*labels, "The paper"})


_ROMAN = ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII", "XIII", "XIV", "XV", ""]


def compared(source: dict[str, Any], typeset: dict[str, Any]) -> list[Compared]:
    """Each table of the source that has numbers, with the PDF's table that shares most of them."""
    found, candidates = [], tables_of(typeset)
    for truth in (table for table in tables_of(source) if not table.entry.misread):
        numbers = numbers_in(truth)
        near = [table for table in candidates if 3 * (numbers & numbers_in(table)).total() >= numbers.total()]
        read = max(near, key=lambda t: (not fault_of(t, truth), (numbers & numbers_in(t)).total()), default=None)
        fault = fault_of(read, truth) if read else "not found"
        number = re.match(r"table-(\d+)", truth.name)
        warned = read.entry.misread if read else _is_listed(truth, int(number[1]) if number else 0, typeset)
        found.append(Compared(truth, read, "warned" if warned else "wrong" if fault else "right", fault))
    return found
