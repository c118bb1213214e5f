"""`implied-counts`: the counts behind the printed rates fall from at least one number to at most another."""

from pydantic import Field

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.counts import Counts
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Count
from citeaudit.exhibits.numbers import span


class ImpliedCounts(Check):
    table: str
    start: str
    at_least: Count
    end: str
    at_most: Count
    beside: list[str] = Field(default_factory=list)

    def run(self, ledger: Ledger, name: str) -> Finding:
        counts = Counts(ledger, self.table)
        columns = counts.table.columns
        found = {row: sorted(counts.at(row, c).count for c in columns) for row in [self.start, self.end, *self.beside]}
        spans = {row: span(list(map(str, values))) for row, values in found.items()}
        holds = found[self.start][0] >= self.at_least and found[self.end][-1] <= self.at_most
        reason = f"The implied counts go from {spans[self.start]} ({self.start}) to {spans[self.end]} ({self.end})."
        notes = [
            f"{row} has only {spans[row]}" if found[row][0] < self.at_least else f"{row} has {spans[row]}"
            for row in self.beside
        ]
        if (before := counts.size(self.start)) != (after := counts.size(self.end)):
            notes.append(
                f"the later sample is {after / before:.0%} of the earlier ({after:,} against {before:,} "
                f"{counts.denominator})"
            )
        reason += f" Note that {', and '.join(notes)}." if notes else ""
        return Finding("supported" if holds else "contradicted", reason, counts.assumption)
