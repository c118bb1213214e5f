"""Running one task, of any study."""

from citeaudit.engines.base import Runtime
from citeaudit.engines.near_ties import NearTies
from citeaudit.rerun.cells.job import Job
from citeaudit.rerun.cells.progress import Progress
from citeaudit.rerun.cells.tasks import Task
from citeaudit.rerun.plan.job_estimates import Budget
from citeaudit.rerun.plan.plan import Plan, require_pinned_versions
from citeaudit.rerun.studies import STUDIES


def run_task(plan: Plan, task: Task, threads: int = 1, ties: NearTies | None = None) -> None:
    if not (cells := task.missing):
        return
    require_pinned_versions(plan, cells)
    versions = [
        plan.pins.get("libraries", {}).get(name, "") for name in ("torch", "transformers", "tokenizers", "vllm")
    ]
    versions += [generation for _, generation in sorted(plan.pins["generation"].items())]
    versions += [count for _, count in sorted(plan.pins.get("afresh", {}).items())]
    stage = [other.name for other in plan.tasks if other.rule == task.rule]
    number = "" if task.only else f", job {stage.index(task.name) + 1} of {len(stage)}"
    place = f"{task.rule}{number} ({cells[0].labels.dataset})"
    runtime = Runtime(
        threads=threads,
        versions=" ".join(versions),
        rooms_mb=Budget(task, plan.settings).rooms_mb,
        server_pins=plan.pins.get("servers", {}),
        ties=ties,
    )
    job = Job(plan.settings, task, runtime, Progress(place))
    # Another run may have stored them all by now.
    if job.cells:
        STUDIES[cells[0].study].jobs().run(job)
