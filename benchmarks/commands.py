"""How long the commands take when there is nothing to do."""

import shutil
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, ROOT, command

TIMES = 9
SNAKEMAKE = [sys.executable, "-m", "snakemake"]
COMMANDS = {
    "citeaudit --help": ([*CITEAUDIT, "--help"], "the target is 0.5 s"),
    "citeaudit audit": ([*CITEAUDIT, "audit"], "the target is 5 s"),
    "citeaudit run": ([*CITEAUDIT, "run"], "the target is 3 s"),
    "snakemake --cores all": ([*SNAKEMAKE, "-s", ROOT / "Snakefile", "--cores", "all"], "the target is 3 s"),
    "snakemake --version": ([*SNAKEMAKE, "--version"], "Snakemake's own start, which is part of both"),
}


def main(scale: float) -> None:
    print("Commands")
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "tests/fixtures/format-1", Path(scratch, "project"))
        command([*CITEAUDIT, "run"], folder)
        # In turns, so that a slow minute falls on all of them.
        rounds = [[command(arguments, folder)[0] for arguments, _ in COMMANDS.values()] for _ in range(TIMES)]
    for (name, (_, remark)), seconds in zip(COMMANDS.items(), zip(*rounds, strict=True), strict=True):
        spread = f"{min(seconds):.2f} to {max(seconds):.2f} over {TIMES} runs"
        print(f"  {name}: {median(seconds):.2f} s ({spread}); {remark}", flush=True)
