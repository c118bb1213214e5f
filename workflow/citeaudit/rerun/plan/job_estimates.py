"""The memory, threads and time that a job is expected to take. docs/performance.md has the method."""

import math
import os
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from time import perf_counter

import numpy as np
import psutil

from citeaudit.engines.backends import BACKENDS
from citeaudit.errors import InputError
from citeaudit.files import MEGABYTE, gigabytes
from citeaudit.rerun.cells.tasks import Task, gpu_count, gpus_of
from citeaudit.rerun.plan.model_sizes import size_of
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES
from citeaudit.scoring.judges import OVERLAP
from citeaudit.text import count, listed

_BYTES = {"float32": 4, "bfloat16": 2, "float16": 2}
# Python, torch, the backends and one pass's activations.
_BASE_MB = 1100
# With room for fewer tokens than this, a pass has too few rows to be worth reading the weights for.
_FEWEST_TOKENS = 4096
_ROOM_SHARE, _ROOM_OVERRUN = 0.25, 1.25
# A larger model takes more cores, so that fewer copies of it are loaded.
_PARAMETERS_A_THREAD = 1e9
_TIMES_THE_FLOOR, _START_SECONDS = 2.0, 15
_GPU_OPERATIONS_A_SECOND, _GPU_START_SECONDS = 150e12, 180
METHOD = (
    "Method: 2 operations a parameter for each token that a job is expected to read or write, at half of a core's "
    "measured speed or at an assumed 150 TFLOP/s a GPU; and a slow backend's measured time to mask a token."
)


def machine_mb() -> int:
    limits = [psutil.virtual_memory().total]
    with suppress(OSError, ValueError):
        limits.append(int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(limits) // MEGABYTE


@cache
def _operations_a_core() -> float:
    from threadpoolctl import threadpool_limits

    matrix, seconds = np.ones((768, 768), dtype=np.float32), []
    with threadpool_limits(1):
        for _ in range(4):
            started = perf_counter()
            matrix @ matrix
            seconds.append(perf_counter() - started)
    return 2 * len(matrix) ** 3 / min(seconds)


class Budget:
    """Of the task's missing cells. `least_mb` is what it cannot run without, and `mem_mb` what it asks for."""

    def __init__(self, task: Task, settings: Settings) -> None:
        self._task, self._settings, self._cells, resources = task, settings, task.missing, settings.resources
        pins = {name: pin for cell in self._cells for name, pin in cell.pins["models"].items()}
        placed, width = gpus_of(self._cells, settings), _BYTES[settings.dtype] / MEGABYTE
        self.sizes = {name: size_of(name, pins[name]) for name in placed}
        self.gpus = gpu_count(self._cells, settings)
        here = [size for name, size in self.sizes.items() if size and not placed[name]]
        parameters = sum(size.parameters for size in here)
        self.weights_mb = parameters * width
        rooms = [_FEWEST_TOKENS * size.keys_and_values * width for size in here if size.keys_and_values]
        usual_room = resources.mem_mb * _ROOM_SHARE / (2 if len(pins) > 1 else 1)
        self.rooms_mb = {
            name: int(max(usual_room, _FEWEST_TOKENS * size.keys_and_values * width if size else 0))
            for name, size in self.sizes.items()
        }
        # A table of embeddings that the output layer shares is held a second time, in 16 bits.
        self.least_mb = round(_BASE_MB + 1.03 * self.weights_mb + _ROOM_OVERRUN * sum(rooms))
        spare = _ROOM_OVERRUN * sum(max(0, usual_room - room) for room in rooms)
        # A model that is widened whole has its 16-bit file resident too; the system can drop that if it must.
        widened = max((size.parameters for size in here if not size.widened_by_layer), default=0)
        loading = _BASE_MB + self.weights_mb + widened * (settings.dtype == "float32") * _BYTES["bfloat16"] / MEGABYTE
        self.mem_mb = max(resources.mem_mb, round(self.least_mb + spare), round(loading))
        self.threads = max(resources.threads, math.ceil(parameters / _PARAMETERS_A_THREAD))

    @cached_property
    def _questions(self) -> int | None:
        if self._task.only:
            return len(self._task.only)
        cell = self._cells[0]
        asked = getattr((cell.parents or [cell])[0].settings, "questions", None) or getattr(
            cell.settings, "claims", None
        )
        return min(filter(None, [asked, self._settings.datasets[cell.labels.dataset].size]), default=None)

    @cached_property
    def mask_seconds(self) -> dict[str, float]:
        """What slow backends spend on a processor, while the job's GPUs wait."""
        vocabulary = max((size.vocabulary for size in self.sizes.values() if size), default=50_000)
        scale = vocabulary / 150_000 * (self._questions or 0) / self._task.shards
        masks = STUDIES[self._cells[0].study].work(self._cells).mask_seconds
        return {backend: seconds * scale for backend, seconds in masks.items()}

    @cached_property
    def seconds(self) -> float | None:
        """None where a server sets the pace, or the number of questions or a model's size is not known."""
        work = STUDIES[self._cells[0].study].work(self._cells)
        sizes = {name: self.sizes.get(name) for name in work.tokens if name != OVERLAP}
        if not (questions := self._questions) or None in sizes.values():
            return None
        operations = sum(2 * size.parameters * work.tokens[name] for name, size in sizes.items() if size)
        speed = _GPU_OPERATIONS_A_SECOND * self.gpus
        speed = speed or _operations_a_core() * min(self.threads, os.cpu_count() or 1) / _TIMES_THE_FLOOR
        start = _GPU_START_SECONDS if self.gpus else _START_SECONDS
        return start + operations / speed * questions / self._task.shards + sum(self.mask_seconds.values())

    def require_memory(self, have_mb: int) -> None:
        if self.least_mb > have_mb:
            halved = self.least_mb - (self.least_mb - _BASE_MB) / 2
            remedy = "`dtype: bfloat16`, " if self._settings.dtype == "float32" and halved <= have_mb else ""
            fitting = (have_mb - _BASE_MB) / (self.least_mb - _BASE_MB) * self.weights_mb / _BYTES[self._settings.dtype]
            raise InputError(
                f"a job with {listed(list(self.sizes))} needs {gigabytes(self.least_mb)} GB of memory, and this "
                f"machine has {gigabytes(have_mb)}; use {remedy}a GPU, or models of up to about "
                f"{max(0, fitting) * MEGABYTE / 1e9:.1f} billion parameters together"
            )


def budgets_by_rule(plans: list[Plan]) -> dict[str, list[Budget]]:
    """A job is left out if earlier plans make all its missing cells."""
    budgets: dict[str, list[Budget]] = {}
    made_earlier: set[str] = set()
    for plan in plans:
        for task in plan.tasks:
            if any(cell.name not in made_earlier for cell in task.missing):
                budgets.setdefault(task.rule, []).append(Budget(task, plan.settings))
        made_earlier.update(cell.name for cell in plan.cells)
    return budgets


def expectation(plans: list[Plan], local: bool) -> list[str]:
    """In words, for the jobs of each rule. With nothing left to make, there are none."""
    if not (budgets := budgets_by_rule(plans)):
        return []
    lines, cores, wall = [], os.cpu_count() or 1, 0.0
    for rule, own in budgets.items():
        known = [budget for budget in own if budget.seconds]
        seconds, gpu_hours = sum(b.seconds or 0 for b in known), sum((b.seconds or 0) * b.gpus for b in known) / 3600
        # Jobs run side by side as far as the cores and the memory allow.
        wall += sum((b.seconds or 0) * min(1, max(b.threads / cores, b.mem_mb / machine_mb())) for b in known)
        parts = [f"up to {gigabytes(max(b.mem_mb for b in own))} GB a job"]
        parts += [
            f"about {count(max(round(gpu_hours), 1), 'GPU-hour')}"
            if gpu_hours
            else f"about {duration(seconds)} of jobs"
        ] * bool(known)
        for name, library in BACKENDS.items():
            if (masks := sum(b.mask_seconds.get(name, 0) * b.gpus for b in known) / 3600) >= 1:
                parts.append(f"of which {masks:,.0f} go on waiting for the masks of {library.title} ({name})")
        parts += [f"no estimate of time for {count(len(own) - len(known), 'job')}"] * (len(known) < len(own))
        lines.append(f"  {rule}: {', '.join(parts)}")
    every = [budget for own in budgets.values() for budget in own]
    if local and all(budget.seconds and not budget.gpus for budget in every):
        lines.append(f"  on this machine, with {gigabytes(machine_mb())} GB: about {duration(wall)} in all")
    expected = f"Expected of the {len(plans)} presets together" if len(plans) > 1 else "Expected"
    if any(budget.gpus for budget in every):
        return [f"{expected}; GPU-hours assume that arithmetic sets the pace, so read them as lower bounds:", *lines]
    return [f"{expected}; times are rough, and can be off twofold:", *lines]


def duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else count(max(1, round(seconds / 60)), "minute")
