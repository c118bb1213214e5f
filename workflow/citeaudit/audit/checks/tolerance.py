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


def shows_the_rule(holding: int, failing: int) -> bool:
    return holding >= SHOWN_BY and holding >= SHARE * (holding + failing)
