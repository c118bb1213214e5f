"""Model calls cached by content, so that an ablation pays only for the nodes that are its own."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, TypeVar

from citeaudit.engines.base import Continuation, Engine, Likelihood, Messages, Reply, Request, Runtime
from citeaudit.files import digest, write_whole
from citeaudit.records.types import Stored

Result = TypeVar("Result", bound=Stored)


class CallCache:
    """One file a call, renamed into place, which is safe on NFS where SQLite is not."""

    def __init__(self, model: str, runtime: Runtime) -> None:
        self._folder = runtime.cache
        self._identity = (model, runtime.revisions.get(model), runtime.dtype, runtime.versions)

    def through(
        self, calls: Sequence[Any], compute: Callable[[list[Any]], list[Result]], kind: type[Result]
    ) -> list[Result]:
        if self._folder is None:
            return compute(list(calls))
        keys = [digest(self._identity, asdict(call)) for call in calls]
        paths = [self._folder / key[:2] / f"{key}.json" for key in keys]
        missing = {path: call for path, call in zip(paths, calls, strict=True) if not path.exists()}
        if missing:
            for path, result in zip(missing, compute(list(missing.values())), strict=True):
                write_whole(path, json.dumps(result.model_dump()))
        return [kind.model_validate(json.loads(path.read_bytes())) for path in paths]


class CachedEngine:
    def __init__(self, engine: Engine, cache: CallCache) -> None:
        self._engine = engine
        self._cache = cache

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return self._cache.through(requests, self._engine.generate, Reply)

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        return self._cache.through(continuations, self._engine.score, Likelihood)

    def render(self, messages: Messages) -> str:
        return self._engine.render(messages)
