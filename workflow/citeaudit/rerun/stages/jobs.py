"""The job behind each rule."""

import json
import os
from pathlib import Path
from typing import TypeVar, cast

from citeaudit.errors import InputError
from citeaudit.rerun.cells.tasks import gpu_count
from citeaudit.rerun.plan import pins
from citeaudit.rerun.plan.gpus import claimed
from citeaudit.rerun.plan.plan import Plan, pin, pinned_now, saved
from citeaudit.rerun.stages.fingerprints import LENGTH
from citeaudit.rerun.stages.invocation import Invocation
from citeaudit.rerun.stages.sources import ScoreSource

AnySource = TypeVar("AnySource", bound=ScoreSource)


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
    # Bars would litter the console and the log.
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from citeaudit.rerun.plan.preflight import preflight

    pins.on_disk(plan.settings, plan.cells, remember=True)
    named = saved(pinned_now(plan, download=False) if plan.settings.pin_automatically else plan)
    if plan.settings.pin_automatically and pin(named).pins != named.pins:
        raise InputError("the data has only now been pinned, which names its cells; run this again")
    preflight(named, study, local=where == "local")


def _unchanged(source: AnySource, fingerprint: str) -> AnySource:
    if source.fingerprint[:LENGTH] != fingerprint[:LENGTH]:
        raise InputError(f"the settings, data or code of {source.name} changed during the run; run it again")
    source.fingerprint = fingerprint
    return source


def _analyse(invocation: Invocation, analysis: str, fingerprint: str, stage: str, workers: str, output: str) -> None:
    from citeaudit.rerun.stages.analysis import Stage, run_stage

    source = _unchanged(invocation.source(analysis), fingerprint)
    run_stage(source, cast(Stage, stage), int(workers), Path(output))


def run(config: str, job: str, *arguments: str) -> None:
    invocation = Invocation(json.loads(config))
    if job == "task":
        _run_task(invocation.plan(arguments[0]), *arguments[1:])
    elif job == "preflight":
        _preflight(invocation.plan(arguments[0]), *arguments[1:])
    elif job == "analyse":
        _analyse(invocation, *arguments)
    elif job == "store_scores":
        from citeaudit.rerun.stages.analysis import store_scores

        store_scores(_unchanged(invocation.publication(invocation.plans()), *arguments))
    else:
        from citeaudit.rerun.plan.preflight import fetch_all

        for plan in invocation.plans():
            fetch_all(pin(plan))
