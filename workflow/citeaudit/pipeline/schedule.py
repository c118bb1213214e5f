"""A plan as Snakemake's rules see it.

A job can make parts of many cells, and a rule cannot name a varying number of outputs. So a job's output is a
receipt, good for one run only, and a cheap local job gathers each cell once it has the receipts of its shards.
"""

import re
import shutil
import uuid
from collections import Counter
from typing import Any

from citeaudit.pipeline import slurm
from citeaudit.pipeline.plan import Plan
from citeaudit.pipeline.tasks import Task, gpu_count
from citeaudit.records.parts import Parts
from citeaudit.records.plan import CACHE, CELLS
from citeaudit.text import count

RECEIPTS = CACHE / "receipts"


class Schedule:
    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._gpu_type = slurm.gpu_type()
        self._run = uuid.uuid4().hex[:8]
        self._missing = {cell.path.relative_to(CELLS).as_posix(): cell for cell in plan.missing}

    def missing_pattern(self) -> str:
        """Matches only missing cells, so that no timestamp or edited rule can run a stored one again."""
        return "|".join(map(re.escape, self._missing)) or r"[^\s\S]"

    def receipts_for(self, wildcards: Any) -> list[str]:
        cell = self._missing[wildcards.cell]
        parts, stale = Parts(cell.path), any(parent.is_missing for parent in cell.parents)
        return [
            str(RECEIPTS / self._run / cell.kind / task.name)
            for task in self._plan.tasks
            if any(member is cell for member in task.cells) and (stale or not parts.is_closed(task.shard, task.shards))
        ]

    def inputs_of(self, wildcards: Any) -> list[str]:
        parents = [parent for cell in self._plan.task(wildcards.task).missing for parent in cell.parents]
        return [str(RECEIPTS / wildcards.run / "preflight"), *(str(parent.path) for parent in parents)]

    def gpus_of(self, wildcards: Any) -> int:
        return gpu_count(self._plan.task(wildcards.task).missing, self._plan.settings)

    def gpu_type_of(self, wildcards: Any) -> str | None:
        """Slurm refuses a type on a job that asks for no GPU."""
        return self._gpu_type if self.gpus_of(wildcards) else None

    def tidy(self) -> None:
        shutil.rmtree(RECEIPTS / self._run, ignore_errors=True)

    def summary(self) -> str:
        """What is still to run, a line for each group of shards."""
        plan = self._plan
        lines = Counter(self._line(task) for task in plan.tasks if task.missing)
        head = f"{plan.settings.preset}: {len(plan.missing):,} of {count(len(plan.cells), 'cell')} are missing"
        return "\n".join([head, *(f"  {count(jobs, 'job')}, {line}" for line, jobs in lines.items()), ""])

    def _line(self, task: Task) -> str:
        cells, settings = task.missing, self._plan.settings
        models = dict.fromkeys(name for cell in cells for name in [cell.labels.get("model"), *cell.pins["models"]])
        if task.kind == "verdicts":
            models = {cells[0].labels["judge"]: None}
        named = ", ".join(f"{name} ({settings.serving_of(name).engine})" for name in models if name)
        systems = dict.fromkeys(cell.labels.get("backend") or cell.labels.get("method") for cell in cells)
        what = f"{task.kind}{', timed,' if cells[0].is_timed else ''} on {cells[0].labels['dataset']}"
        parts = [what, named, ", ".join(filter(None, systems))]
        return f"{count(gpu_count(cells, settings), 'GPU')} each: {': '.join(filter(None, parts))}"
