import os
import re
import shlex
import sys
from functools import partial

from citeaudit.errors import reported
from citeaudit.files import paper_paths
from citeaudit.rerun.cells.cell import CACHE
from citeaudit.rerun.cells.dvc_guard import keep_all
from citeaudit.rerun.stages.console import show_stages
from citeaudit.rerun.stages.invocation import Invocation
from citeaudit.rerun.stages.lifetime import Lifetime, ignore_snakemakes_lock
from citeaudit.rerun.stages.machine import runs_here
from citeaudit.rerun.stages.schedule import RECEIPTS, kinds
from citeaudit.rerun.stages.targets import Targets
from citeaudit.rerun.studies import STUDIES

with reported():
    INVOCATION = Invocation(dict(config))
    TARGETS = Targets(INVOCATION, lambda: workflow.dag_settings.targets)

ignore_snakemakes_lock()
LIFETIME = Lifetime()
SCHEDULE = TARGETS.schedule
LOGS = f"results/logs/{TARGETS.own}"
# An analysis is of one preset's cells, or of the published scores. Its fingerprint covers all that it is made from.
WORK = f"{CACHE}/analysis/{{analysis}}/{{fingerprint}}"
STAMP = "results/{analysis}/.stamps/{fingerprint}.{number}"
ANALYSIS_LOGS = "results/logs/{analysis}"
# As a function, since Snakemake reads braces in a plain text as wildcards.
JOB = lambda wildcards: shlex.join(
    [sys.executable, "-m", "citeaudit.rerun.stages", INVOCATION.as_argument]
)
show_stages(
    logger, {kind.rule: kind.doing or kind.rule for kind in kinds(False) + kinds(True)}
)


wildcard_constraints:
    analysis="|".join(map(re.escape, TARGETS.analyses)),
    fingerprint="[0-9a-f]+",
    number="[0-9]+",


def analysis_command(stage):
    # A stage works in processes, each of which must keep to one thread.
    one_thread = "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1"
    which = "{wildcards.analysis:q} {params.fingerprint}"
    return f"{one_thread} {{params.job}} analyse {which} {stage} {{threads}} {{output:q}} 2>&1 | tee {{log:q}}"


onstart:
    with reported():
        LIFETIME.begin(
            [CACHE / "locks" / f"{name}.lock" for name in TARGETS.written]
        )
        TARGETS.save_pins()
        keep_all()


onsuccess:
    SCHEDULE.tidy()


onerror:
    SCHEDULE.tidy()
    LIFETIME.exit_if_stopped()
