"""`threshold`: every printed cell is above a bar."""

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding, named_cells
from citeaudit.audit.checks.contests import AS_PRINTED
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Number


class Threshold(Check):
    table: str
    above: Number
    lacking: str = "the table is not whole"

    def run(self, ledger: Ledger, name: str) -> Finding:
        table = ledger.table(self.table)
        cells = [table.seen(row, column) for row in table.rows for column in table.columns]
        seen = [cell for cell in cells if cell is not None]
        if seen and (len(seen) == len(cells) or min(seen) <= self.above):
            verdict: ClaimVerdict = "supported" if min(seen) > self.above else "contradicted"
            failing = [key for key, cell in table.cells.items() if cell is not None and cell <= self.above]
            reason = f"The lowest printed cell is {min(seen)}, against a bar of {self.above:g}.{named_cells(failing)}"
            return Finding(verdict, reason, AS_PRINTED)
        reason = (
            f"Not derivable from the tables: {self.lacking} ({len(seen)} of the {len(cells)} cells needed are known)."
        )
        return Finding("untestable", reason, f"The claim would need {table.entry.about}.")
