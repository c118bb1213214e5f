"""The difference between two systems on the same questions."""

import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import stats

from citeaudit.stats.intervals import (
    ALPHA,
    FEW_EVENTS,
    RESAMPLES,
    SEED,
    all_agree,
    batch_for,
    bootstrap_interval,
    clopper_pearson,
    percentiles,
    ratio_of_sums,
    resampled,
)
from citeaudit.stats.samples import Sample, Values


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
    method: str
    reach: Callable[[float], float]
    differing: int = 0
    widest: float = 1.0


def bonett_price(only_a: int, only_b: int, n: int, alpha: float = ALPHA) -> tuple[float, float]:
    share_a, share_b = (only_a + 1) / (n + 2), (only_b + 1) / (n + 2)
    error = math.sqrt((share_a + share_b - (share_b - share_a) ** 2) / (n + 2))
    half_width = float(stats.norm.isf(alpha / 2)) * error
    return max(-1.0, share_b - share_a - half_width), min(1.0, share_b - share_a + half_width)


def mcnemar(only_a: int, only_b: int) -> float:
    return min(1.0, 2 * float(stats.binom.cdf(min(only_a, only_b), only_a + only_b, 0.5)))


def _gap(a_top: Values, a_bottom: Values, b_top: Values, b_bottom: Values, axis: int = -1) -> Values:
    return ratio_of_sums(b_top, b_bottom, axis) - ratio_of_sums(a_top, a_bottom, axis)


def _permutation_p(a: Sample, b: Sample) -> float:
    n = len(a.ids)
    tops, bottoms = (np.concatenate([a.numerators, b.numerators]), np.concatenate([a.denominators, b.denominators]))

    # Positions are what is swapped, so that a numerator stays with its denominator.
    def gap(left: Values, right: Values, axis: int) -> Values:
        first, second = left.astype(int), right.astype(int)
        return np.nan_to_num(
            np.abs(_gap(tops[first], bottoms[first], tops[second], bottoms[second], axis)).round(12), nan=np.inf
        )

    with warnings.catch_warnings(action="ignore"):
        return float(
            stats.permutation_test(
                (np.arange(n), np.arange(n, 2 * n)),
                gap,
                permutation_type="samples",
                vectorized=True,
                n_resamples=RESAMPLES,
                batch=batch_for(n),
                alternative="greater",
                rng=np.random.default_rng(SEED),
            ).pvalue
        )


def paired_difference(a: Sample, b: Sample) -> Difference:
    if a.ids != b.ids:
        raise ValueError("paired samples must hold the same questions in the same order")
    n, gap, scale = len(a.ids), b.value - a.value, a.scale
    if math.isnan(gap):
        return Difference(gap, gap, gap, 1.0, n, "undefined: nothing to count", lambda _: math.inf)
    if a.is_binary and b.is_binary:
        counts = int((a.numerators > b.numerators).sum()), int((b.numerators > a.numerators).sum())
        return Difference(
            gap,
            *bonett_price(*counts, n),
            mcnemar(*counts),
            n,
            "Bonett-Price; exact McNemar",
            lambda alpha: max(map(abs, bonett_price(*counts, n, alpha))),
            sum(counts),
        )
    differing = int((~np.isclose(a.numerators, b.numerators) | (a.denominators != b.denominators)).sum())
    values = resampled(_gap, a.numerators, a.denominators, b.numerators, b.denominators)
    p = _permutation_p(a, b) if differing and n > 1 else 1.0
    widest = scale.span if scale.bounded else math.inf

    def reach(alpha: float) -> float:
        if differing >= FEW_EVENTS and not all_agree(values):
            return max(map(abs, percentiles(values, alpha)))
        # The bootstrap saw too little. Let every question that might differ do so by the whole range.
        return clopper_pearson(differing, n, alpha)[1] * widest

    share, span = clopper_pearson(0, n)[1], max(scale.span, abs(gap))
    bound = gap - share * (span + gap), gap + share * (span - gap if scale.bounded else span)
    low, high, method = bootstrap_interval(values, differing, bound)
    return Difference(gap, low, high, p, n, f"{method}; permutation", reach, differing, widest)
