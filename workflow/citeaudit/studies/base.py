"""What a study is. Its folder has a `STUDY`, and modules `jobs` and `analysis` that load only when they are used."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from citeaudit.generation.grid import Grid
from citeaudit.settings import Settings, StudySettings
from citeaudit.stats.samples import Scale
from citeaudit.store.cells import Cell, Kind

if TYPE_CHECKING:
    from citeaudit.analysis.findings import Findings
    from citeaudit.analysis.groups import Group
    from citeaudit.analysis.scored import Scored
    from citeaudit.analysis.workers import Runner
    from citeaudit.generation.job import Job


class Work(NamedTuple):
    """What a job does for one question, roughly: tokens through each model, and seconds in masks of 150,000 tokens."""

    tokens: Mapping[str, float]
    mask_seconds: float = 0.0


class Jobs(Protocol):
    def check(self, settings: Settings, cells: list[Cell]) -> None:
        """Before any job, reads the data of missing cells that share a kind and a data set."""

    def run(self, job: "Job") -> None: ...


class Analysis(Protocol):
    def score(self, cell: Cell, verdicts: list[Cell], settings: Settings) -> "Scored": ...

    def analyse(self, scored: list["Scored"], settings: Settings, run: "Runner") -> "Findings": ...

    def cases(self, group: "Group", cells: list[Cell], scored: list["Scored"], settings: Settings) -> Iterator[Any]:
        """For the page, the questions of one data set and model, from its cells."""


@dataclass(frozen=True)
class Study:
    """`name` is its section of `params.yaml` and its target. `systems` matches the names that a family may compare,
    and `columns` tell one of them from another in `NAME_cells.csv`. `terms` give a reader the plain name and the
    meaning of its systems, metrics and controls. `tallies` are the notes that add up over a cell's questions.
    """

    name: str
    title: str
    package: str
    settings: type[StudySettings]
    kinds: tuple[Kind, ...]
    cells: Callable[[Grid], Iterable[Cell]]
    metrics: Mapping[str, Scale]
    systems: str
    systems_in_words: str
    columns: tuple[str, ...] = ("method",)
    paper: str | None = None
    terms: Mapping[str, tuple[str, str]] = field(default_factory=dict)
    work: Callable[[list[Cell]], Work] = lambda cells: Work({})
    tallies: tuple[str, ...] = ()

    @property
    def jobs(self) -> Jobs:
        return import_module(f"{self.package}.jobs")

    @property
    def analysis(self) -> Analysis:
        return import_module(f"{self.package}.analysis")
