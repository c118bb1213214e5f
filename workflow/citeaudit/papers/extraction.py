"""A paper's file as a ledger."""

import re
from importlib import import_module
from pathlib import Path
from typing import Any

from citeaudit.audit.consistency.prose import sentences_with_changes
from citeaudit.errors import InputError
from citeaudit.papers.grids import Paper
from citeaudit.papers.tables import Unreadable, ledger_table

_READERS = {".pdf": "pdf", ".md": "markdown", ".markdown": "markdown"}


def _read(path: Path) -> Paper:
    kind = "latex" if path.is_dir() else _READERS.get(path.suffix.lower(), "latex")
    try:
        reader = getattr(import_module(f"citeaudit.papers.{kind}"), f"read_{kind}")
    except ImportError as error:
        raise InputError(f"{path}: reading it needs {error.name}; run `make setup` in the clone") from error
    try:
        return reader(path)
    except RecursionError as error:
        raise InputError(f"{path}: nested too deeply to be read") from error


def extract(path: Path) -> dict[str, Any]:
    paper, tables, unread = _read(path), dict[str, Any](), []
    for grid in paper.grids:
        numbered = re.sub(r"[^\w.]+", "-", grid.label.lower()) if grid.label.lower().startswith("table") else ""
        try:
            tables[numbered if numbered and numbered not in tables else f"unnumbered-{len(tables) + 1}"] = ledger_table(
                grid
            )
        except Unreadable as why:
            unread.append(
                {"where": grid.label if grid.place in grid.label else f"{grid.label} ({grid.place})", "why": str(why)}
            )
    if not paper.grids:
        unread.append({"where": "The paper", "why": "no table was found in it"})
    prose = [{"where": place, "says": one} for place, text in paper.prose for one in sentences_with_changes(text)]
    name = path.resolve().name
    return {
        "paper": name,
        "title": paper.title or name,
        "check_tables": True,
        "tables": tables,
        "unread": unread,
        "prose": prose,
    }
