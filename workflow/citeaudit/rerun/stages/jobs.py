"""The job behind each rule."""

import os
from pathlib import Path
from typing import cast

from citeaudit.errors import InputError
from citeaudit.rerun.cells.tasks import gpu_count
from citeaudit.rerun.plan import pins
from citeaudit.rerun.plan.gpus import claimed
from citeaudit.rerun.plan.plan import Plan, load_plan, pin, pinned_now, saved


def _run_task(plan: Plan, name: str, threads: str) -> None:
    # The preflight has fetched everything, and a compute node with no network would wait long to learn that.
    os.environ["HF_HUB_OFFLINE"] = "1"
    # Huge pages spare torch a page fault for every 4 KB of each new tensor.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    from citeaudit.rerun.stages.generate import run_task

    task = plan.task(name)
    with claimed(gpu_count(task.missing, plan.settings)):
        run_task(plan, task, int(threads))


def _preflight(plan: Plan, study: str, where: str) -> None:
    from citeaudit.rerun.plan.preflight import preflight

    pins.on_disk(plan.settings, plan.cells, remember=True)
    named = saved(pinned_now(plan, download=False) if plan.settings.pin_automatically else plan)
    if plan.settings.pin_automatically and pin(named).pins != named.pins:
        raise InputError("the data has only now been pinned, which names its cells; run this again")
    preflight(named, study, local=where == "local")


def run(params: str, preset: str, limit: str, job: str, *arguments: str) -> None:
    plan = load_plan(Path(params), preset, int(limit) or None)
    if job == "task":
        _run_task(plan, *arguments)
    elif job == "preflight":
        _preflight(plan, *arguments)
    elif job == "analyse":
        from citeaudit.rerun.stages.analysis import Stage, run_stage

        stage, workers, output, *_ = arguments
        run_stage(plan, cast(Stage, stage), int(workers), Path(output))
    else:
        from citeaudit.rerun.plan.preflight import fetch_all

        fetch_all(pin(plan))
