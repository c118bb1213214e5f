"""A paper's file as a ledger."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citeaudit.audit.checks.prose import sentences_to_check
from citeaudit.audit.coverage import NO_TABLE
from citeaudit.audit.ledger import CellAddress, PrintedTable, TableEntry
from citeaudit.audit.readers.grids import PageBox, Paper
from citeaudit.audit.readers.tables import NoNumbers, Unreadable, ledger_table
from citeaudit.errors import InputError
from citeaudit.files import starts_with


def _reader_of(path: Path) -> Callable[[Path], Paper]:
    """Each is slow to import."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix == ".pdf" or starts_with(path, b"%PDF"):
        from citeaudit.audit.readers.pdf import read_pdf

        return read_pdf
    if suffix in (".md", ".markdown"):
        from citeaudit.audit.readers.markdown import read_markdown

        return read_markdown
    from citeaudit.audit.readers.latex import read_latex

    return read_latex


def _read(path: Path) -> Paper:
    try:
        return _reader_of(path)(path)
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply to be read") from error


@dataclass(frozen=True)
class Extraction:
    """`boxes` gives the place in a PDF of each cell, by its table, row and column."""

    ledger: dict[str, Any]
    boxes: dict[CellAddress, PageBox]


def extract(path: Path) -> Extraction:
    paper, tables, unread = _read(path), dict[str, Any](), list[dict[str, Any]]()
    boxes = dict[CellAddress, PageBox]()
    for grid in paper.grids:
        numbered = re.sub(r"[^\w.]+", "-", grid.label.lower()) if grid.label.lower().startswith("table") else ""
        name = numbered if numbered and numbered not in tables else f"unnumbered-{len(tables) + 1}"
        try:
            tables[name], own = ledger_table(grid)
            boxes |= {(name, *key): box for key, box in own.items()}
        except Unreadable as why:
            # A tabular with no caption and no numbers only lays out authors or pictures.
            if numbered or not isinstance(why, NoNumbers):
                where = grid.label if grid.place in grid.label else f"{grid.label} ({grid.place})"
                of_words = {"of_words": True} if isinstance(why, NoNumbers) else {}
                unread.append({"where": where, "why": str(why), **of_words})
    if not paper.grids:
        unread.append({"where": NO_TABLE, "why": "no table was found in it"})
    read = [PrintedTable(name, TableEntry.model_validate(table)) for name, table in tables.items()]
    prose = [{"where": place, "says": one} for place, text in paper.prose for one in sentences_to_check(text, read)]
    name = path.resolve().name
    ledger = {"paper": name, "title": paper.title or name, "check_tables": True}
    return Extraction(ledger | {"tables": tables, "unread": unread, "prose": prose}, boxes)
