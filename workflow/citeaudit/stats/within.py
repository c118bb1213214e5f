"""Correlation among the answers to one question, so that an easy question does not pass for a good reward."""

import numpy as np
import scipy

from citeaudit.stats.intervals import Estimate, IntervalMethod, percentiles
from citeaudit.stats.resampling import resampled_sums
from citeaudit.stats.samples import Values


def within_correlation(questions: Values, first: Values, second: Values, fixed: Values | None = None) -> Estimate:
    """Of ranks, less their question's mean; partial if a column is held `fixed`. Questions are resampled."""
    _, group, sizes = np.unique(questions, return_inverse=True, return_counts=True)
    ranks = scipy.stats.rankdata([first, second] if fixed is None else [first, second, fixed], axis=1)
    centred = [column - (np.bincount(group, column) / sizes)[group] for column in ranks]
    products = np.array([np.bincount(group, a * b) for a in centred for b in centred])
    sums = np.column_stack([products.sum(axis=1), resampled_sums(*products)]).reshape(len(ranks), len(ranks), -1)
    with np.errstate(divide="ignore", invalid="ignore"):
        if fixed is not None:
            sums = sums - sums[:, 2, None] * sums[2] / sums[2, 2]
        values = sums[0, 1] / np.sqrt(sums[0, 0] * sums[1, 1])
    if len(sizes) < 3 or not np.isfinite(values[0]):
        return Estimate(np.nan, np.nan, np.nan, len(group), IntervalMethod.FEW_ITEMS)
    low, high = percentiles(values[1:][np.isfinite(values[1:])])
    return Estimate(float(values[0]), low, high, len(group), IntervalMethod.BOOTSTRAP)
