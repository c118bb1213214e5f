"""What `make run` does after its set-up, in a fresh copy of this commit and of the release, on the same libraries."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, CORES, ROOT, command

RELEASE = "f873415"
# What the release needs to run, and we no longer do.
_DROPPED_LIBRARIES = ["msgspec"]


def _checked_out(commit: str, folder: Path) -> list[object]:
    """Gives that commit's `citeaudit run`."""
    command(["git", "clone", "--quiet", ROOT, folder], ROOT)
    command(["git", "checkout", "--quiet", commit], folder)
    if commit == RELEASE:
        command([sys.executable, "-m", "pip", "install", "--target", "workflow", *_DROPPED_LIBRARIES], folder)
    command([sys.executable, "-m", "compileall", "-q", "workflow"], folder)
    return ["env", f"PYTHONPATH={folder / 'workflow'}", *CITEAUDIT, "run", "--cores", CORES]


def main(scale: float) -> None:
    with TemporaryDirectory() as scratch:
        run = _checked_out("HEAD", folder := Path(scratch, "published"))
        published = command(["env", "HF_HUB_OFFLINE=1", *run, "reference"], folder)[0]
        print(f"The published report: {published:.0f} s; the target is 60", flush=True)
        measured = {}
        for commit in (RELEASE, "HEAD"):
            run = _checked_out(commit, folder := Path(scratch, commit))
            command([*run[:-2], "fetch"], folder)
            measured[commit] = command(run, folder)
        again = command(run, folder)[0]
    (then, memory_then), (now, memory) = measured.values()
    print(f"`make run`: {now:.0f} s, {now / then:.0%} of the {then:.0f} s at {RELEASE}; the target is 60%")
    print(f"  its memory: {memory:.1f} GB, against {memory_then:.1f}; the target is 5")
    print(f"  again, with nothing to do: {again:.1f} s; the target is 3", flush=True)
