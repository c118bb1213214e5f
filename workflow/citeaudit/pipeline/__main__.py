"""What the rules call: `python -m citeaudit.pipeline PARAMS PRESET JOB NAME THREADS`. Not a public interface."""

import sys
from pathlib import Path

from citeaudit.datasets.fetch import fetch
from citeaudit.errors import InputError
from citeaudit.pipeline.plan import load_plan


def run(params: str, preset: str, job: str, name: str, threads: str) -> None:
    if job == "fetch":
        fetch(name)
        return
    plan = load_plan(Path(params), preset)
    if job == "analyse":
        from citeaudit.pipeline.publish import publish

        publish(plan, Path(name))
    else:
        from citeaudit.pipeline.jobs import Job

        Job(plan, plan.find(job, name), int(threads)).run()


if __name__ == "__main__":
    try:
        run(*sys.argv[1:])
    except InputError as error:
        print(f"citeaudit: {error}", file=sys.stderr)
        sys.exit(2)
