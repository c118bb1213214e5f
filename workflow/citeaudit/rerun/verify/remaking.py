"""Making some questions of a stored part again, with its own settings and pins, in a folder that is thrown away."""

import gc
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from citeaudit.engines.near_ties import NearTies
from citeaudit.errors import InputError
from citeaudit.files import PARAMS
from citeaudit.rerun.cells.cell import Cell, Labels, Pins
from citeaudit.rerun.cells.grid import VERDICTS
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.cells.tasks import Task, tasks_for
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import runner
from citeaudit.rerun.plan import pins as pinning
from citeaudit.rerun.plan.job_estimates import Budget
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.plan.preflight import preflight
from citeaudit.rerun.stages.generate import run_task
from citeaudit.rerun.stages.origins import without_folders
from citeaudit.rerun.stages.reference_parts import RunPart
from citeaudit.rerun.stages.sources import score_cells

CellKey = tuple[str, Labels]
# A few questions need little room for keys and values.
_MEM_MB = 6000
_OF_THIS_MACHINE = ("libraries", "generation")


def key_of(cell: Cell | Scored) -> CellKey:
    return cell.kind, cell.labels


class Remaker:
    """`other_versions` are the libraries here that are not those that the part was made with."""

    def __init__(self, part: RunPart) -> None:
        stored: Pins = {}
        for row in (row for table in part.provenance if table.name == "pins" for row in table.rows):
            stored.setdefault(row["what"], {})[row["name"]] = row["pin"]
        resources = part.settings.resources
        here = {"threads": os.cpu_count() or 1, "mem_mb": min(resources.mem_mb, _MEM_MB)}
        studies = {name: study.model_copy(update={"shards": 1}) for name, study in part.settings.studies.items()}
        settings = part.settings.model_copy(update=studies | {"resources": resources.model_copy(update=here)})
        plan = Plan(Path(PARAMS), settings, stored)
        files = pinning.on_disk(settings, plan.cells)
        for (what, name), pin in files.items():
            if stored.get(what, {}).get(without_folders(name), pin) != pin:
                raise InputError(f"{name} is not the one that the part {settings.preset} was made from")
        pinned = {key: pin for key, pin in pinning.entries_of(plan.cells).items() if key[0] in _OF_THIS_MACHINE}
        installed = pinning.current(pinned)
        self.other_versions = [f"{k[1]} {installed[k]}, not {pin}" for k, pin in pinned.items() if installed[k] != pin]
        self._plan = plan.with_pins(files | installed)

    def _tasks(self, plan: Plan, keys: Iterable[CellKey], questions: Iterable[str]) -> list[Task]:
        """Those of the verdicts come last."""
        wanted, only = set(keys), frozenset(questions)
        own = [cell for cell in plan.cells if key_of(cell) in wanted]
        judged = [cell for cell in plan.cells if cell.of_kind == VERDICTS and key_of(cell.parents[0]) in wanted]
        return [replace(task, only=only) for task in tasks_for([*own, *judged], plan.settings)]

    def seconds(self, keys: Iterable[CellKey], questions: Iterable[str]) -> float:
        with TemporaryDirectory() as store:
            plan = replace(self._plan, store=Path(store))
            return sum(Budget(task, plan.settings).seconds or 0 for task in self._tasks(plan, keys, questions))

    def fetch(self, study: str) -> None:
        with TemporaryDirectory() as store:
            preflight(replace(self._plan, store=Path(store)), study, local=True)

    def scores(
        self, keys: Iterable[CellKey], questions: Iterable[str], ties: NearTies | None = None
    ) -> dict[CellKey, Scored]:
        """The note `asked` has every question that the cell's settings ask."""
        with TemporaryDirectory() as store, runner(1) as run:
            plan = replace(self._plan, store=Path(store))
            tasks = self._tasks(plan, keys, questions)
            for task in tasks:
                run_task(plan, task, plan.settings.resources.threads, None if task.cells[0].parents else ties)
                for cell in task.cells:
                    Parts(cell.path).gather()
                # So that no two tasks' models are in memory at once.
                gc.collect()
            cells = [cell for task in tasks for cell in task.cells]
            asked = {key_of(cell): read_header(cell.path).details["asked"] for cell in cells}
            scores = score_cells(cells, plan.settings, run)
            return {key_of(one): replace(one, notes=one.notes | {"asked": asked[key_of(one)]}) for one in scores}
