"""What `make run` does after its set-up, in a new project."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, CORES, command


def main(scale: float) -> None:
    with TemporaryDirectory() as scratch:
        command([*CITEAUDIT, "init"], folder := Path(scratch))
        command([*CITEAUDIT, "run", "fetch"], folder)
        seconds, memory = command([*CITEAUDIT, "run", "--cores", CORES], folder)
        again = command([*CITEAUDIT, "run"], folder)[0]
    print(f"The quick preset: {seconds / 60:.1f} minutes and {memory:.1f} GB; the target is 10 and 6")
    print(f"  again, with nothing to do: {again:.1f} s; the target is 3", flush=True)
