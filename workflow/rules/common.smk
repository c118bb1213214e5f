import shlex
import sys

import psutil

from citeaudit.errors import InputError
from citeaudit.pipeline.plan import plan_for_snakemake

try:
    PLAN = plan_for_snakemake(
        config,
        read_only=workflow.output_settings.dryrun or not workflow.is_main_process,
    )
except InputError as error:
    print(f"citeaudit: {error}", file=sys.stderr)
    sys.exit(2)

RESOURCES = PLAN.settings.resources
JOB = shlex.join(
    [sys.executable, "-m", "citeaudit.pipeline", str(PLAN.params), PLAN.settings.preset]
)


onstart:
    # Left alone, `--cores all` starts a model on every core, whatever the memory.
    if workflow.local_exec:
        limits = {
            "mem_mb": max(RESOURCES.mem_mb, psutil.virtual_memory().total // 2**20),
            "gpu": max(RESOURCES.gpus, 1),
        }
        for name, limit in limits.items():
            if name not in workflow.global_resources:
                workflow.register_resource(name, limit)
