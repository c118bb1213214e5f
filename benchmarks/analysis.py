"""Scoring, statistics and report from stored cells of the `paper` preset's size, and of three times that."""

import os
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from citeaudit.rerun.plan.plan import load_plan

from benchmarks.measure import CITEAUDIT, CORES, ROOT, command
from benchmarks.synthetic import write_cells

BASELINE = "4cc816c"


def measured(scale: float, params: bytes) -> tuple[float, float]:
    with TemporaryDirectory() as scratch, chdir(scratch):
        Path("params.yaml").write_bytes(params)
        write_cells(load_plan(Path("params.yaml"), "paper"), scale)
        seconds, memory = command([*CITEAUDIT, "run", "--cores", CORES, "--config", "preset=paper"], Path(scratch))
        cells = sum(path.stat().st_size for path in Path("results/cells").rglob("*.jsonl"))
        page = Path("results/paper/report.html").stat().st_size
    print(
        f"  {scale:g} times its size, {cells / 1e9:.1f} GB of cells: {seconds:.0f} s, {memory:.1f} GB of memory, "
        f"and a report of {page / 1e6:.1f} MB",
        flush=True,
    )
    return seconds, memory


def at_baseline(scale: float) -> float:
    """That commit's own code, on the cells that its own benchmark makes up."""
    with TemporaryDirectory() as scratch:
        subprocess.run(f"git archive {BASELINE} | tar -x -C {shlex.quote(scratch)}", shell=True, check=True, cwd=ROOT)
        script = f"from benchmarks.analysis import measured; print(measured({scale})[0])"
        options = {"cwd": scratch, "env": os.environ | {"PYTHONPATH": f"{scratch}/workflow"}, "text": True}
        return float(subprocess.check_output([sys.executable, "-c", script], **options).split()[-1])


def main(scale: float) -> None:
    print("The analysis of the paper preset, from synthetic cells; the targets are 60 s and 25 MB", flush=True)
    measured(scale, (ROOT / "params.yaml").read_bytes())
    print(f"The same with commit {BASELINE}'s paper preset, which has fewer methods", flush=True)
    params = subprocess.check_output(["git", "show", f"{BASELINE}:params.yaml"], cwd=ROOT)
    (seconds, memory), before = measured(scale, params), at_baseline(scale)
    print(
        f"  that commit takes {before:.0f} s: we are {before / seconds:.2f} times as fast; the target is 2.5",
        flush=True,
    )
    more_seconds, more_memory = measured(3 * scale, params)
    print(
        f"  that is {more_seconds / seconds:.1f} times the time and {more_memory / memory:.1f} the memory; at most 3.6"
    )
