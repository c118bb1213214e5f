"""The whole counts behind printed percentages."""

from dataclasses import dataclass
from decimal import Decimal

from citeaudit.audit.ledger import Ledger, PrintedTable, known
from citeaudit.audit.printed import rounds_to
from citeaudit.errors import InputError
from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.tables import Marked, Row, Table
from citeaudit.stats.intervals import clopper_pearson


@dataclass(frozen=True)
class Implied:
    """The nearest whole count, and whether it rounds to the printed rate."""

    count: int
    trials: int
    fits: bool


class Counts:
    """A table's counts under the candidate denominator that fits most cells."""

    def __init__(self, ledger: Ledger, name: str) -> None:
        self.table: PrintedTable = ledger.table(name)
        if (out_of := self.table.entry.out_of) is None or self.table.entry.unit != "percent":
            raise InputError(f"tables.{name} needs `unit: percent` and `out_of`, its denominators, for this check")
        self._sizes, self._size_columns = ledger.table(out_of.table), out_of.columns
        if self._sizes.entry.unit != "count":
            raise InputError(f"tables.{out_of.table} holds denominators, so it needs `unit: count`")
        for row in out_of.columns:
            known(row, self.table.entry.rows, f"row of {name} named")
        self.cells = [(r, c) for r in self.table.rows for c in self.table.columns if self.table.seen(r, c) is not None]
        self.fits = {
            candidate: sum(self._implied(*cell, candidate).fits for cell in self.cells)
            for candidate in self._sizes.pick_rows(out_of.rows)
        }
        self.denominator = max(self.fits, key=self.fits.__getitem__)

    def size(self, row: str, candidate: str | None = None) -> int:
        columns = self._sizes.columns
        column = self._size_columns.get(row, columns[0] if len(columns) == 1 else row)
        size = int(self._sizes.cell(candidate or self.denominator, known(column, columns, "denominator for")))
        if not size:
            raise InputError(f"tables.{self._sizes.name}, column {column!r}: a denominator cannot be 0")
        return size

    def _implied(self, row: str, column: str, candidate: str) -> Implied:
        rate, trials = self.table.cell(row, column), self.size(row, candidate)
        count = round(rate * trials / 100)
        return Implied(count, trials, rounds_to(Decimal(100 * count) / trials, rate))

    def at(self, row: str, column: str) -> Implied:
        return self._implied(row, column, self.denominator)

    @property
    def assumption(self) -> str:
        origin = "is inferred" if len(self.fits) > 1 else "is the ledger's"
        return (
            f"The denominator, {self.denominator}, {origin}: a whole count gives the printed rate in "
            f"{self.fits[self.denominator]} of {len(self.cells)} cells, and elsewhere the nearest count is used. "
            "The counted items are taken as independent, though those of one sample may not be."
        )


def corrected(counts: Counts) -> list[Table | Chart]:
    """The printed table with its implied counts and intervals, and each row's best cell marked."""
    table, rows = counts.table, list[Row]()
    shown = {row: {"row": row, "n": f"{counts.size(row):,}"} for row in table.rows}
    for row, column in counts.cells:
        rate, implied = table.cell(row, column), counts.at(row, column)
        low, high = clopper_pearson(implied.count, implied.trials)
        rivals = [table.cell(*cell) for cell in counts.cells if cell[0] == row]
        is_best = table.entry.best is not None and all(table.sign * (rate - rival) >= 0 for rival in rivals)
        rows.append(
            {"row": row, "column": column, "printed": str(rate), "value": float(rate / 100), "low": low, "high": high}
            | {"count": implied.count, "n": implied.trials, "count_fits": implied.fits, "best": is_best}
        )
        text = (
            f"{rate} ({'' if implied.fits else 'c. '}{implied.count}) [{number(low, 2, 100)}, {number(high, 2, 100)}]"
        )
        shown[row][column] = Marked(text) if is_best else text
    about = f"{table.entry.where}, {table.entry.about} in %"
    marks = f" Bold is the {table.entry.best} cell of its row." if table.entry.best else ""
    caption = (
        f"{about}: the printed rate, (the implied count, with c. where none rounds to the rate) and [its 95% "
        f"Clopper-Pearson interval].{marks} {counts.assumption}"
    )
    points = [Point(r["column"], f"{r['row']} (n = {r['n']:,})", r["value"], r["low"], r["high"]) for r in rows]
    drawn = f"{about}, as printed, with 95% intervals over {counts.denominator}."
    chart = Chart(table.name, drawn, "forest", f"{table.entry.about} (%)", [Panel("", points)], factor=100)
    return [Table(table.name, caption, rows, list(shown.values())), chart]
