"""What checks allow for: rounding, and that a rule counts only where the table's other cells show it to be one."""

from decimal import Decimal
from typing import NamedTuple

SHOWN_BY, SHARE = 3, 0.75
ROUNDING = "Each printed number may have been rounded or truncated."


class Range(NamedTuple):
    low: float
    high: float

    def meets(self, other: "Range") -> bool:
        return self.low <= other.high + 1e-12 and other.low <= self.high + 1e-12


def unrounded(printed: Decimal) -> Range:
    """What may have been rounded or truncated to this."""
    value, unit = float(printed), 10.0 ** int(printed.as_tuple().exponent)
    return Range(value - unit / (2 if value > 0 else 1), value + unit / (2 if value < 0 else 1))


def rounds_from(quoted: Decimal, cell: Decimal) -> bool:
    """Whether a text that quotes this cell, perhaps shortened or as a percentage, could give that number."""
    for value in (cell, cell.scaleb(2)) if abs(cell) <= 1 else (cell,):
        coarse, fine = sorted((quoted, value), key=lambda number: -int(number.as_tuple().exponent))
        reach = unrounded(coarse)
        is_shortened = not coarse.same_quantum(fine) and len(coarse.as_tuple().digits) > 1
        if quoted == value or (is_shortened and reach.low <= float(fine) < reach.high):
            return True
    return False


def shows_the_rule(holding: int, failing: int) -> bool:
    return holding >= SHOWN_BY and holding >= SHARE * (holding + failing)
