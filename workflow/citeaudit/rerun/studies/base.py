"""What a study is. Its folder has a `STUDY`, and may have `prompts.yaml`, `comparisons.yaml` and `terms.yaml`."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from citeaudit.files import read_yaml
from citeaudit.rerun.cells.cell import Cell, Kind
from citeaudit.rerun.cells.grid import Grid
from citeaudit.rerun.settings import Settings, StudySettings
from citeaudit.stats.samples import Scale

if TYPE_CHECKING:
    from citeaudit.rerun.cells.job import Job
    from citeaudit.rerun.compare.findings import Findings
    from citeaudit.rerun.compare.groups import Group
    from citeaudit.rerun.compare.scored import Scored
    from citeaudit.rerun.compare.workers import Runner


class Work(NamedTuple):
    """What a job does for one question, roughly: tokens through each model, and each backend's seconds in masks."""

    tokens: Mapping[str, float]
    mask_seconds: Mapping[str, float] = {}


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
    and `columns` tell one of them from another in `NAME_cells.csv`.
    `tallies` are the notes that add up over a cell's questions. `replies` are the records of each kind of cell that
    a model writes, which have a `text` and a `digest`. `from_logits` says if rounding can move a view's metric.
    """

    name: str
    title: str
    folder: Path
    settings: type[StudySettings]
    kinds: tuple[Kind, ...]
    cells: Callable[[Grid], Iterable[Cell]]
    # Functions, so that planning a run imports neither module.
    jobs: Callable[[], Jobs]
    analysis: Callable[[], Analysis]
    metrics: Mapping[str, Scale]
    systems: str
    systems_in_words: str
    columns: tuple[str, ...] = ("method",)
    paper: str | None = None
    work: Callable[[list[Cell]], Work] = lambda cells: Work({})
    tallies: tuple[str, ...] = ()
    replies: Mapping[Kind, type[Any]] = field(default_factory=dict)
    from_logits: Callable[[str, str], bool] = lambda view, metric: False

    def read(self, name: str) -> dict[str, Any]:
        return read_yaml(path) if (path := self.folder / f"{name}.yaml").exists() else {}

    @property
    def costs_table(self) -> str:
        return f"{self.name}_costs"
