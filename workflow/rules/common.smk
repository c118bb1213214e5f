import os
import shlex
import sys

from citeaudit.errors import reported
from citeaudit.files import paper_paths
from citeaudit.pipeline.lifetime import Lifetime
from citeaudit.pipeline.machine import runs_here
from citeaudit.pipeline.schedule import RECEIPTS, Schedule
from citeaudit.planning.plan import plan_for_snakemake, save_server_pins
from citeaudit.store.cells import CACHE
from citeaudit.store.dvc_guard import keep_all
from citeaudit.studies import STUDIES

with reported():
    PLAN = plan_for_snakemake(config)

LIFETIME = Lifetime()
SCHEDULE = Schedule(PLAN)
LOGS = f"results/logs/{PLAN.folder.name}"
# As a function, since Snakemake reads braces in a plain text as wildcards, and a folder's name may hold some.
JOB = lambda wildcards: shlex.join(
    [sys.executable, "-m", "citeaudit.pipeline", *PLAN.arguments]
)
if PLAN.missing:
    print(SCHEDULE.summary(), file=sys.stderr)
logger.addFilter(lambda line: not str(line.msg).startswith(("Select jobs", "Execute ")))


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
