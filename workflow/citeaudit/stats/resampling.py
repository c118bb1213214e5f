"""Seeded resamples of the questions. They are drawn once for each size, and every metric shares them."""

from functools import lru_cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from citeaudit.stats.samples import Values

RESAMPLES = 10_000
SEED = 0
_VALUES_AT_ONCE = 2_000_000
_QUESTIONS_AT_ONCE = 16
# Questions by resamples.
Draws = NDArray[np.uint8]


def _batches(questions: int) -> list[int]:
    size = max(1, _VALUES_AT_ONCE // questions)
    return [min(size, RESAMPLES - start) for start in range(0, RESAMPLES, size)]


@lru_cache(maxsize=3)
def bootstrap_counts(questions: int) -> Draws:
    """How often each resample holds each question."""
    generator = np.random.default_rng(SEED)
    drawn = (row for size in _batches(questions) for row in generator.integers(questions, size=(size, questions)))
    return np.column_stack([np.bincount(row, minlength=questions).astype(np.uint8) for row in drawn])


@lru_cache(maxsize=2)
def swaps(questions: int) -> Draws:
    """Whether each permutation swaps a question's two scores. With few questions, these are all the permutations."""
    if 2**questions <= RESAMPLES:
        return np.array(list(product((0, 1), repeat=questions)), dtype=np.uint8).T
    generator = np.random.default_rng(SEED)
    pairs = (np.tile(np.arange(2, dtype=np.uint8), (size, questions, 1)) for size in _batches(questions))
    return np.ascontiguousarray(np.vstack([generator.permuted(batch, axis=-1)[..., 0] for batch in pairs]).T)


def weighted_sums(draws: Draws, columns: Values) -> Values:
    """Columns by draws. Questions that are zero in every column cost nothing."""
    rows, sums = np.flatnonzero(columns.any(axis=0)), np.zeros((len(columns), draws.shape[1]))
    for start in range(0, len(rows), _QUESTIONS_AT_ONCE):
        some = rows[start : start + _QUESTIONS_AT_ONCE]
        sums += columns[:, some] @ draws[some].astype(float)
    return sums


@lru_cache(maxsize=512)
def _resampled_sum(column: bytes) -> Values:
    """Most questions score alike, so only their departures are added up."""
    values = np.frombuffer(column)
    usual = np.quantile(values, 0.5, method="lower")
    [departures] = weighted_sums(bootstrap_counts(len(values)), (values - usual)[None])
    # Rounded, so that a denominator which is zero comes out as zero.
    return np.round(usual * len(values) + departures, 10)


def resampled_sums(*columns: Values) -> Values:
    """Each column's sum in each resample. A column is in many comparisons, and is summed once."""
    return np.array([_resampled_sum(column.astype(float).tobytes()) for column in columns])
