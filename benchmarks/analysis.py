"""Scoring, statistics and report from stored cells of the `paper` preset's size, and of three times that."""

import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from citeaudit.rerun.plan.plan import load_plan

from benchmarks.measure import CITEAUDIT, CORES, ROOT, command
from benchmarks.synthetic import write_cells


def measured(scale: float) -> tuple[float, float]:
    with TemporaryDirectory() as scratch, chdir(scratch):
        shutil.copy(ROOT / "params.yaml", scratch)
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


def main(scale: float) -> None:
    print("The analysis of the paper preset, from synthetic cells; the targets are 60 s and 25 MB", flush=True)
    (seconds, memory), (more_seconds, more_memory) = measured(scale), measured(3 * scale)
    print(
        f"  that is {more_seconds / seconds:.1f} times the time and {more_memory / memory:.1f} the memory; at most 3.6"
    )
