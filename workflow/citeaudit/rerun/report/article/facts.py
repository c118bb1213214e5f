"""What the findings' template may quote. Each statement of a verdict is checked against its table."""

import csv
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import Row
from citeaudit.files import read_text
from citeaudit.rerun.compare.groups import System
from citeaudit.rerun.compare.scored import Scored
from citeaudit.stats.intervals import clopper_pearson
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import RATE, Sample, Scores, collect


class NoLongerHolds(Exception):
    """The tables do not say what a sentence does."""


def holds(condition: object, what: str) -> str:
    if not condition:
        raise NoLongerHolds(f"it is no longer so that {what}")
    return ""


def percent(row: Row, digits: int = 1) -> str:
    return number(float(row["value"]), digits, 100)


def with_interval(row: Row, key: str = "value", digits: int = 1, factor: float = 100, sign: bool = False) -> str:
    return interval(float(row[key]), float(row["low"]), float(row["high"]), digits, factor, sign)


def lead(behind: Sample, ahead: Sample) -> str:
    """A paired difference that is in no family of comparisons, and so has no verdict. On `ahead`'s questions."""
    return with_interval(asdict(paired_difference(behind.only(ahead.ids), ahead)), "difference", sign=True)


def passes_by_one(position: Row) -> bool:
    """Whether a row of guided_positions.csv is above chance, and would not be with one right reply fewer."""
    replies, chance = int(position["n"]), float(position["chance"])
    right = round(float(position["value"]) * replies)
    low_with_one_fewer, _ = clopper_pearson(right - 1, replies)
    return low_with_one_fewer <= chance < float(position["low"])


def share_by_question(labels: list[Row], column: str) -> Sample:
    by_question: dict[str, list[int]] = {}
    for row in labels:
        by_question.setdefault(row["question"], []).append(int(row[column]))
    shares: dict[str, Scores] = {name: {column: float(np.mean(own))} for name, own in sorted(by_question.items())}
    return collect([shares], {column: RATE})[column]


class Facts:
    """`folder` has the tables, and `labels/` beside them."""

    def __init__(self, folder: Path, scored: list[Scored]) -> None:
        self.scored = scored
        self._read = cache(lambda name: list(csv.DictReader(read_text(folder / f"{name}.csv").splitlines())))

    def rows(self, table: str, **wanted: object) -> list[Row]:
        every = self._read(table if "/" in table else f"tables/{table}")
        return [row for row in every if all(row[key] == str(value) for key, value in wanted.items())]

    def row(self, table: str, **wanted: object) -> Row:
        found = self.rows(table, **wanted)
        holds(len(found) == 1, f"{table} has one row with {wanted}")
        return found[0]

    def run(self, dataset: str, model: str) -> "RunFacts":
        return RunFacts(self, dataset, model)


@dataclass(frozen=True)
class RunFacts:
    """A system is named as in the tables, such as `lmfe@2` or `think-cite`."""

    facts: Facts
    dataset: str
    model: str

    def rows(self, table: str, **wanted: object) -> list[Row]:
        return self.facts.rows(table, dataset=self.dataset, model=self.model, **wanted)

    def row(self, table: str, **wanted: object) -> Row:
        return self.facts.row(table, dataset=self.dataset, model=self.model, **wanted)

    def cell(self, name: str, metric: str) -> Row:
        if (system := System.parse(name)).turns is None:
            return self.row("search_cells", method=name, metric=metric)
        return self.row("guided_cells", backend=system.arm, turns=system.turns, metric=metric)

    def value(self, name: str, metric: str) -> float:
        return float(self.cell(name, metric)["value"])

    def rate(self, name: str, metric: str, digits: int = 1) -> str:
        return percent(self.cell(name, metric), digits)

    def estimate(self, name: str, metric: str) -> str:
        return with_interval(self.cell(name, metric))

    def gap(self, metric: str, a: str, b: str, verdict: str, factor: float = 100) -> str:
        """b less a, which every family that compares them must have given this verdict."""
        self.every(verdict, metric=metric, a=a, b=b)
        return with_interval(self.rows("comparisons", metric=metric, a=a, b=b)[0], "difference", 1, factor, True)

    def every(self, verdict: str, table: str = "comparisons", **wanted: object) -> str:
        found = {row["verdict"] for row in self.rows(table, **wanted)}
        return holds(
            found == {verdict}, f"on {self.dataset} the verdict of {wanted} is {verdict}; it is {sorted(found)}"
        )

    def _scored(self, name: str) -> Scored:
        system = System.parse(name)
        for cell in self.facts.scored:
            labels = cell.labels
            named = System(labels.backend or labels.method, labels.turns)
            if (labels.dataset, labels.model, named, labels.seed) == (self.dataset, self.model, system, None):
                return cell
        raise NoLongerHolds(f"{name} has no scores on {self.dataset}")

    def sample(self, name: str, metric: str, view: str = "") -> Sample:
        cell = self._scored(name)
        return cell.views[view or ("tag" if cell.labels.backend else "final")][metric]

    def scores(self, name: str, metric: str) -> NDArray[np.float64]:
        return self.sample(name, metric).numerators

    def lists_several(self, name: str) -> NDArray[np.bool_]:
        """Of an arm of study 1: whether each reply cites more than one ID."""
        return self.scores(name, "cited_gold") + self.scores(name, "false_positives_per_sample") > 1
