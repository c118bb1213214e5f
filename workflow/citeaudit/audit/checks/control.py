"""`control`: every system beats a control, such as no guidance."""

from citeaudit.audit.checks.base import Check, Finding, named_cells
from citeaudit.audit.checks.contests import AS_PRINTED, contests_of, verdict_from
from citeaudit.audit.ledger import Ledger


class BeatsControl(Check):
    against_every_row = True

    table: str
    control: str
    lacking: str | None = None

    def run(self, ledger: Ledger, name: str) -> Finding:
        table = ledger.table(self.table)
        cells = [table.seen(r, c) for r in table.rows for c in table.columns if self.control in (r, c)]
        if self.lacking is None:
            # Only the ledger can say that a control was not run; a misspelt name must not.
            contests_of(table, self.control)
        elif not cells or None in cells:
            assumed = f"The claim would need {table.entry.about} for {self.control}, which the ledger does not hold."
            return Finding("untestable", f"Not derivable from the tables: {self.lacking}.", assumed)
        leads = {
            (name, key): table.sign * (cell - line[self.control])
            for name, line in contests_of(table, self.control).items()
            for key, cell in line.items()
            if key != self.control
        }
        failing = [key for key, lead in leads.items() if lead <= 0]
        reason = f"{len(leads) - len(failing)} of {len(leads)} printed cells are better than {self.control}."
        return Finding(verdict_from(list(leads.values())), reason + named_cells(failing), AS_PRINTED)
