"""A plan as Snakemake's rules see it. Nothing here writes.

A job makes parts of many cells, and a rule cannot name a varying number of outputs. So the job leaves a receipt, and
a quick local job stores each cell once it has the receipts of its shards. A missing cell asks for receipts of this
run. A stored one names those of the run `stored`, which only `--force` ever makes.
"""

import shutil
import sys
import uuid
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import cached_property
from typing import Any

from citeaudit.rerun.cells.cell import CACHE, Cell, Kind
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.cells.tasks import Task, gpu_count
from citeaudit.rerun.plan import slurm
from citeaudit.rerun.plan.job_estimates import Budget, expectation, machine_mb
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.stages.console import is_plain
from citeaudit.rerun.stages.machine import runs_here
from citeaudit.rerun.studies import STUDIES
from citeaudit.scoring.judges import model_of
from citeaudit.text import count

RECEIPTS = CACHE / "receipts"
_STORED = "stored"


def kinds(derived: bool) -> list[Kind]:
    return list(dict.fromkeys(k for study in STUDIES.values() for k in study.kinds if k.derived == derived))


class Schedule:
    """`plans` is called only once a cell or a task is asked about. A cell of several plans is made by the first.

    `targets` gives those of the command line, which Snakemake knows only once it has read the rules.
    """

    def __init__(self, plans: Callable[[], list[Plan]], targets: Callable[[], Collection[str]]) -> None:
        self._targets = targets
        self._plans, self._gpu_type, self._run = plans, slurm.gpu_type(), uuid.uuid4().hex[:8]
        self._budgets: dict[str, Budget] = {}
        self._announced = False

    @cached_property
    def _by_task(self) -> dict[str, tuple[Plan, Task]]:
        return {task.name: (plan, task) for plan in reversed(self._plans()) for task in plan.tasks}

    @cached_property
    def _by_cell(self) -> dict[str, tuple[Plan, Cell, list[Task]]]:
        found: dict[str, tuple[Plan, Cell, list[Task]]] = {}
        for plan in self._plans():
            for task in plan.tasks:
                for cell in task.cells:
                    owner, _, tasks = found.setdefault(cell.name, (plan, cell, []))
                    if owner is plan:
                        tasks.append(task)
        return found

    @cached_property
    def _missing(self) -> set[str]:
        return {cell.name for plan in self._plans() for cell in plan.missing}

    def _plans_asked_for(self) -> list[Plan]:
        """Where the targets name studies, the other studies' cells are not made."""
        studies = tuple(name for name in STUDIES if name in self._targets())
        if studies and set(self._targets()) <= {"audit", *studies}:
            return [replace(plan, only_studies=studies) for plan in self._plans()]
        return self._plans()

    def receipt(self, name: str) -> str:
        return str(RECEIPTS / self._run / name)

    def receipts(self, wildcards: Any) -> list[str]:
        _, cell, tasks = self._by_cell[wildcards.cell]
        run = self._run if cell.name in self._missing else _STORED
        if run == _STORED and any(other.name in self._missing for other in tasks[0].cells):
            # Its task is already asked for by a missing cell, and under two names would run twice.
            return []
        if run != _STORED and not self._announced:
            self._announced = True
            print(summary(self._plans_asked_for()), file=sys.stderr)
        if run != _STORED and not any(parent.is_missing for parent in cell.parents):
            parts = Parts(cell.path)
            tasks = [task for task in tasks if not parts.is_closed(task.shard, task.shards)]
        return [str(RECEIPTS / run / task.rule / task.name) for task in tasks]

    def preset(self, wildcards: Any) -> str:
        return self._by_task[wildcards.task][0].settings.preset

    def inputs(self, wildcards: Any) -> list[str]:
        cells = self._by_task[wildcards.task][1].cells
        parents = (str(parent.path) for cell in cells for parent in cell.parents)
        return [str(RECEIPTS / wildcards.run / "fetch" / self.preset(wildcards) / cells[0].study), *parents]

    def _budget(self, task: str) -> Budget:
        if task not in self._budgets:
            plan, own = self._by_task[task]
            self._budgets[task] = Budget(own, plan.settings)
        return self._budgets[task]

    def gpus(self, wildcards: Any) -> int:
        return self._budget(wildcards.task).gpus

    def threads(self, wildcards: Any) -> int:
        return self._budget(wildcards.task).threads

    def mem_mb(self, wildcards: Any) -> int:
        """The preflight refuses a job that cannot fit here; one that only asks for more runs alone."""
        asked = self._budget(wildcards.task).mem_mb
        return min(asked, machine_mb()) if runs_here() else asked

    def gpu_type(self, wildcards: Any) -> str | None:
        """Slurm refuses a type on a job that asks for no GPU."""
        return self._gpu_type if self.gpus(wildcards) else None

    def tidy(self) -> None:
        for run in (self._run, _STORED):
            shutil.rmtree(RECEIPTS / run, ignore_errors=True)


def summary(plans: list[Plan]) -> str:
    """What is still to run, and what all of it is expected to take."""
    unfinished = [plan for plan in plans if plan.missing]
    lacking = [line for plan in unfinished for line in _lacking(plan)]
    return "\n".join([*lacking, *expectation(unfinished, runs_here())])


def _lacking(plan: Plan) -> list[str]:
    """A dry run has a line for each group of shards."""
    lines = Counter(_line(task, plan.settings) for task in plan.tasks if task.missing)
    verb = "is" if len(plan.missing) == 1 else "are"
    head = f"{plan.settings.preset}: {len(plan.missing):,} of {count(len(plan.cells), 'cell')} {verb} missing"
    jobs = [f"  {count(number, 'job')}, {line}" for line, number in lines.items() if not is_plain()]
    return [head, *jobs]


def _line(task: Task, settings: Settings) -> str:
    cells, labels = task.missing, task.cells[0].labels
    models = dict.fromkeys(
        [model_of(labels.judge) or labels.model, *(name for c in cells for name in c.pins["models"])]
    )
    named = ", ".join(f"{name} ({settings.serving_of(name).engine})" for name in models)
    systems = dict.fromkeys(cell.labels.backend or cell.labels.method for cell in cells)
    parts = [f"{cells[0].kind}{', timed,' if labels.timed else ''} on {labels.dataset}", named, ", ".join(systems)]
    return f"{count(gpu_count(cells, settings), 'GPU')} each: {': '.join(filter(None, parts))}"
