"""A paper's file as a ledger."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from citeaudit.audit.checks.prose import sentences_with_changes
from citeaudit.audit.readers.grids import Paper
from citeaudit.audit.readers.tables import Unreadable, ledger_table
from citeaudit.errors import InputError


def _reader_of(path: Path) -> Callable[[Path], Paper]:
    """Each is slow to import, and `make audit` installs none."""
    suffix = "" if path.is_dir() else path.suffix.lower()
    if suffix == ".pdf":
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
    except ImportError as error:
        raise InputError(f"{path}: reading it needs {error.name}; run `make setup` in the clone") from error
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
