"""`spread`: the cells of each row are about the same, within a stated percentage."""

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.checks.contests import AS_PRINTED, contests_of
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Number
from citeaudit.errors import InputError
from citeaudit.text import listed


class Spread(Check):
    table: str
    within_percent: Number
    rows: list[str] | None = None
    columns: list[str] | None = None

    def run(self, ledger: Ledger, name: str) -> Finding:
        table = ledger.table(self.table)
        spreads, points = {}, []
        for row, cells in contests_of(table, table.pick_columns(self.columns)[0], self.rows, self.columns).items():
            if min(cells.values()) <= 0:
                raise InputError(f"tables.{self.table}, row {row!r}: a relative spread needs numbers above 0")
            spreads[row] = float(100 * (max(cells.values()) / min(cells.values()) - 1))
            points.append(max(cells.values()) - min(cells.values()))
        found = listed([f"{spread:.1f}% for {row}" for row, spread in spreads.items()])
        verdict: ClaimVerdict = "supported" if max(spreads.values()) <= self.within_percent else "contradicted"
        if verdict == "contradicted" and table.entry.unit == "percent" and round(max(points)) <= self.within_percent:
            verdict, found = "inconclusive", f"{found}, but by {max(points)} points at most, which % may mean"
        return Finding(
            verdict,
            f"The largest cell is above the smallest by {found}.",
            f"'About the same' is read as within {self.within_percent:g}%. {AS_PRINTED}",
        )
