"""Whether Snakemake runs its jobs on this machine, and if so what they may take of it together."""

import os
import sys
from collections.abc import Sequence

from citeaudit.rerun.plan.gpus import visible_gpus
from citeaudit.rerun.plan.job_estimates import machine_mb


def runs_here(arguments: Sequence[str] = sys.argv) -> bool:
    elsewhere = any(argument.partition("=")[0] in ("--profile", "--executor", "-e") for argument in arguments)
    return not elsewhere and os.environ.get("SNAKEMAKE_PROFILE", "none") in ("none", "")


def limits() -> dict[str, int]:
    found = {"mem_mb": machine_mb(), "gpu": len(visible_gpus())}
    return {name: limit for name, limit in found.items() if limit}
