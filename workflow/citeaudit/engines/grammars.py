"""Compiled schemas, for the engines that apply constraints in this process."""

import json
from collections import OrderedDict
from time import perf_counter

from citeaudit.engines.backends import load_backend
from citeaudit.engines.backends.base import Backend, Grammar, Vocabulary
from citeaudit.engines.base import Guidance

# Enough for every arm at once. Grounded has a schema a question, which must not pile up.
_KEPT = 8


class CannotCompile(Exception):
    """A library refuses a schema. That is its arm's result, not a fault of the job."""


class Grammars:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._backends: dict[tuple[str, str], Backend] = {}
        self._recent: OrderedDict[str, Grammar] = OrderedDict()

    def compile(self, guidance: Guidance) -> tuple[Grammar, float | None]:
        """The grammar, and the seconds that it took unless it was at hand."""
        library = (guidance.backend, guidance.whitespace)
        if library not in self._backends:
            self._backends[library] = load_backend(guidance.backend, self._vocabulary, guidance.whitespace)
        key, seconds = json.dumps([library, guidance.schema]), None
        if key not in self._recent:
            started = perf_counter()
            try:
                self._recent[key] = self._backends[library].compile(guidance.schema)
            except MemoryError:
                raise
            except Exception as error:  # Each library raises its own kinds.
                raise CannotCompile(f"{guidance.backend} cannot compile the schema: {error}") from error
            seconds = perf_counter() - started
        self._recent.move_to_end(key)
        if len(self._recent) > _KEPT:
            self._recent.popitem(last=False)
        return self._recent[key], seconds

    def forget(self) -> None:
        self._recent.clear()
