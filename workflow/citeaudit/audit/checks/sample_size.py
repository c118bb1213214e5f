"""`sample-size`: the sample is large enough to tell two printed rates apart."""

import math

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.counts import Counts
from citeaudit.audit.ledger import Ledger
from citeaudit.stats.families import unpaired_sample_size


class SampleSize(Check):
    table: str
    row: str
    columns: tuple[str, str]

    def run(self, ledger: Ledger, name: str) -> Finding:
        counts = Counts(ledger, self.table)
        first, second = (counts.table.cell(self.row, column) for column in self.columns)
        needed, had = unpaired_sample_size(float(first) / 100, float(second) / 100), counts.size(self.row)
        assumed = "Unpaired, two-sided at 5%, by the normal approximation. A paired design could need fewer."
        if math.isinf(needed):
            return Finding("inconclusive", f"Both rates are {first}%, so no sample would tell them apart.", assumed)
        reason = (
            f"Telling {first}% from {second}% with 80% power takes about {float(f'{needed:.3g}'):,.0f} "
            f"{counts.denominator} an arm, unpaired; {self.row} has {had:,}."
        )
        return Finding("supported" if had >= needed else "inconclusive", reason, assumed)
