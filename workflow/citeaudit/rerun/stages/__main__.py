"""What the rules call: `python -m citeaudit.rerun.stages CONFIG JOB ...`. Not a public interface."""

import gc
import sys

from citeaudit.errors import reported
from citeaudit.rerun.stages.lifetime import end_with_snakemake

if __name__ == "__main__":
    end_with_snakemake()
    # Imports and records make millions of objects and few cycles, and each full collection walks them all.
    gc.set_threshold(2000, 100, 100)
    with reported():
        from citeaudit.rerun.stages.jobs import run

        run(*sys.argv[1:])
