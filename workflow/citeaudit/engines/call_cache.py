"""Model calls cached by content, so that an ablation pays only for the nodes that are its own."""

import json
import shutil
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, cast

from citeaudit.engines.base import (
    Continuation,
    Engine,
    Likelihood,
    Messages,
    RemoteEngine,
    Reply,
    Request,
    Runtime,
    call_digest,
)
from citeaudit.engines.identity import ModelChanged
from citeaudit.files import digest, whole_lines
from citeaudit.records import Stored

Cached = TypeVar("Cached", bound=Stored)
# Gives each result with its call's position, as soon as it has it.
Stream = Callable[[list[Any]], Iterable[tuple[int, Cached]]]
_CHECK_LENGTH, _KEY_LENGTH = 8, 32


def _succeeded(result: Any) -> bool:
    return not getattr(result, "error", None)


def _checked(entry: str) -> str:
    return digest(entry)[:_CHECK_LENGTH] + entry


class CallCache:
    """Each batch of calls has a file that only one process writes, which is safe on NFS where SQLite is not.

    A line is a checksum, a key and a result. One that is damaged is passed over, and its call is made again.
    """

    def __init__(self, model: str, runtime: Runtime, remote: Engine | None = None) -> None:
        self._model, self._runtime, self._remote = model, runtime, remote

    @cached_property
    def _folder(self) -> Path | None:
        model, runtime = self._model, self._runtime
        if not runtime.cache:
            return None
        served = runtime.serving_of(model).served().model_dump()
        reported = self._remote.describe(None)["reported"] if self._remote else None
        identity = digest(model, runtime.revisions.get(model), runtime.dtype, runtime.versions, served, reported)
        folder = runtime.cache / identity[:16]
        if runtime.afresh and folder.exists():
            shutil.rmtree(folder)
        return folder

    @cached_property
    def _known(self) -> dict[str, str]:
        paths = sorted(self._folder.glob("*.calls")) if self._folder else []
        lines = (line for path in paths for line in whole_lines(path))
        entries = (line[_CHECK_LENGTH:] for line in lines if line == _checked(line[_CHECK_LENGTH:]))
        return {entry[:_KEY_LENGTH]: entry[_KEY_LENGTH:] for entry in entries}

    @contextmanager
    def _new_file(self) -> Iterator[Callable[[str], object]]:
        """It is opened before anything is asked, so that a disk that takes nothing costs no call."""
        if not self._folder:
            yield lambda entry: None
            return
        self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{uuid.uuid4().hex}.calls"
        try:
            with path.open("x", buffering=1, encoding="ascii") as file:
                yield lambda entry: file.write(f"{_checked(entry)}\n")
        except ModelChanged:
            path.unlink()
            raise

    def _key(self, call: Any) -> str:
        if self._runtime.ties and isinstance(call, Request):
            return self._runtime.ties.recall(call_digest(call), call.origin)
        return call_digest(call)

    def as_they_arrive(
        self, calls: Sequence[Any], stream: Stream[Cached], kind: type[Cached], keep: Callable[[Cached], bool]
    ) -> list[Cached]:
        """Whatever stops it, the results so far are kept. One that `keep` rejects is asked again by a later run."""
        if not self._runtime.reuse:
            arrived = dict(stream(list(calls))) if calls else {}
            return [arrived[position] for position in range(len(calls))]
        keys = [self._key(call)[:_KEY_LENGTH] for call in calls]
        if missing := {key: call for key, call in zip(keys, calls, strict=True) if key not in self._known}:
            asked = list(missing)
            with self._new_file() as write:
                for position, result in stream(list(missing.values())):
                    self._known[asked[position]] = text = json.dumps(result.model_dump())
                    if keep(result):
                        write(asked[position] + text)
        return [kind.model_validate(json.loads(self._known[key])) for key in keys]

    def through(
        self, calls: Sequence[Any], compute: Callable[[list[Any]], list[Cached]], kind: type[Cached]
    ) -> list[Cached]:
        return self.as_they_arrive(calls, lambda missing: enumerate(compute(missing)), kind, _succeeded)


class CachedEngine:
    def __init__(
        self, engine: Engine, model: str, runtime: Runtime, keep: Callable[[Reply], bool] = _succeeded
    ) -> None:
        self._engine, self._keep, self._is_remote = engine, keep, runtime.serving_of(model).can.remote
        self._cache = CallCache(model, runtime, engine if self._is_remote else None)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if self._is_remote:
            return self._cache.as_they_arrive(requests, cast(RemoteEngine, self._engine).stream, Reply, self._keep)
        return self._cache.through(requests, self._engine.generate, Reply)

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        return self._cache.through(continuations, self._engine.score, Likelihood)

    def render(self, messages: Messages) -> str:
        return self._engine.render(messages)

    def describe(self, backend: str | None) -> dict[str, Any]:
        return self._engine.describe(backend)
