"""How well two things agree over the same items, with bootstrap intervals."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from citeaudit.stats.intervals import Estimate, IntervalMethod, all_agree, bootstrap_name, percentiles, unusual_count
from citeaudit.stats.resampling import bootstrap_counts
from citeaudit.stats.samples import Values

_VALUES_AT_ONCE = 100_000
# Each statistic takes two columns and `counts`, items by resamples: how often each resample holds each item.


def _centred_ranks(values: Values, counts: Values) -> Values:
    """Tied items share their mean rank."""
    order = np.argsort(values, kind="stable")
    _, starts, group = np.unique(values[order], return_index=True, return_inverse=True)
    below = np.zeros((len(values) + 1, counts.shape[1]), dtype=counts.dtype)
    np.cumsum(counts[order], axis=0, out=below[1:])
    edges = below[[*starts, len(values)]]
    return ((edges[:-1] + edges[1:] - len(values)) / 2)[group[np.argsort(order)]]


def auc(labels: Values, scores: Values, counts: Values) -> Values:
    positives = labels @ counts
    return 0.5 + labels @ (counts * _centred_ranks(scores, counts)) / (positives * (len(labels) - positives))


def kappa(labels: Values, verdicts: Values, counts: Values) -> Values:
    first, second, same = np.array([labels, verdicts, labels == verdicts]) @ counts / len(labels)
    by_chance = first * second + (1 - first) * (1 - second)
    return (same - by_chance) / (1 - by_chance)


def spearman(first: Values, second: Values, counts: Values) -> Values:
    x, y = _centred_ranks(first, counts), _centred_ranks(second, counts)
    xy, xx, yy = (np.einsum("ir,ir,ir->r", counts, *pair) for pair in ((x, y), (x, x), (y, y)))
    return xy / np.sqrt(xx * yy)


def _resampled(statistic: Callable[..., Any], first: Values, second: Values) -> Values:
    counts, step = bootstrap_counts(len(first)), max(8, _VALUES_AT_ONCE // len(first))
    parts = (counts[:, start : start + step].astype(float) for start in range(0, counts.shape[1], step))
    with np.errstate(divide="ignore", invalid="ignore"):
        values = np.concatenate([statistic(first, second, part) for part in parts])
    return values[np.isfinite(values)]


def agreement(
    statistic: Callable[..., Any], first: Sequence[float] | Values, second: Sequence[float] | Values
) -> Estimate:
    columns, n = (np.array(first, dtype=float), np.array(second, dtype=float)), len(first)
    with np.errstate(divide="ignore", invalid="ignore"):
        value = float(statistic(*columns, np.ones((n, 1)))[0]) if n > 2 else np.nan
    if np.isnan(value):
        return Estimate(value, value, value, n, IntervalMethod.FEW_ITEMS)
    if all_agree(values := _resampled(statistic, *columns)):
        return Estimate(value, 0.0 if statistic is auc else -1.0, 1.0, n, IntervalMethod.RESAMPLES_AGREE)
    return Estimate(value, *percentiles(values), n, bootstrap_name(min(map(unusual_count, columns))))
