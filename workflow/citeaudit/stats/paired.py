"""The difference between two systems on the same questions."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from citeaudit.stats.intervals import (
    ALPHA,
    FEW_EVENTS,
    IntervalMethod,
    all_agree,
    bootstrap_interval,
    clopper_pearson,
    percentiles,
    ratios,
    resampled_values,
)
from citeaudit.stats.resampling import swaps, weighted_sums
from citeaudit.stats.samples import Sample


@dataclass(frozen=True)
class Difference:
    """b - a. `reach(alpha)` is how far from zero it may lie, by a bound fit to claim equivalence on.

    `differing` counts the questions that the two score differently, and `widest` is the most that one could.
    """

    difference: float
    low: float
    high: float
    p: float
    n: int
    method: IntervalMethod
    reach: Callable[[float], float]
    differing: int = 0
    widest: float = 1.0


def bonett_price(only_a: int, only_b: int, n: int, alpha: float = ALPHA) -> tuple[float, float]:
    share_a, share_b = (only_a + 1) / (n + 2), (only_b + 1) / (n + 2)
    error = math.sqrt((share_a + share_b - (share_b - share_a) ** 2) / (n + 2))
    half_width = float(-scipy.special.ndtri(alpha / 2)) * error
    return max(-1.0, share_b - share_a - half_width), min(1.0, share_b - share_a + half_width)


def mcnemar(only_a: int, only_b: int) -> float:
    return min(1.0, 2 * float(scipy.special.bdtr(min(only_a, only_b), only_a + only_b, 0.5)))


def _permutation_p(a: Sample, b: Sample) -> float:
    """A numerator is swapped with its denominator. Drawn permutations count the observed one too, as SciPy does."""
    first, second = (np.array([sample.numerators, sample.denominators]) for sample in (a, b))
    draws = swaps(len(a.ids))
    moved = weighted_sums(draws, second - first)
    left, right = (first.sum(1, keepdims=True) + moved).round(10), (second.sum(1, keepdims=True) - moved).round(10)
    gaps = np.nan_to_num(np.abs(ratios(*right) - ratios(*left)), nan=np.inf)
    observed = int(draws.shape[1] < 2 ** len(a.ids))
    return (int((gaps >= abs(b.value - a.value) - 1e-9).sum()) + observed) / (draws.shape[1] + observed)


def paired_difference(a: Sample, b: Sample, *, tested: bool = True) -> Difference:
    """Without `tested`, the permutations are spared, and only the interval is of use."""
    if a.ids != b.ids:
        raise ValueError("paired samples must hold the same questions in the same order")
    n, gap, scale = len(a.ids), b.value - a.value, a.scale
    if math.isnan(gap):
        return Difference(gap, gap, gap, 1.0, n, IntervalMethod.NOTHING_COUNTED, lambda _: math.inf)
    if a.is_binary and b.is_binary:
        counts = int((a.numerators > b.numerators).sum()), int((b.numerators > a.numerators).sum())

        def exact_reach(alpha: float) -> float:
            return max(map(abs, bonett_price(*counts, n, alpha)))

        low, high = bonett_price(*counts, n)
        return Difference(gap, low, high, mcnemar(*counts), n, IntervalMethod.PAIRED_EXACT, exact_reach, sum(counts))
    differing = int((~np.isclose(a.numerators, b.numerators) | (a.denominators != b.denominators)).sum())
    values = np.diff(resampled_values(a, b), axis=0)[0]
    p = _permutation_p(a, b) if tested and differing and n > 1 else 1.0
    widest = scale.span if scale.bounded else math.inf

    def reach(alpha: float) -> float:
        if differing >= FEW_EVENTS and not all_agree(values):
            return max(map(abs, percentiles(values, alpha)))
        # The bootstrap saw too little. Let every question that might differ do so by the whole range.
        return clopper_pearson(differing, n, alpha)[1] * widest

    share, span = clopper_pearson(0, n)[1], max(scale.span, abs(gap))
    bound = gap - share * (span + gap), gap + share * (span - gap if scale.bounded else span)
    low, high, method = bootstrap_interval(values, differing, bound)
    return Difference(gap, low, high, p, n, IntervalMethod[f"PAIRED_{method.name}"], reach, differing, widest)
