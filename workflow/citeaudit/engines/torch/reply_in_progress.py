"""Choosing one reply's tokens, under its constraint."""

import random
import re
from time import perf_counter

import numpy as np
from numpy.typing import NDArray
from scipy import special

from citeaudit.engines.backends.base import Matcher, Vocabulary
from citeaudit.engines.backends.choices import Choices
from citeaudit.engines.base import Reply, Request, call_digest
from citeaudit.engines.near_ties import NearTies, Place
from citeaudit.records import Finish


def _cumulative(logits: NDArray[np.floating], temperature: float) -> NDArray[np.float64]:
    return np.exp((logits - logits.max()) / temperature).cumsum(dtype=np.float64)


def _drawn(logits: NDArray[np.floating], temperature: float, draw: float) -> int:
    if temperature == 0:
        return int(logits.argmax())
    weights = _cumulative(logits, temperature)
    return int(np.searchsorted(weights, draw * weights[-1], side="right"))


def _second_and_third(logits: NDArray[np.floating], best: int) -> dict[int, float]:
    """Each with the change of logits that would choose it."""
    return {int(t): float(logits[best] - logits[t]) for t in np.argpartition(logits, -3)[-3:] if t != best}


def _beside_the_draw(
    logits: NDArray[np.floating], temperature: float, draw: float, chosen: int, tolerance: float
) -> dict[int, float]:
    """A draw falls in one token's stretch of the cumulative odds. Moved a little to either side, it is likeliest to
    fall in the widest stretch within reach. Rounding mostly moves it far less than it may, so shorter reaches count
    too. Each token comes with the change of logits that would take the draw there.
    """
    ends, found = (weights := _cumulative(logits, temperature)) / weights[-1], {}
    for reach in (tolerance / 100, tolerance / 10, tolerance):
        low, high = special.expit(special.logit(draw) + np.array([-reach, reach]) / temperature)
        within = np.diff(np.clip(ends, low, high), prepend=low)
        for side in (np.arange(chosen), np.arange(chosen + 1, len(ends))):
            if within[side].any():
                token = int(side[within[side].argmax()])
                edge = ends[token] if token < chosen else ends[token - 1]
                found[token] = temperature * float(abs(special.logit(edge) - special.logit(draw)))
    return found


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
        others = (
            _beside_the_draw(logits, temperature, draw, chosen, self._ties.tolerance)
            if temperature
            else _second_and_third(logits, chosen)
        )
        return self._ties.decide(Place(call_digest(self.request), tuple(self.reply.token_ids)), chosen, others)

    def _text(self) -> str:
        return self._vocabulary.decode(self.reply.token_ids)

    def _finish(self, finish: Finish, text: str) -> None:
        self.reply.finish, self.reply.text, self.done, self.matcher = finish, text, True, None
