"""How well two things agree over the same items, with bootstrap intervals."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy import stats

from citeaudit.stats.intervals import Estimate, all_agree, bootstrap_name, percentiles, resampled, unusual_count
from citeaudit.stats.samples import Values


def auc(labels: Values, scores: Values, axis: int = -1) -> Values:
    positives = labels.sum(axis)
    ranks = (stats.rankdata(scores, axis=axis) * labels).sum(axis)
    return (ranks - positives * (positives + 1) / 2) / (positives * (labels.shape[axis] - positives))


def kappa(labels: Values, verdicts: Values, axis: int = -1) -> Values:
    first, second = labels.mean(axis), verdicts.mean(axis)
    by_chance = first * second + (1 - first) * (1 - second)
    return ((labels == verdicts).mean(axis) - by_chance) / (1 - by_chance)


def spearman(first: Values, second: Values, axis: int = -1) -> Values:
    return stats.pearsonr(stats.rankdata(first, axis=axis), stats.rankdata(second, axis=axis), axis=axis).statistic


def agreement(statistic: Callable[..., Any], first: Sequence[float], second: Sequence[float]) -> Estimate:
    columns, n = (np.array(first, dtype=float), np.array(second, dtype=float)), len(first)
    with warnings.catch_warnings(action="ignore"):
        value = float(statistic(*columns)) if n > 2 else np.nan
    if np.isnan(value):
        return Estimate(value, value, value, n, "undefined: too few items, or no variation")
    if all_agree(values := resampled(statistic, *columns)):
        return Estimate(value, 0.0 if statistic is auc else -1.0, 1.0, n, "whole range: all resamples agree")
    return Estimate(value, *percentiles(values), n, bootstrap_name(min(map(unusual_count, columns))))
