"""`denominators`: each printed rate can have come from a whole count over a stated size."""

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding, named_cells
from citeaudit.audit.counts import Counts
from citeaudit.audit.ledger import Ledger
from citeaudit.text import listed


class Denominators(Check):
    table: str

    def run(self, ledger: Ledger, name: str) -> Finding:
        counts = Counts(ledger, self.table)
        cells, table = len(counts.cells), counts.table
        found = listed([f"{fits} of {cells} cells over {candidate}" for candidate, fits in counts.fits.items()])
        reason = f"A whole count rounds to the printed rate in {found}."
        reason += named_cells([key for key in counts.cells if not counts.at(*key).fits])
        # Where counts lie closer together than the printed digits, every rate fits and the check sees nothing.
        telling = any(counts.size(r) < 100 * 10 ** -int(table.cell(r, c).as_tuple().exponent) for r, c in counts.cells)
        verdict: ClaimVerdict = "inconclusive"
        if not telling:
            reason += " At this size and precision any rate would fit, so the check has no power."
        elif counts.fits[counts.denominator] == cells:
            verdict = "supported"
        elif len(counts.fits) == 1:
            verdict = "contradicted"
        return Finding(verdict, reason, "Each rate is one count over one denominator, rounded to its printed digits.")
