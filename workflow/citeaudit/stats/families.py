"""Verdicts for a family of comparisons, and what an inconclusive one could have shown."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import scipy

from citeaudit.stats.intervals import ALPHA, IntervalMethod
from citeaudit.stats.paired import Difference

POWER = 0.8
Outcome = Literal["higher", "lower", "equivalent", "inconclusive"]


@dataclass(frozen=True)
class Comparison:
    """`detectable` and `questions_needed` are given where the verdict is inconclusive."""

    difference: float
    low: float
    high: float
    p: float
    p_holm: float
    n: int
    verdict: Outcome
    method: IntervalMethod
    margin: float | None
    family_size: int
    can_pass: bool
    detectable: float | None = None
    questions_needed: int | None = None


def holm(p_values: Sequence[float]) -> list[float]:
    adjusted, highest = [1.0] * len(p_values), 0.0
    for rank, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[position] = highest = max(highest, min(1.0, (len(p_values) - rank) * p_values[position]))
    return adjusted


def fewest_questions(family_size: int) -> int:
    """Below this, no paired test passes even if every question favours one side."""
    return math.floor(1 + math.log2(family_size / ALPHA)) + 1


def unpaired_sample_size(first: float, second: float, power: float = POWER) -> float:
    """Trials an arm to tell two rates apart, two-sided, by the normal approximation."""
    mean = (first + second) / 2
    under_null = -scipy.special.ndtri(ALPHA / 2) * math.sqrt(2 * mean * (1 - mean))
    under_gap = scipy.special.ndtri(power) * math.sqrt(first * (1 - first) + second * (1 - second))
    return float((under_null + under_gap) ** 2 / (first - second) ** 2) if first != second else math.inf


def _power_of(difference: Difference, margin: float | None, size: int) -> tuple[float | None, int | None]:
    if math.isnan(difference.low):
        return None, None
    error = (difference.high - difference.low) / (2 * -scipy.special.ndtri(ALPHA / 2))
    detectable = float(error * (-scipy.special.ndtri(ALPHA / size / 2) + scipy.special.ndtri(POWER)))
    if not (target := max(abs(difference.difference), margin or 0.0)):
        return detectable, None
    if difference.differing:
        needed = difference.n * (detectable / target) ** 2
    else:
        # So many questions with no difference bring the bound on their share inside the margin.
        needed = -math.log(ALPHA / size / 2) * difference.widest / target
    if math.isinf(needed):
        return detectable, None
    return detectable, max(math.ceil(needed), fewest_questions(size), difference.n + 1)


def decide_family(differences: Sequence[Difference], margin: float | None) -> list[Comparison]:
    size, comparisons = len(differences), []
    for found, p_holm in zip(differences, holm([found.p for found in differences]), strict=True):
        verdict: Outcome = "inconclusive"
        if p_holm < ALPHA and not found.low <= 0 <= found.high:
            verdict = "higher" if found.difference > 0 else "lower"
        # Equivalence is a claim too, so its interval is widened for the size of the family.
        elif margin and found.reach(ALPHA / size) < margin:
            verdict = "equivalent"
        measured = (found.difference, found.low, found.high, found.p, p_holm, found.n)
        power = _power_of(found, margin, size) if verdict == "inconclusive" else ()
        can_pass = found.n >= fewest_questions(size)
        comparisons.append(Comparison(*measured, verdict, found.method, margin, size, can_pass, *power))
    return comparisons


def claim_verdict(
    outcomes: Sequence[str], expect: str, needs: str
) -> Literal["supported", "contradicted", "inconclusive", "untestable"]:
    """From its pairs' outcomes. One pair can carry a claim that `needs` any, unless another is reversed."""
    if expect == "nothing":
        return "untestable"
    wanted = {"higher", "lower"} if expect == "different" else {expect}
    agree = [outcome in wanted for outcome in outcomes]
    against = [outcome not in wanted and outcome != "inconclusive" for outcome in outcomes]
    if needs == "all":
        return "supported" if all(agree) else "contradicted" if any(against) else "inconclusive"
    reversed_somewhere = bool(({"higher", "lower"} - wanted) & set(outcomes))
    return "supported" if any(agree) and not reversed_somewhere else "contradicted" if all(against) else "inconclusive"
