"""A plan as Snakemake's rules see it. Nothing here writes.

A job makes parts of many cells, and a rule cannot name a varying number of outputs. So the job leaves a receipt, and
a quick local job stores each cell once it has the receipts of its shards. A missing cell asks for receipts of this
run. A stored one names those of the run `stored`, which only `--force` ever makes.
"""

import itertools
import shutil
import uuid
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from citeaudit.rerun.cells.cell import CACHE, Kind
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.cells.tasks import Task, gpu_count
from citeaudit.rerun.plan import slurm
from citeaudit.rerun.plan.budget import Budget, budgets_by_rule, expectation, machine_mb
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.stages.machine import runs_here
from citeaudit.rerun.studies import STUDIES
from citeaudit.scoring.judges import model_of
from citeaudit.text import count

RECEIPTS = CACHE / "receipts"
_STORED = "stored"


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self._plan, self._gpu_type, self._run = plan, slurm.gpu_type(), uuid.uuid4().hex[:8]
        self._cells, self._tasks = {cell.name: cell for cell in plan.cells}, defaultdict(list)
        self._missing = {cell.name for cell in plan.missing}
        self._budgets: dict[str, Budget] = {}
        for task in plan.tasks:
            for cell in task.cells:
                self._tasks[cell.name].append(task)

    def kinds(self, derived: bool) -> list[Kind]:
        return list(dict.fromkeys(k for study in STUDIES.values() for k in study.kinds if k.derived == derived))

    def cells(self, *studies: str) -> list[str]:
        return [str(cell.path) for cell in self._plan.cells if cell.study in studies]

    def receipts(self, wildcards: Any) -> list[str]:
        cell = self._cells[wildcards.cell]
        run, tasks = self._run if cell.name in self._missing else _STORED, self._tasks[cell.name]
        if run == _STORED and any(other.name in self._missing for other in tasks[0].cells):
            # Its task is already asked for by a missing cell, and under two names would run twice.
            return []
        if run != _STORED and not any(parent.is_missing for parent in cell.parents):
            parts = Parts(cell.path)
            tasks = [task for task in tasks if not parts.is_closed(task.shard, task.shards)]
        return [str(RECEIPTS / run / task.rule / task.name) for task in tasks]

    def inputs(self, wildcards: Any) -> list[str]:
        cells = self._plan.task(wildcards.task).cells
        parents = (str(parent.path) for cell in cells for parent in cell.parents)
        return [str(RECEIPTS / wildcards.run / "fetch" / cells[0].study), *parents]

    def _budget(self, task: str) -> Budget:
        if task not in self._budgets:
            self._budgets[task] = Budget(self._plan.task(task), self._plan.settings)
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

    def stamp(self, stage: str) -> Path:
        """Lists what the stage wrote. Once one of those files is gone, a new stamp is asked for."""
        prefix = f"{self._plan.fingerprint}.{stage}."
        present = {str(path.relative_to(self._plan.folder)) for path in self._plan.folder.rglob("*")}
        for stamp in sorted((folder := self._plan.folder / ".stamps").glob(f"{prefix}*")):
            names = stamp.read_text(encoding="utf-8", errors="replace").splitlines()
            if names and present.issuperset(names):
                return stamp
        # A cluster's job reads the workflow anew, and must come to the same name.
        return next(path for number in itertools.count() if not (path := folder / f"{prefix}{number}").exists())

    def tidy(self) -> None:
        for run in (self._run, _STORED):
            shutil.rmtree(RECEIPTS / run, ignore_errors=True)

    def summary(self) -> str:
        """What is still to run, a line for each group of shards, and what it is expected to take."""
        plan = self._plan
        lines = Counter(self._line(task) for task in plan.tasks if task.missing)
        head = f"{plan.settings.preset}: {len(plan.missing):,} of {count(len(plan.cells), 'cell')} are missing"
        jobs = [f"  {count(number, 'job')}, {line}" for line, number in lines.items()]
        return "\n".join([head, *jobs, *expectation(budgets_by_rule(plan.tasks, plan.settings), runs_here())])

    def _line(self, task: Task) -> str:
        cells, settings, labels = task.missing, self._plan.settings, task.cells[0].labels
        models = dict.fromkeys(
            [model_of(labels.judge) or labels.model, *(name for c in cells for name in c.pins["models"])]
        )
        named = ", ".join(f"{name} ({settings.serving_of(name).engine})" for name in models)
        systems = dict.fromkeys(cell.labels.backend or cell.labels.method for cell in cells)
        parts = [f"{cells[0].kind}{', timed,' if labels.timed else ''} on {labels.dataset}", named, ", ".join(systems)]
        return f"{count(gpu_count(cells, settings), 'GPU')} each: {': '.join(filter(None, parts))}"
