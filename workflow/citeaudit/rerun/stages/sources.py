"""What the analysis starts from. It is the same from there on, whether that is a run's cells or stored scores."""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Protocol

from citeaudit.exhibits.sections import Section
from citeaudit.rerun.cells.cell import Cell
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
from citeaudit.rerun.stages.origins import command_of, provenance_of
from citeaudit.rerun.studies import STUDIES


class ScoreSource(Protocol):
    """`cells` are those whose questions the page may show, and `work` is where stages leave their results."""

    name: str
    settings: Settings
    folder: Path
    command: str
    cells: list[Cell]
    work: Path | None

    def scores(self, run: Runner) -> list[Scored]: ...

    def provenance(self) -> Section: ...

    def projection(self, scored: list[Scored], studies: dict[str, Findings]) -> list[Section]: ...


class FinishedCells:
    """Those of each study that has them all."""

    def __init__(self, plan: Plan, work: Path | None = None) -> None:
        self._plan, self.name, self.folder, self.work = plan, plan.folder.name, plan.folder, work
        self.settings, self.command, self.cells = plan.settings, command_of(plan), plan.finished

    def scores(self, run: Runner) -> list[Scored]:
        require_unmixed(self.cells)
        verdicts = defaultdict(list)
        for cell in (cell for cell in self.cells if cell.of_kind == VERDICTS):
            verdicts[cell.parents[0].name].append(cell)
        own = [cell for cell in self.cells if cell.of_kind != VERDICTS]
        return run([partial(STUDIES[c.study].analysis().score, c, verdicts[c.name], self.settings) for c in own])

    def provenance(self) -> Section:
        return provenance_of(self._plan, self.cells)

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
