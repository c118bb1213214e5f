"""A ledger: a paper's printed numbers and its claims. Nothing in it is run as code."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from citeaudit.audit.faults import Consequence, Faults
from citeaudit.audit.printed import NO_VALUE, is_printed, parse_printed, split_deviation
from citeaudit.errors import InputError
from citeaudit.files import read_yaml
from citeaudit.validation import Name, Strict

Seen = Literal["first-hand", "second-hand", "not seen"]
# A table, a row and a column.
CellAddress = tuple[str, str, str]
MAX_CELLS = 2000
_EMPTY = ("", "~", "null")


class OutOf(Strict):
    """Where a table's denominators stand: one candidate a row, in the column that each rate's row names."""

    table: str
    rows: list[str] | None = None
    columns: dict[str, str] = Field(default_factory=dict)


class TableEntry(Strict):
    where: str
    seen: Seen
    about: str = Field(min_length=1)
    unit: Literal["percent", "count", "number"]
    best: Literal["lowest", "highest"] | None = None
    note: str = ""
    out_of: OutOf | None = None
    rows: dict[str, dict[str, Any]] = Field(min_length=1)
    # By row, as `citeaudit extract` writes them.
    bold: dict[str, list[str]] = Field(default_factory=dict)
    words: dict[str, dict[str, str]] = Field(default_factory=dict)
    groups: dict[str, str] = Field(default_factory=dict)
    blocks: dict[str, int] = Field(default_factory=dict)
    places: dict[str, str] = Field(default_factory=dict)
    # The header of the rows' names.
    corner: str = ""
    # By column: the printed one that held its values and others, as in `61.2 / 70.4`.
    split_from: dict[str, str] = Field(default_factory=dict)
    # Why it may not be as printed. While this is set, no check runs on it by itself.
    misread: str = ""


class Call(Strict):
    check: str
    arguments: dict[str, Any] = Field(alias="with")


class Claim(Call):
    says: str
    where: str
    seen: Seen = "first-hand"
    caveat: str = ""
    model: str = ""
    observation: bool = False
    also: list[Call] = Field(default_factory=list)


class ProseExcerpt(Strict):
    where: str
    says: str


class UnreadTable(Strict):
    where: str
    why: str
    of_words: bool = False


class _LedgerFile(Strict):
    paper: str = Field(min_length=1)
    title: str
    check_tables: bool = False
    tables: dict[Name, Any] = Field(default_factory=dict)
    unread: list[UnreadTable] = Field(default_factory=list)
    prose: list[ProseExcerpt] = Field(default_factory=list)
    claims: dict[Name, Any] = Field(default_factory=dict)


def known(name: str, names: Iterable[str], what: str) -> str:
    if name not in names:
        raise InputError(f"no {what} {name!r}; allowed: {', '.join(names)}")
    return name


class PrintedTable:
    """A cell that cannot be read is noted in `faults`."""

    def __init__(self, name: str, entry: TableEntry) -> None:
        self.name, self.entry, self.rows = name, entry, list(entry.rows)
        self.columns = list(dict.fromkeys(column for row in entry.rows.values() for column in row))
        if not 0 < len(self.rows) * len(self.columns) <= MAX_CELLS:
            raise InputError(f"a table needs from 1 to {MAX_CELLS} cells")
        self.cells, self.faults = dict[tuple[str, str], Decimal | None](), dict[tuple[str, str], str]()
        for key in product(self.rows, self.columns):
            try:
                self.cells[key] = self._parse(*key)
            except ValueError as error:
                self.faults[key] = f"tables.{name}, row {key[0]!r}, column {key[1]!r}: {error}"
        for row, columns in entry.bold.items():
            self.pick_rows([row]), self.pick_columns(columns)

    def _parse(self, row: str, column: str) -> Decimal | None:
        if column not in self.entry.rows[row]:
            raise ValueError("this cell is missing; if nobody has seen it, write the column with no value")
        if (text := self.entry.rows[row][column]) in (None, *_EMPTY, *NO_VALUE):
            return None
        value = parse_printed(text, self.entry.unit == "count")
        if self.entry.out_of and not 0 <= value <= 100:
            raise ValueError(f"{text!r} is not a percentage from 0 to 100")
        return value

    def only(self, rows: list[str] | None, columns: list[str] | None) -> "PrintedTable":
        part = copy(self)
        part.rows, part.columns = self.pick_rows(rows), self.pick_columns(columns)
        part.cells = {key: self.cells[key] for key in product(part.rows, part.columns)}
        return part

    def text(self, row: str, column: str) -> str:
        return self.entry.rows[row][column] or ""

    def deviation(self, row: str, column: str) -> float | None:
        found = split_deviation(self.text(row, column))[1]
        return float(parse_printed(found)) if found and is_printed(found) else None

    def is_bold(self, row: str, column: str) -> bool:
        return column in self.entry.bold.get(row, ())

    def where(self, row: str, column: str) -> str:
        place = self.entry.places.get(row)
        table = f"{self.entry.where.partition(' (')[0]} ({place})" if place else self.entry.where
        return f"{table}, row {row}, column {column}"

    def seen(self, row: str, column: str) -> Decimal | None:
        """None for a cell that nobody has seen."""
        if (row, column) not in self.cells:
            self.pick_rows([row]), self.pick_columns([column])
        return self.cells[row, column]

    def cell(self, row: str, column: str) -> Decimal:
        if (value := self.seen(row, column)) is None:
            raise InputError(f"tables.{self.name}, row {row!r}, column {column!r} is empty, and this check needs it")
        return value

    def pick_rows(self, rows: list[str] | None) -> list[str]:
        return [known(row, self.rows, f"row of {self.name} named") for row in dict.fromkeys(rows or self.rows)]

    def pick_columns(self, columns: list[str] | None) -> list[str]:
        return [
            known(name, self.columns, f"column of {self.name} named") for name in dict.fromkeys(columns or self.columns)
        ]

    @property
    def sign(self) -> int:
        """1 where higher is better, -1 where lower is."""
        if self.entry.best is None:
            raise InputError(f"tables.{self.name} needs `best: lowest` or `best: highest` for this check")
        return 1 if self.entry.best == "highest" else -1


@dataclass(frozen=True)
class Ledger:
    path: Path
    paper: str
    title: str
    tables: dict[str, PrintedTable]
    claims: dict[str, Claim]
    check_tables: bool = False
    unread: list[UnreadTable] = field(default_factory=list)
    prose: list[ProseExcerpt] = field(default_factory=list)
    faulty: frozenset[str] = frozenset()

    def table(self, name: str) -> PrintedTable:
        if name in self.faulty:
            raise Consequence
        return self.tables[known(name, self.tables, "table")]


def ledger_from(value: Any, path: Path, faults: Faults) -> Ledger:
    """All that is sound in it. The rest is noted in `faults`, for the caller to tell."""
    tables, claims, entry = dict[str, PrintedTable](), {}, None
    with faults.at():
        entry = _LedgerFile.model_validate(value)
        if not (entry.claims or entry.check_tables):
            faults.add(("claims",), "claims: give at least one, or set `check_tables: true`")
    if entry is None:
        faults.tell()
    assert entry
    for name, given in entry.tables.items():
        with faults.at("tables", name):
            table = PrintedTable(name, TableEntry.model_validate(given))
            for key, message in table.faults.items():
                faults.add(("tables", name, "rows", *key), message)
            tables |= {} if table.faults else {name: table}
    for name, given in entry.claims.items():
        with faults.at("claims", name):
            claims[name] = Claim.model_validate(given)
    faulty = frozenset(entry.tables.keys() - tables.keys())
    return Ledger(path, entry.paper, entry.title, tables, claims, entry.check_tables, entry.unread, entry.prose, faulty)


def read_ledger(path: Path) -> Ledger:
    ledger = ledger_from(read_yaml(path, as_strings=True), path, faults := Faults(path))
    faults.tell()
    return ledger
