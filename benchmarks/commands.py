"""How long the commands take when there is nothing to do."""

import shutil
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measure import CITEAUDIT, ROOT, command

TIMES = 5


def main(scale: float) -> None:
    print("Commands")
    with TemporaryDirectory() as scratch:
        folder = shutil.copytree(ROOT / "tests/fixtures/format-1", Path(scratch, "project"))
        command([*CITEAUDIT, "run"], folder)
        for argument, target in (("--help", 0.5), ("run", 3), ("audit", 5)):
            seconds = [command([*CITEAUDIT, argument], folder)[0] for _ in range(TIMES)]
            spread = f"{min(seconds):.2f} to {max(seconds):.2f} over {TIMES} runs"
            print(f"  citeaudit {argument}: {median(seconds):.2f} s ({spread}); the target is {target} s", flush=True)
