"""One metric's values over questions, the unit that every interval resamples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]
# A question's scores by metric. A pair is a numerator and a denominator, summed apart.
Scores = dict[str, float | tuple[float, float]]


@dataclass(frozen=True)
class Scale:
    """One question's value lies from `low` to `high`. If not `bounded`, `high` only says what is usual.

    A `conditional` rate is over the questions that it applies to; the others score 0 out of 0.
    """

    low: float = 0.0
    high: float = 1.0
    bounded: bool = True
    is_rate: bool = True
    conditional: bool = False

    @property
    def span(self) -> float:
        return self.high - self.low


RATE = Scale()
COUNT = Scale(bounded=False, is_rate=False)


@dataclass(frozen=True)
class Sample:
    ids: tuple[str, ...]
    numerators: Values
    denominators: Values
    scale: Scale

    @property
    def value(self) -> float:
        """NaN where nothing was counted, such as a share of cited IDs when none is cited."""
        return float(self.numerators.sum() / total) if (total := self.denominators.sum()) else float("nan")

    @property
    def is_binary(self) -> bool:
        """A metric on which each question scores 0 or 1 out of 1, whatever else it could have scored."""
        whole = ((self.numerators == 0) | (self.numerators == 1)).all() and (self.denominators == 1).all()
        return bool(whole and (self.scale.low, self.scale.high) == (0, 1))

    def only(self, ids: Sequence[str]) -> "Sample":
        where = {name: position for position, name in enumerate(self.ids)}
        positions = [where[name] for name in ids]
        return Sample(tuple(ids), self.numerators[positions], self.denominators[positions], self.scale)

    def counted(self) -> "Sample":
        return self.only([name for name, below in zip(self.ids, self.denominators, strict=True) if below])


def averaged(seeds: Sequence[Sample]) -> Sample:
    """A question's seeds are averaged, and stay one unit."""
    numerators, denominators = np.mean([(seed.numerators, seed.denominators) for seed in seeds], axis=0)
    return Sample(seeds[0].ids, numerators, denominators, seeds[0].scale)


def concatenated(parts: Sequence[Sample]) -> Sample:
    numerators, denominators = np.concatenate([(part.numerators, part.denominators) for part in parts], axis=1)
    return Sample(tuple(name for part in parts for name in part.ids), numerators, denominators, parts[0].scale)


def _sample(run: Mapping[str, Scores], ids: tuple[str, ...], metric: str, scale: Scale) -> Sample:
    values = np.array([run[name][metric] for name in ids], dtype=float)
    numerators, denominators = values.T if values.ndim > 1 else (values, np.ones(len(ids)))
    return Sample(ids, numerators, denominators, scale)


def collect(runs: Sequence[Mapping[str, Scores]], metrics: Mapping[str, Scale]) -> dict[str, Sample]:
    """From scores by question, one mapping a seed."""
    samples, everyone = {}, tuple(runs[0])
    for metric, scale in metrics.items():
        if ids := tuple([name for name, scores in runs[0].items() if metric in scores]):
            ids = everyone if len(ids) == len(everyone) else ids
            samples[metric] = averaged([_sample(run, ids, metric, scale) for run in runs])
    return samples
