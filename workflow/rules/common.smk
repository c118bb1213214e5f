import shlex
import sys

import psutil

from citeaudit.errors import InputError
from citeaudit.pipeline.gpus import visible_gpus
from citeaudit.pipeline.plan import plan_for_snakemake
from citeaudit.pipeline.schedule import RECEIPTS, Schedule

DRY_RUN = workflow.output_settings.dryrun
try:
    PLAN = plan_for_snakemake(config, read_only=DRY_RUN or not workflow.is_main_process)
except InputError as error:
    print(f"citeaudit: {error}", file=sys.stderr)
    sys.exit(2)

SCHEDULE = Schedule(PLAN)
RESOURCES = PLAN.settings.resources
PYTHON = shlex.quote(sys.executable)
JOB = f"{PYTHON} -m citeaudit.pipeline {shlex.join(PLAN.arguments)}"
if DRY_RUN:
    print(SCHEDULE.summary(), file=sys.stderr)


def studies_asked_for(wildcards):
    targets = set(workflow.dag_settings.targets) - {"audit"}
    return sorted(
        targets if targets in ({"guided"}, {"search"}) else {"guided", "search"}
    )


def cells_to_analyse(wildcards):
    # An analysis that was killed is simply made again. This setting exists only once the DAG is being built.
    workflow.dag_settings.force_incomplete = True
    target = wildcards.get("target")
    return PLAN.paths_for(target) if target else PLAN.paths_for("guided", "search")


onstart:
    # Left alone, `--cores all` starts a model on every core, whatever the memory and the GPUs.
    if workflow.local_exec:
        limits = {
            "mem_mb": max(RESOURCES.mem_mb, psutil.virtual_memory().total // 2**20),
            "gpu": len(visible_gpus()),
        }
        for name, limit in limits.items():
            if limit and name not in workflow.global_resources:
                workflow.register_resource(name, limit)
                # The scheduler charges a job only for the resources in its own copy, which it has already made.
                workflow.scheduler.global_resources[name] = limit


onsuccess:
    SCHEDULE.tidy()


onerror:
    SCHEDULE.tidy()
