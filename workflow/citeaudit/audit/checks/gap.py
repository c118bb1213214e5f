"""`gap`: two cells, of any tables, are as far apart as the prose says."""

from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, model_validator

from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.checks.tolerance import ROUNDING, Range, unrounded
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import parse_printed
from citeaudit.errors import InputError
from citeaudit.validation import Strict

Printed = Annotated[Decimal, BeforeValidator(parse_printed)]


class _Cell(Strict):
    table: str | None = None
    row: str
    column: str


class Gap(Check):
    """How far `a` is above `b`, or with `apart` from it. One of `points`, `percent` and `ratio` is what is claimed."""

    table: str = ""
    a: _Cell
    b: _Cell
    points: Printed | None = None
    percent: Printed | None = None
    ratio: Printed | None = None
    bound: Literal["about", "at-most", "at-least"] = "about"
    apart: bool = False

    @model_validator(mode="after")
    def _one_unit(self) -> Self:
        if [self.points, self.percent, self.ratio].count(None) != 2:
            raise ValueError("give one of points, percent and ratio")
        return self

    def _holds(self, values: list[float], claimed: Decimal) -> bool:
        values = list(map(abs, values)) if self.apart else values
        low, high = unrounded(claimed) if self.bound == "about" else (float(claimed),) * 2
        allowed = Range(-1e300 if self.bound == "at-most" else low, 1e300 if self.bound == "at-least" else high)
        return allowed.meets(Range(min(values), max(values)))

    def run(self, ledger: Ledger, name: str) -> Finding:
        tables = [ledger.table(cell.table or self.table) for cell in (self.a, self.b)]
        a, b = (table.cell(cell.row, cell.column) for table, cell in zip(tables, (self.a, self.b), strict=True))
        corners = [(x, y) for x in unrounded(a) for y in unrounded(b)]
        if self.points is None and b <= 0:
            raise InputError(f"a percentage or a ratio needs b above 0, and it is {b}")
        places = [table.where(cell.row, cell.column) for table, cell in zip(tables, (self.a, self.b), strict=True)]
        reason = f"{a} ({places[0]}) against {b} ({places[1]}) is {a - b:+} points"
        reason += f", {a / b - 1:+.1%}, or {a / b:.3g} times." if b > 0 else "."
        claimed = next(value for value in (self.points, self.percent, self.ratio) if value is not None)
        in_points = holds = self._holds([x - y for x, y in corners], claimed)
        if self.points is None:
            holds = self._holds([x / y if self.percent is None else 100 * (x / y - 1) for x, y in corners], claimed)
        # Authors often write % for the points between two percentages.
        if not holds and self.percent is not None and in_points and all(t.entry.unit != "count" for t in tables):
            holds, reason = True, f"{reason} The claim holds if its % means points."
        return Finding("supported" if holds else "contradicted", reason, ROUNDING)
