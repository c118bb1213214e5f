"""95% intervals for one metric, over questions."""

from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any

import numpy as np
import scipy

from citeaudit.stats.resampling import resampled_sums
from citeaudit.stats.samples import Sample, Values

ALPHA = 0.05
# With fewer questions than this away from the commonest value, the bootstrap is marked approximate.
FEW_EVENTS = 10


class IntervalMethod(StrEnum):
    """How an interval was made and, after a semicolon, its test. The values are written to tables."""

    EXACT = "Clopper-Pearson"
    BOOTSTRAP = "bootstrap"
    FEW_EVENTS = "bootstrap (approximate)"
    ALL_AGREE = "bound: all agree"
    PAIRED_EXACT = "Bonett-Price; exact McNemar"
    PAIRED_BOOTSTRAP = "bootstrap; permutation"
    PAIRED_FEW_EVENTS = "bootstrap (approximate); permutation"
    PAIRED_ALL_AGREE = "bound: all agree; permutation"
    PREDICTION_POWERED = "prediction-powered"
    FEW_LABELS = "whole range: too few questions are labelled"
    RESAMPLES_AGREE = "whole range: all resamples agree"
    NOTHING_COUNTED = "undefined: nothing to count"
    FEW_ITEMS = "undefined: too few items, or no variation"
    NONE = "none"

    @property
    def mark(self) -> str:
        """What follows an approximate interval where it is shown."""
        return "*" if self in (IntervalMethod.FEW_EVENTS, IntervalMethod.PAIRED_FEW_EVENTS) else ""


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float
    n: int
    method: IntervalMethod

    def row(self) -> dict[str, Any]:
        return {"value": self.value, "low": self.low, "high": self.high, "n": self.n}


@lru_cache(maxsize=4096)
def clopper_pearson(events: int, trials: int, alpha: float = ALPHA) -> tuple[float, float]:
    low = scipy.special.betaincinv(events, trials - events + 1, alpha / 2) if events else 0.0
    high = scipy.special.betainccinv(events + 1, trials - events, alpha / 2) if events < trials else 1.0
    return float(low), float(high)


def ratios(numerators: Values, denominators: Values) -> Values:
    with np.errstate(divide="ignore", invalid="ignore"):
        return numerators / denominators


def resampled_values(*samples: Sample) -> Values:
    """Samples by resamples, less the resamples on which one of them is undefined."""
    if len(samples[0].ids) < 2:
        return np.zeros((len(samples), 0))
    sums = resampled_sums(*(column for sample in samples for column in (sample.numerators, sample.denominators)))
    values = ratios(sums[::2], sums[1::2])
    return values[:, np.isfinite(values).all(axis=0)]


def all_agree(values: Values) -> bool:
    return len(values) == 0 or bool(np.ptp(values) < 1e-9)


def percentiles(values: Values, alpha: float = ALPHA) -> tuple[float, float]:
    low, high = np.quantile(values, [alpha / 2, 1 - alpha / 2])
    return float(low), float(high)


def unusual_count(values: Values) -> int:
    return len(values) - int(np.unique(values.round(12), return_counts=True)[1].max())


def bootstrap_name(events: int) -> IntervalMethod:
    return IntervalMethod.FEW_EVENTS if events < FEW_EVENTS else IntervalMethod.BOOTSTRAP


def bootstrap_interval(values: Values, events: int, bound: tuple[float, float]) -> tuple[float, float, IntervalMethod]:
    """`bound` is the interval for seeing no event. A few events must not give a narrower one."""
    if all_agree(values):
        return *bound, IntervalMethod.ALL_AGREE
    low, high = percentiles(values)
    if events < FEW_EVENTS:
        low, high = min(low, bound[0]), max(high, bound[1])
    return low, high, bootstrap_name(events)


def estimate(sample: Sample) -> Estimate:
    sample = sample.counted() if sample.scale.conditional else sample
    value, n, scale = sample.value, len(sample.ids), sample.scale
    if np.isnan(value):
        return Estimate(value, value, value, n, IntervalMethod.NOTHING_COUNTED)
    if sample.is_binary:
        return Estimate(value, *clopper_pearson(int(sample.numerators.sum()), n), n, IntervalMethod.EXACT)
    counted = sample.denominators > 0
    [values] = resampled_values(sample)
    # The bootstrap knows only the questions that it saw, and this share may be unlike them all.
    share = clopper_pearson(0, int(counted.sum()))[1]
    above = scale.high - value if scale.bounded else max(scale.span, abs(value))
    bound = value - share * (value - scale.low), value + share * above
    events = unusual_count(sample.numerators[counted] / sample.denominators[counted])
    low, high, method = bootstrap_interval(values, events, bound)
    return Estimate(value, low, high, n, method)
