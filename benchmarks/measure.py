"""Timing, in processes that start cold."""

import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter
from typing import Any

import psutil

CORES = 2
ROOT = Path(__file__).parent.parent
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
CITEAUDIT = [sys.executable, "-m", "citeaudit"]


@contextmanager
def timed(seconds: dict[Any, float], name: Any) -> Iterator[None]:
    started = perf_counter()
    yield
    seconds[name] = seconds.get(name, 0.0) + perf_counter() - started


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def in_shards(function: Callable[..., Any], *arguments: Any) -> list[Any]:
    """A process a core, as the pipeline runs. Each is given its number, and a barrier to start its work at."""
    with get_context("spawn").Manager() as manager, ProcessPoolExecutor(CORES, get_context("spawn")) as pool:
        barrier = manager.Barrier(CORES, timeout=3600)
        return [job.result() for job in [pool.submit(function, n, barrier, *arguments) for n in range(CORES)]]


def command(arguments: Sequence[object], folder: Path) -> tuple[float, float]:
    """Its seconds, and the peak of its processes' resident memory together, in GB."""
    started, peak = perf_counter(), 0
    with TemporaryFile("w+") as log:
        process = psutil.Popen(list(map(str, arguments)), cwd=folder, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
                process.wait(0.25)
        if process.returncode:
            log.seek(0)
            raise subprocess.SubprocessError(log.read()[-3000:])
    return perf_counter() - started, peak / 1e9


def report_ratio(what: str, theirs: dict[Any, float], ours: dict[Any, float], over: str, target: float = 0) -> None:
    ratios, ratio = [theirs[key] / ours[key] for key in ours], sum(theirs.values()) / sum(ours.values())
    print(
        f"  {what}: {sum(theirs.values()):.0f} s against our {sum(ours.values()):.0f} s: {ratio:.1f} times "
        f"({min(ratios):.1f} to {max(ratios):.1f} over {over})" + (f"; the target is {target:g}" if target else ""),
        flush=True,
    )
