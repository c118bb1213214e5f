"""What a figure shows, apart from how it is drawn."""

from dataclasses import dataclass, field
from typing import Literal

CONTROL_FAILED = "a control failed"


@dataclass(frozen=True)
class Point:
    """`place` is a category, or on a curve a number. With no interval, `low` and `high` are None.

    A bar with `failed_control` is hatched.
    """

    series: str
    place: str | float
    value: float
    low: float | None = None
    high: float | None = None
    failed_control: bool = False


@dataclass(frozen=True)
class Panel:
    """Each of `bands` is a label and the half-width of a shaded strip around zero, and each of `lines` a level."""

    title: str
    points: list[Point]
    bands: list[tuple[str, float]] = field(default_factory=list)
    lines: list[tuple[str, float]] = field(default_factory=list)


@dataclass(frozen=True)
class Chart:
    """`series` fixes the order, and so the colours, of series that not every such chart has."""

    name: str
    caption: str
    kind: Literal["bars", "forest", "curves"]
    value_label: str
    panels: list[Panel]
    place_label: str = ""
    factor: float = 1.0
    title: str = ""
    series: tuple[str, ...] = ()
    side_by_side: bool = False
