"""Where a ledger's cells differ from the paper's, and which of its empty ones the paper fills."""

import re
from collections.abc import Iterator
from dataclasses import replace

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.across_tables import same_value, shared_cells
from citeaudit.audit.checks.base import About, Finding
from citeaudit.audit.ledger import Ledger, PrintedTable

_SAYS = "The ledger's cell is as the paper prints it."


def _fit(ours: PrintedTable, theirs: PrintedTable) -> tuple[bool, int]:
    """A table of the same number comes first, and then the one with the most cells of the same names."""
    numbers = {tuple(re.findall(r"(?i)table (\w+)", table.entry.where)[:1]) for table in (ours, theirs)}
    shared = len(shared_cells(ours, theirs, empty_too=True))
    return bool(shared) and len(numbers) == 1, shared


def _of_table(ours: PrintedTable, paper: Ledger) -> Iterator[Finding]:
    theirs = max(paper.tables.values(), key=lambda table: _fit(ours, table), default=None)
    shared, same = shared_cells(ours, theirs, empty_too=True) if theirs else {}, 0
    for key, twin in shared.items():
        assert theirs
        cell, value, printed = f"{ours.name}, row {key[0]}, column {key[1]}", ours.cells[key], theirs.cell(*twin)
        reason = (
            f"The ledger's {cell} is {'empty' if value is None else value}, and {theirs.where(*twin)} prints {printed}."
        )
        if value is None:
            yield Finding("untestable", reason, kind="filled", says=_SAYS, where=cell)
        elif value == printed or (not value.same_quantum(printed) and same_value(value, printed)):
            same += 1
        else:
            yield Finding("contradicted", reason, kind="differs", says=_SAYS, where=cell)
    verdict: ClaimVerdict = "supported" if same == len(ours.cells) else "inconclusive"
    reason = f"Of its {len(ours.cells)} cells, {len(shared)} are in the paper under the same names, and {same} agree."
    yield Finding(verdict, reason, kind="as-printed", says=_SAYS, where=ours.entry.where)


def against(ledger: Ledger, paper: Ledger) -> Iterator[tuple[str, Finding]]:
    for name, table in ledger.tables.items():
        for number, one in enumerate(_of_table(table, paper), 1):
            yield f"{name}-{one.kind}-{number}", replace(one, about=About.TYPED_LEDGER)
