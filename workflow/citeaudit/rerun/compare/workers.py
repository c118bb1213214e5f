"""Running the analysis in several processes: each cell, run and figure may be one's own."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from operator import call
from typing import Any

# Calls each of some functions, and gives their results in order.
Runner = Callable[[Sequence[Callable[[], Any]]], list[Any]]
# Each holds a cell in memory, and more would gain little.
MOST_WORKERS = 8


@contextmanager
def runner(workers: int) -> Iterator[Runner]:
    workers = min(workers, MOST_WORKERS)
    if workers == 1:
        yield lambda calls: list(map(call, calls))
    else:
        with ProcessPoolExecutor(workers) as pool:
            yield lambda calls: list(pool.map(call, calls))
