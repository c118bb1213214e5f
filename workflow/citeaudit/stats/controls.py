"""Controls: measurements that must come out right before a comparison may have a verdict. Any study's are these."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from citeaudit.stats.intervals import Estimate
from citeaudit.text import count

COLUMNS = ["study", "dataset", "model", "arm", "control", "value", "low", "high", "n", "needs", "passed"]


@dataclass(frozen=True)
class Control:
    """`detail` gives the figure in words. `gates` are the metrics that a failure leaves with no verdict.

    `shortfall` is how far it is from passing, which orders the failures of one control. It bears on its
    `arm`, and on the systems that it `applies_to`.
    """

    control: str
    arm: str
    found: Estimate
    needs: str
    passed: bool
    detail: str
    gates: frozenset[str]
    shortfall: float = 0.0
    applies_to: frozenset[str] = frozenset()

    def row(self) -> dict[str, Any]:
        outcome = {"needs": self.needs, "passed": self.passed, "detail": self.detail}
        return {"arm": self.arm, "control": self.control} | self.found.row() | outcome


def failing(controls: Iterable[Control], metric: str) -> list[Control]:
    return [control for control in controls if not control.passed and metric in control.gates]


def in_words(failed: Iterable[Control]) -> str:
    """Each control that failed, with the figure of its worst cell."""
    by_name = defaultdict[str, dict[str, Control]](dict)
    for control in failed:
        by_name[control.control][control.arm] = control
    parts = []
    for name, own in by_name.items():
        worst = max(own.values(), key=lambda control: control.shortfall)
        others = f" and {count(len(own) - 1, 'other')}" if len(own) > 1 else ""
        parts.append(f"{name} fails for {worst.arm} ({worst.detail}){others}")
    return "; ".join(parts)
