"""`extrapolation`: a figure follows from its stated inputs, under some reading."""

from typing import Annotated, Any

from pydantic import Field

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.counts import Counts
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Count, Number
from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.tables import Table
from citeaudit.text import listed


class Extrapolation(Check):
    """The first column of `table` should be the gap between `of` and the best of `against`, times `queries`."""

    table: str
    rates: str
    of: str
    against: dict[str, Annotated[list[str], Field(min_length=1)]] = Field(min_length=1)
    queries: Count
    samples: str | None = None
    same_quantity: bool = True
    within_percent: Number = 5

    def _recomputed(self, ledger: Ledger) -> list[dict[str, Any]]:
        printed, rates, rows = ledger.table(self.table), ledger.table(self.rates), []
        for row, rivals in self.against.items():
            best = max((rates.cell(row, rival) for rival in rivals), key=lambda rate: rates.sign * rate)
            per_query = float(rates.sign * (best - rates.cell(row, self.of)) * self.queries / 100)
            rows.append({"row": row, "printed": float(printed.cell(row, printed.columns[0])), "per_query": per_query})
            if self.samples:
                counts = Counts(ledger, self.rates)
                rows[-1]["scaled"] = per_query * counts.size(row) / counts.size(row, self.samples)
        return rows

    def _is_near(self, ours: float, printed: float) -> bool:
        return abs(ours - printed) <= abs(printed) * self.within_percent / 100

    def run(self, ledger: Ledger, name: str) -> Finding:
        printed, rates = ledger.table(self.table).entry, ledger.table(self.rates).entry
        rows = self._recomputed(ledger)
        readings = {"per_query": "as a rate a query"}
        if self.samples:
            readings["scaled"] = f"scaled by {Counts(ledger, self.rates).denominator} a sample"
        close = {key: [row["row"] for row in rows if self._is_near(row[key], row["printed"])] for key in readings}
        best = max(close.values(), key=len)

        def values(key: str) -> str:
            return " / ".join(number(row[key], 0) for row in rows)

        reason = (
            f"The paper prints {values('printed')} ({' / '.join(self.against)}); the gaps in {rates.where} give "
            f"{', or '.join(f'{values(key)} {label}' for key, label in readings.items())}, which roughly reproduces "
            f"{'them all' if len(best) == len(rows) else listed(best) or 'none'}."
        )
        verdict: ClaimVerdict = (
            "supported" if len(best) == len(rows) else "contradicted" if self.same_quantity else "untestable"
        )
        if verdict == "untestable":
            reason += (
                f" The claim counts {printed.about}, and that table holds {rates.about}, so it is not derivable from "
                "the tables."
            )
        labels = {"printed": "printed", **readings}
        caption = (
            f"{printed.about[0].upper()}{printed.about[1:]} per {self.queries:,} queries ({printed.where}), beside the "
            f"same gaps recomputed from the {rates.about} of {rates.where}."
            + ("" if self.same_quantity else " These are different quantities, so a mismatch does not show an error.")
        )
        shown = [{"row": row["row"]} | {label: number(row[key], 0) for key, label in labels.items()} for row in rows]
        points = [Point(label, row["row"], row[key]) for key, label in labels.items() for row in rows]
        assumed = f"'Roughly' is within {self.within_percent:g}%. One reading has to reproduce every figure."
        chart = Chart(name, caption, "bars", f"per {self.queries:,} queries", [Panel("", points)])
        return Finding(verdict, reason, assumed, [Table(name, caption, rows, shown), chart])
