"""`agree`: cells of the same row and column names have one value in two tables."""

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.across_tables import same_value, shared_cells
from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.checks.tolerance import ROUNDING
from citeaudit.audit.ledger import Ledger


class Agree(Check):
    table: str
    other: str

    def run(self, ledger: Ledger, name: str) -> Finding:
        ours, theirs = ledger.table(self.table), ledger.table(self.other)
        shared = shared_cells(ours, theirs)
        failing = [
            f"row {key[0]}, column {key[1]} is {ours.cell(*key)} against {theirs.cell(*twin)}"
            for key, twin in shared.items()
            if not same_value(ours.cell(*key), theirs.cell(*twin))
        ]
        verdict: ClaimVerdict = "contradicted" if failing else "supported" if shared else "untestable"
        tally = f"{len(shared) - len(failing)} of the {len(shared)} cells that both tables name agree"
        return Finding(verdict, "; ".join([tally, *failing]) + ".", ROUNDING)
