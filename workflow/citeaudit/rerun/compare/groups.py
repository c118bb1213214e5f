"""The systems that ran on one data set with one model."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from citeaudit.exhibits.tables import Row
from citeaudit.files import digest
from citeaudit.rerun.cells.cell import readable
from citeaudit.stats.controls import Control, failing
from citeaudit.stats.samples import Sample, Scale

Samples = dict[str, Sample]
# A failed reply cites nothing, and so has no false positive. With more of them than this, no verdict is given.
FAILED_AT_MOST = 0.05
FAILURE_METRICS = ("error", "failed")


@dataclass(frozen=True)
class System:
    """An arm or a method, with its number of example turns if it has any. It is printed as `lmfe@2`."""

    arm: str
    turns: int | None = None

    def __str__(self) -> str:
        return self.arm if self.turns is None else f"{self.arm}@{self.turns}"

    @classmethod
    def parse(cls, text: str) -> "System":
        arm, _, turns = text.partition("@")
        return cls(arm, int(turns) if turns else None)


@dataclass(frozen=True)
class Contrast:
    """b against a. Each side is the sum of some systems, times `weight`."""

    a: str
    b: str
    firsts: tuple[System, ...]
    seconds: tuple[System, ...]
    weight: float = 1.0

    @classmethod
    def of(cls, a: System, b: System) -> "Contrast":
        return cls(str(a), str(b), (a,), (b,))

    def samples(self, systems: dict[System, Samples], metric: str) -> tuple[Sample, Sample]:
        def added(names: tuple[System, ...]) -> Sample:
            samples = [systems[name][metric] for name in names]
            if len(samples) == 1:
                return samples[0]
            total = self.weight * np.sum([sample.numerators for sample in samples], axis=0)
            return replace(samples[0], numerators=total, scale=Scale(high=self.weight * len(samples)))

        return added(self.firsts), added(self.seconds)


@dataclass(frozen=True)
class Group:
    """`controls` are those of its systems. `check` gives those of one comparison, on one metric.

    With `seeds`, it repeats a greedy group with sampling.
    """

    study: str
    dataset: str
    model: str
    systems: dict[System, Samples]
    decoding: str = "greedy"
    controls: list[Control] = field(default_factory=list)
    check: Callable[["Contrast", str], list[Control]] | None = None
    seeds: int = 0

    @property
    def key(self) -> Row:
        return {"dataset": self.dataset, "model": self.model, "decoding": self.decoding}

    @property
    def questions(self) -> int:
        return max(len(sample.ids) for samples in self.systems.values() for sample in samples.values())

    def scale(self, metric: str) -> Scale:
        return next(samples[metric].scale for samples in self.systems.values() if metric in samples)

    def controls_of(self, *systems: System) -> list[Control]:
        return [control for control in self.controls if {control.arm, *control.applies_to} & set(map(str, systems))]

    def failed(self, contrast: "Contrast", metric: str) -> list[Control]:
        """The controls that a comparison rests on, and that failed."""
        own = self.controls_of(*contrast.firsts, *contrast.seconds)
        return failing([*own, *(self.check(contrast, metric) if self.check else [])], metric)

    def share_failed(self, system: System) -> float:
        return sum(sample.value for metric, sample in self.systems[system].items() if metric in FAILURE_METRICS)

    @property
    def title(self) -> str:
        sampled = ", sampled" if self.seeds else ""
        return f"{Path(self.model).name} on {self.dataset}{sampled} (n = {self.questions:,})"


def file_safe(key: Row) -> str:
    """A run's name in files and anchors, from its data set, model and decoding."""
    names = [key[part] for part in ("dataset", "model", "decoding")]
    return f"{readable(names[:2], 40)}_{digest(names)[:6]}"
