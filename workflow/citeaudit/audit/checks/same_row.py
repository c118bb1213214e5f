"""`same-row`: a baseline is the paper's own run, and no copy of another paper's row."""

from pydantic import Field

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.ledger import Ledger
from citeaudit.text import count, listed
from citeaudit.validation import Strict

# Fewer equal cells than this could be chance.
_TELLING_CELLS = 3


class _RowPair(Strict):
    table: str
    row: str
    other_table: str
    other_row: str


class _Gains(Strict):
    method: str
    fair_baseline: str
    columns: list[str] = Field(min_length=1)
    beside: _RowPair | None = None


class SameRow(Check):
    """For a claim that a row is a run of the paper's own. `gains` restates the first row's gains on a fair footing."""

    rows: list[_RowPair] = Field(min_length=1)
    other: str
    gains: _Gains | None = None

    def run(self, ledger: Ledger, name: str) -> Finding:
        equal = []
        for pair in self.rows:
            ours, theirs = ledger.table(pair.table), ledger.table(pair.other_table)
            cells = [(ours.seen(pair.row, column), theirs.seen(pair.other_row, column)) for column in ours.columns]
            equal += [first == second for first, second in cells if first is not None and second is not None]
        copied = len(equal) >= _TELLING_CELLS and all(equal)
        share = f"All {len(equal)}" if copied else f"{sum(equal)} of the {len(equal)}"
        reason = f"{share} cells seen of {self.rows[0].row} equal {self.other}."
        verdict: ClaimVerdict = "contradicted" if copied else "inconclusive" if equal else "untestable"
        assumed = f"{count(_TELLING_CELLS, 'cell')} or more that are equal to the last digit come from one run."
        return Finding(verdict, reason + (self._fair_gains(ledger, self.gains) if self.gains else ""), assumed)

    def _fair_gains(self, ledger: Ledger, gains: _Gains) -> str:
        table = ledger.table(self.rows[0].table)
        fair, printed = (
            [table.cell(gains.method, column) - table.cell(baseline, column) for column in gains.columns]
            for baseline in (gains.fair_baseline, self.rows[0].row)
        )
        one_row = "" if table.entry.seen == "first-hand" else " That rests on one second-hand row."
        return (
            f" Against the same model {gains.fair_baseline}, the gains in {listed(gains.columns)} are "
            f"{listed(list(map(str, fair)))}, not {listed(list(map(str, printed)))}.{one_row}"
        ) + (self._for_scale(ledger, gains.columns, gains.beside) if gains.beside else "")

    def _for_scale(self, ledger: Ledger, columns: list[str], beside: _RowPair) -> str:
        other, base = ledger.table(beside.table), ledger.table(beside.other_table)
        found = [str(other.cell(beside.row, column) - base.cell(beside.other_row, column)) for column in columns]
        return f" For scale, {other.entry.about} gains {listed(found)} over {base.entry.about}."
