"""Choosing one reply's tokens, under its constraint."""

import math
import random
import re
from dataclasses import asdict
from time import perf_counter

import numpy as np
from numpy.typing import NDArray

from citeaudit.engines.backends.base import Matcher, Vocabulary
from citeaudit.engines.backends.choices import Choices
from citeaudit.engines.base import Reply, Request
from citeaudit.engines.near_ties import NearTies
from citeaudit.files import digest
from citeaudit.records import Finish


def _cumulative(logits: NDArray[np.floating], temperature: float) -> NDArray[np.float64]:
    return np.exp((logits - logits.max()) / temperature).cumsum(dtype=np.float64)


def _drawn(logits: NDArray[np.floating], temperature: float, draw: float) -> int:
    if temperature == 0:
        return int(logits.argmax())
    weights = _cumulative(logits, temperature)
    return int(np.searchsorted(weights, draw * weights[-1], side="right"))


def _runners_up(logits: NDArray[np.floating], temperature: float, draw: float, chosen: int) -> dict[int, float]:
    """The tokens that were nearest to being chosen, each with the least change of logits that would choose it."""
    if temperature == 0:
        return {int(t): float(logits[chosen] - logits[t]) for t in np.argpartition(logits, -3)[-3:] if t != chosen}
    # The draw falls in the token's stretch of the cumulative odds, and the stretch's two ends are the ties.
    weights = _cumulative(logits, temperature)
    before, after = weights[chosen - 1] if chosen else 0.0, weights[chosen]
    ends = {int(np.searchsorted(weights, before)): before, int(np.searchsorted(weights, after, side="right")): after}
    return {
        token: temperature * abs(math.log(end / (weights[-1] - end)) - math.log(draw / (1 - draw)))
        for token, end in ends.items()
        if 0 < end < weights[-1]
    }


class ReplyInProgress:
    def __init__(
        self, request: Request, prompt: list[int], vocabulary: Vocabulary, ties: NearTies | None = None
    ) -> None:
        self.request = request
        self.prompt = prompt
        self.reply = Reply(prompt_tokens=len(prompt))
        self.matcher: Matcher | None = None
        self.done = False
        self._vocabulary = vocabulary
        self._ties = ties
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
        if self.request.temperature == 0 and not self._ties and allowed[best := int(logits.argmax())]:
            return best
        return self._choose(np.where(allowed, logits, -np.inf))

    def _choose(self, logits: NDArray[np.floating]) -> int:
        temperature, draw = self.request.temperature, self._random.random()
        chosen = _drawn(logits, temperature, draw)
        if not self._ties:
            return chosen
        place = digest(asdict(self.request), self.reply.token_ids)
        return self._ties.decide(place, chosen, _runners_up(logits, temperature, draw, chosen))

    def _text(self) -> str:
        return self._vocabulary.decode(self.reply.token_ids)

    def _finish(self, finish: Finish, text: str) -> None:
        self.reply.finish, self.reply.text, self.done, self.matcher = finish, text, True, None
