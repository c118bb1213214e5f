"""Changing one cell of a table that was read, to see whether the audit accuses it."""

import copy
import random
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

from citeaudit.audit.checks.automatic import observed
from citeaudit.audit.faults import Faults
from citeaudit.audit.ledger import PrintedTable, ledger_from

from benchmarks.papers.agreement import Compared

_SUMMARY = re.compile(r"(?i)(?:^|/ )\W*(?:m[ai]cro\W)?(?:avg|average|mean|total|sum|overall)\W*(?:$|[(/])")
CHANGES_A_TABLE = 10


def has_summary(table: PrintedTable) -> bool:
    """A row or a column is called an average or a total."""
    return any(map(_SUMMARY.search, [*table.rows, *table.columns]))


def _findings(name: str, entry: dict[str, Any]) -> set[tuple[str, str, str]]:
    written = {"paper": "altered", "title": "", "check_tables": True, "tables": {name: entry}}
    ledger = ledger_from(written, Path(), Faults(Path()))
    return {(one.verdict, one.kind, one.where) for _, one in observed(ledger)}


def follows_from_its_cells(table: Compared, ledger: dict[str, Any]) -> bool:
    found = _findings(table.read.name, ledger["tables"][table.read.name]) if table.read else set()
    return any(kind in ("average", "total") and verdict != "untestable" for verdict, kind, _ in found)


def caught(table: Compared, ledger: dict[str, Any]) -> list[str]:
    """The worst new verdict after each change of any number, by 3 to 10% and at least 3 in its last digit."""
    if not (read := table.read):
        return [""] * CHANGES_A_TABLE
    draw, entry = random.Random(f"{ledger['paper']} {read.name}"), ledger["tables"][read.name]
    before, verdicts = _findings(read.name, entry), []
    for row, column in draw.choices([key for key, value in read.cells.items() if value], k=CHANGES_A_TABLE):
        value, altered = read.cell(row, column), copy.deepcopy(entry)
        digit = Decimal(1).scaleb(int(value.as_tuple().exponent))
        change = max(abs(value) * draw.randint(3, 10) / 100, 3 * digit).quantize(digit)
        altered["rows"][row][column] = f"{abs(value + draw.choice([-1, 1]) * change).copy_sign(value):f}"
        new = {verdict for verdict, _, _ in _findings(read.name, altered) - before}
        verdicts.append(next((one for one in ("contradicted", "inconclusive") if one in new), ""))
    return verdicts
