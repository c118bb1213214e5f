import os
import shlex
import sys

from citeaudit.errors import reported
from citeaudit.files import paper_paths
from citeaudit.rerun.stages.lifetime import Lifetime
from citeaudit.rerun.stages.machine import runs_here
from citeaudit.rerun.stages.schedule import RECEIPTS, Schedule
from citeaudit.rerun.plan.plan import plan_for_snakemake, save_server_pins
from citeaudit.rerun.cells.cell import CACHE
from citeaudit.rerun.cells.dvc_guard import keep_all
from citeaudit.rerun.studies import STUDIES

with reported():
    PLAN = plan_for_snakemake(config)

LIFETIME = Lifetime()
SCHEDULE = Schedule(PLAN)
LOGS = f"results/logs/{PLAN.folder.name}"
# As a function, since Snakemake reads braces in a plain text as wildcards, and a folder's name may hold some.
JOB = lambda wildcards: shlex.join(
    [sys.executable, "-m", "citeaudit.rerun.stages", *PLAN.arguments]
)
if PLAN.missing:
    print(SCHEDULE.summary(), file=sys.stderr)
logger.addFilter(lambda line: not str(line.msg).startswith(("Select jobs", "Execute ")))


def analysis_command(stage):
    # A stage works in processes, each of which must keep to one thread.
    one_thread = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"
    return f"{one_thread} {{params.job}} analyse {stage} {{threads}} {{output:q}} 2>&1 | tee {{log:q}}"


onstart:
    with reported():
        LIFETIME.begin(CACHE / "locks" / f"{PLAN.folder.name}.lock")
        save_server_pins(PLAN)
        keep_all()


onsuccess:
    SCHEDULE.tidy()


onerror:
    SCHEDULE.tidy()
    LIFETIME.exit_if_stopped()
