"""Reading printed cells as they stand: who is compared with whom, and who leads."""

from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.ledger import PrintedTable, known
from citeaudit.errors import InputError

Lines = dict[str, dict[str, Decimal]]
AS_PRINTED = "The cells are compared as printed; this says nothing about noise."


def contests_of(
    table: PrintedTable, system: str, rows: list[str] | None = None, columns: list[str] | None = None
) -> Lines:
    """The contests that `system` is in: each row where it is a column, each column where it is a row."""
    rows, columns = table.pick_rows(rows), table.pick_columns(columns)
    if known(system, [*rows, *columns], "row or column named") in columns:
        lines = {row: {column: table.cell(row, column) for column in columns} for row in rows}
    else:
        lines = {column: {row: table.cell(row, column) for row in rows} for column in columns}
    if any(len(cells) < 2 for cells in lines.values()):
        raise InputError(f"there is nothing to compare {system!r} with")
    return lines


def verdict_from(leads: list[Decimal]) -> ClaimVerdict:
    return "contradicted" if min(leads) < 0 else "inconclusive" if min(leads) == 0 else "supported"
