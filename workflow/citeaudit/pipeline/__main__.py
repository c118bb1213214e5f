"""What the rules call: `python -m citeaudit.pipeline PARAMS PRESET LIMIT JOB ...`. Not a public interface."""

import errno
import gc
import os
import sys
from pathlib import Path

from citeaudit.errors import InputError
from citeaudit.pipeline.plan import Plan, load_plan, pin


def _run_task(plan: Plan, name: str, threads: str) -> None:
    # The preflight has fetched everything, and a compute node with no network would wait long to learn that.
    os.environ["HF_HUB_OFFLINE"] = "1"
    # Huge pages spare torch a page fault for every 4 KB of each new tensor.
    os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
    from citeaudit.pipeline.gpus import claimed
    from citeaudit.pipeline.jobs import Job
    from citeaudit.pipeline.tasks import gpu_count

    task = plan.task(name)
    with claimed(gpu_count(task.missing, plan.settings)):
        Job(plan, task, int(threads)).run()


def run(params: str, preset: str, limit: str, job: str, *arguments: str) -> None:
    plan = load_plan(Path(params), preset, int(limit) or None)
    if job == "task":
        _run_task(plan, *arguments)
    elif job == "analyse":
        from citeaudit.pipeline.publish import publish

        publish(plan, Path(arguments[0]), int(arguments[1]))
    else:
        from citeaudit.pipeline.preflight import fetch_all, preflight

        if job == "fetch":
            fetch_all(pin(plan))
        else:
            preflight(plan, list(arguments[1:]), local=arguments[0] == "local")


if __name__ == "__main__":
    # Imports and records make millions of objects and few cycles, and each full collection walks them all.
    gc.set_threshold(100_000)
    try:
        run(*sys.argv[1:])
    except (InputError, OSError) as error:
        if isinstance(error, OSError) and error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        advice = ". Free some space and run again; finished work is kept" if isinstance(error, OSError) else ""
        print(f"citeaudit: {error}{advice}", file=sys.stderr)
        sys.exit(2)
