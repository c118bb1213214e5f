"""What `make run` does after its set-up and downloads, in fresh clones of this commit."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, CORES, ROOT, command


def _cloned(folder: Path) -> list[object]:
    """Gives that clone's `citeaudit run`."""
    command(["git", "clone", "--quiet", ROOT, folder], ROOT)
    command([sys.executable, "-m", "compileall", "-q", "workflow"], folder)
    return ["env", f"PYTHONPATH={folder / 'workflow'}", *CITEAUDIT, "run"]


def main(scale: float) -> None:
    with TemporaryDirectory() as scratch:
        run = _cloned(folder := Path(scratch, "published"))
        published = command(["env", "HF_HUB_OFFLINE=1", *run, "reference", "--cores", CORES], folder)[0]
        print(f"The published report: {published:.0f} s; the target is 60", flush=True)
        run = _cloned(folder := Path(scratch, "whole"))
        command([*run, "fetch"], folder)
        seconds, memory = command([*run, "--cores", CORES], folder)
        again = command([*run, "--cores", CORES], folder)[0]
    print(f"`make run`: {seconds:.0f} s")
    print(f"  its memory: {memory:.1f} GB; the target is 5")
    print(f"  again, with nothing to do: {again:.1f} s; the target is 3", flush=True)
