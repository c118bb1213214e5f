"""The printed rows that a claim's check reads."""

from typing import Any

from citeaudit.audit.checks import CHECKS
from citeaudit.audit.ledger import Claim, Ledger
from citeaudit.exhibits.tables import Table


def _names_in(value: Any) -> set[str]:
    if isinstance(value, dict):
        return _names_in([*value, *value.values()])
    return {name for item in value for name in _names_in(item)} if isinstance(value, list) else {str(value)}


def printed_rows(claim: Claim, ledger: Ledger) -> list[Table]:
    """Of each table that it names, the rows that it names, or else all."""
    named, found = _names_in(claim.arguments), []
    for table in (table for name, table in ledger.tables.items() if name in named):
        rows = [row for row in table.rows if row in named]
        rows = table.rows if not rows or (CHECKS[claim.check].against_every_row and "rows" not in named) else rows
        shown = [
            {"row": row} | {column: table.text(row, column) or "not seen" for column in table.columns} for row in rows
        ]
        found.append(
            Table(table.name, f"As printed in {table.entry.where}: {table.entry.about}.", [], shown, quoted=True)
        )
    return found
