"""Choosing one reply's tokens, under its constraint."""

import random
import re
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from citeaudit.engines.backends.base import Matcher, Vocabulary
from citeaudit.engines.backends.choices import Choices
from citeaudit.engines.base import Reply, Request
from citeaudit.records import Finish


class ReplyInProgress:
    def __init__(self, request: Request, prompt: list[int], vocabulary: Vocabulary) -> None:
        self.request = request
        self.prompt = prompt
        self.reply = Reply(prompt_tokens=len(prompt))
        self.matcher: Matcher | None = None
        self.done = False
        self._vocabulary = vocabulary
        self._random = random.Random(request.seed)

    def fail(self, reason: str) -> None:
        self.reply.error = reason
        self._finish("error", self._text())

    def advance(self, logits: NDArray[np.float32]) -> None:
        tokens, started = self.reply.token_ids, perf_counter()
        if len(tokens) < self.request.min_tokens:
            logits = logits.copy()
            logits[list(self._vocabulary.end_tokens)] = -np.inf
        if self.matcher is None:
            tokens.append(self._choose(logits))
        else:
            try:
                tokens.append(self._choose_allowed(self.matcher, logits))
            except MemoryError:
                raise
            except Exception as error:  # Each library raises its own kinds; any is this reply's result.
                return self.fail(f"the constraint failed: {error}")
        if isinstance(self.matcher, Choices):
            tokens += self.matcher.forced_after(tokens[-1])[: self.request.max_tokens - len(tokens)]
        if tokens[-1] in self._vocabulary.end_tokens:
            self._finish("stop", self._vocabulary.decode(tokens[:-1]))
        elif self.request.stop and (match := re.search(self.request.stop, self._text())):
            self._finish("stop", match.string[: match.start()])
        elif len(tokens) >= self.request.max_tokens:
            self._finish("length", self._text())
        self.reply.seconds += perf_counter() - started

    def _choose_allowed(self, matcher: Matcher, logits: NDArray[np.float32]) -> int:
        started = perf_counter()
        if self.reply.token_ids:
            matcher.accept(self.reply.token_ids[-1])
        allowed = matcher.allowed()[: len(logits)]
        self.reply.mask_microseconds.append(round((perf_counter() - started) * 1e6))
        if not allowed.any():
            raise ValueError("it allows no token here")
        if self.request.temperature == 0 and allowed[best := int(logits.argmax())]:
            return best
        return self._choose(np.where(allowed, logits, -np.inf))

    def _choose(self, logits: NDArray[np.floating]) -> int:
        if self.request.temperature == 0:
            return int(logits.argmax())
        weights = np.exp((logits - logits.max()) / self.request.temperature).cumsum(dtype=np.float64)
        return int(np.searchsorted(weights, self._random.random() * weights[-1], side="right"))

    def _text(self) -> str:
        return self._vocabulary.decode(self.reply.token_ids)

    def _finish(self, finish: Finish, text: str) -> None:
        self.reply.finish, self.reply.text, self.done, self.matcher = finish, text, True, None
