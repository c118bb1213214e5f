"""Numbers as pages show them: rates in percent, with their intervals."""

import math

_FLOAT_ERROR = 1e-12


def number(value: float | None, digits: int = 1, factor: float = 1.0, sign: bool = False) -> str:
    if value is None or math.isnan(value):
        return "n/a"
    # The sign outlasts the rounding, so that an interval shows on which side of zero it ends.
    if sign and value < -_FLOAT_ERROR:
        return f"{value * factor:+,.{digits}f}"
    # Adding zero turns -0.0 into 0.0.
    return f"{round(value * factor, digits) + 0.0:{'+' if sign else ''},.{digits}f}"


def interval(value: float, low: float, high: float, digits: int = 1, factor: float = 1.0, sign: bool = False) -> str:
    if math.isnan(value):
        return "n/a"
    value_text, low_text, high_text = (number(part, digits, factor, sign) for part in (value, low, high))
    return f"{value_text} [{low_text}, {high_text}]"


def percent(value: float) -> str:
    return f"{number(value, 1, 100)}%"


def p_value(p: float) -> str:
    return "below 1e-99" if p < 1e-99 else f"{p:.1e}" if p < 0.001 else f"{p:.3f}" if p < 0.1 else f"{p:.2f}"


def span(values: list[str]) -> str:
    """For texts in rising order: `3 to 5`, or `3` where the ends agree."""
    return values[0] if values[0] == values[-1] else f"{values[0]} to {values[-1]}"
