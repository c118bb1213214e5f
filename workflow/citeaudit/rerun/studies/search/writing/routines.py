"""Many small routines, each making its own sequence of model calls, served in shared batches."""

from collections.abc import Generator, Sequence
from typing import TypeVar

from citeaudit.engines.base import Engine, Reply, Request

Returned = TypeVar("Returned")
Routine = Generator[Request, Reply, Returned]


def run_together(engine: Engine | None, routines: Sequence[Routine[Returned]]) -> list[Returned]:
    results: dict[int, Returned] = {}
    replies: dict[int, Reply | None] = dict.fromkeys(range(len(routines)))
    while replies:
        requests = {}
        for position, reply in replies.items():
            try:
                requests[position] = next(routines[position]) if reply is None else routines[position].send(reply)
            except StopIteration as finished:
                results[position] = finished.value
        replies = dict(zip(requests, engine.generate(list(requests.values())) if engine else [], strict=True))
    return [results[position] for position in range(len(routines))]
