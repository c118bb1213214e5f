"""What the analysis starts from. It is the same from there on, whether that is a run's cells or stored scores."""

from abc import ABC, abstractmethod
from collections import defaultdict
from functools import partial
from pathlib import Path

from citeaudit.exhibits.sections import Section
from citeaudit.rerun.cells.cell import CACHE, Cell
from citeaudit.rerun.cells.grid import VERDICTS
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.cells.tasks import gpu_count
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.plan.servers import require_unmixed
from citeaudit.rerun.report.projection import project
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.stages.expected import expected_files, machine_check
from citeaudit.rerun.stages.fingerprints import fingerprint, of_own_code, of_published_tables
from citeaudit.rerun.stages.origins import command_of, provenance_of
from citeaudit.rerun.studies import STUDIES


def score_cells(cells: list[Cell], settings: Settings, run: Runner) -> list[Scored]:
    """A judge's verdicts go into the scores of the cell that they are of."""
    require_unmixed(cells)
    verdicts = defaultdict(list)
    for cell in (cell for cell in cells if cell.of_kind == VERDICTS):
        verdicts[cell.parents[0].name].append(cell)
    own = [cell for cell in cells if cell.of_kind != VERDICTS]
    return run([partial(STUDIES[cell.study].analysis().score, cell, verdicts[cell.name], settings) for cell in own])


class ScoreSource(ABC):
    """`folder` takes the tables, figures and page. `command` makes them."""

    name: str
    folder: Path
    command: str
    is_reference = False
    leaves_findings_behind = False
    fingerprint: str

    @property
    def work(self) -> Path:
        """Where the stages leave their results for each other."""
        return CACHE / "analysis" / self.name / self.fingerprint

    @property
    @abstractmethod
    def settings(self) -> Settings: ...

    @property
    def cells(self) -> list[Cell]:
        """Those whose questions the page may show."""
        return []

    @abstractmethod
    def scores(self, run: Runner) -> list[Scored]: ...

    @abstractmethod
    def provenance(self) -> Section: ...

    def projection(self, scored: list[Scored], studies: dict[str, Findings]) -> list[Section]:
        return []

    def machine_check(self) -> Section | None:
        return None


class FinishedCells(ScoreSource):
    """Those of each study that has them all. Only a page quotes the published tables, so only it depends on them."""

    def __init__(self, plan: Plan, has_page: bool = True) -> None:
        self._plan, self.name, self.folder, self.command = plan, plan.folder.name, plan.folder, command_of(plan)
        made_from = [plan.full.model_dump_json(exclude={"resources"}), [cell.name for cell in plan.cells]]
        made_from += of_own_code(plan.settings)
        self.fingerprint = fingerprint(made_from, expected_files(plan.settings))
        self.fingerprint += of_published_tables() if has_page else ""

    @property
    def settings(self) -> Settings:
        return self._plan.settings

    @property
    def cells(self) -> list[Cell]:
        return self._plan.finished

    @property
    def missing(self) -> list[Cell]:
        return self._plan.missing

    def scores(self, run: Runner) -> list[Scored]:
        return score_cells(self.cells, self.settings, run)

    def provenance(self) -> Section:
        return provenance_of(self._plan, self.cells)

    def machine_check(self) -> Section | None:
        return machine_check(self.settings, self.cells) if self.settings.expected else None

    def projection(self, scored: list[Scored], studies: dict[str, Findings]) -> list[Section]:
        """From a pilot to the full run."""
        plan, work = self._plan, []
        for task in plan.tasks if plan.limit else ():
            for cell in (c for c in task.cells if c.study in studies and c.labels.model and not c.labels.timed):
                seconds = read_header(cell.path).details.get("job_seconds_a_question")
                run = (cell.study, cell.labels.dataset, cell.labels.model)
                work.append((run, seconds, gpu_count(task.cells, self.settings)))
        compared = [row for study in studies.values() for run in study.runs for row in run.compared]
        return [project(scored, work, compared, plan.full)] if plan.limit else []
