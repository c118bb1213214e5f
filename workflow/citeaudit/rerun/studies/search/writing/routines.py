"""Many small routines, each making its own sequence of model calls, served in shared batches."""

from collections.abc import Generator, Sequence
from itertools import islice
from typing import Any, TypeVar

from citeaudit.engines.base import Continuation, Engine, Request

Returned = TypeVar("Returned")
# A request is answered with its reply, and a list of continuations with their likelihoods.
ModelCall = Request | list[Continuation]
Routine = Generator[ModelCall, Any, Returned]


def _serve(engine: Engine, calls: dict[int, ModelCall]) -> dict[int, Any]:
    requests = [call for call in calls.values() if isinstance(call, Request)]
    continuations = [one for call in calls.values() if isinstance(call, list) for one in call]
    replies = iter(engine.generate(requests))
    likelihoods = iter(engine.score(continuations) if continuations else [])
    return {
        position: next(replies) if isinstance(call, Request) else list(islice(likelihoods, len(call)))
        for position, call in calls.items()
    }


def run_together(engine: Engine | None, routines: Sequence[Routine[Returned]]) -> list[Returned]:
    results: dict[int, Returned] = {}
    answers: dict[int, Any] = dict.fromkeys(range(len(routines)))
    while answers:
        calls = {}
        for position, answer in answers.items():
            try:
                calls[position] = next(routines[position]) if answer is None else routines[position].send(answer)
            except StopIteration as finished:
                results[position] = finished.value
        answers = _serve(engine, calls) if engine else {}
    return [results[position] for position in range(len(routines))]
