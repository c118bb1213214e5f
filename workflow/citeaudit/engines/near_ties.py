"""Choices of a token that rounding could have turned, and making some of them the other way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from citeaudit.files import digest

# How far two logits may move against each other between processors, or between batches. See docs/verifying.md.
TOLERANCES = {"float32": 1e-3, "float16": 0.0625, "bfloat16": 0.5}


class Place(NamedTuple):
    """A request, by its hash, and the tokens of its reply so far."""

    request: str
    tokens: tuple[int, ...]

    def leads_to(self, other: "Place") -> bool:
        return self.request == other.request and other.tokens[: len(self.tokens)] == self.tokens


class Tie(NamedTuple):
    """At `place`, a change of `gap` in the logits would have chosen `token`."""

    gap: float
    place: Place
    token: int


@dataclass
class NearTies:
    """`turned` gives the token to take at some places. `met` collects the other ties within the tolerance.

    Tries at one question share the folder `calls`, so that each pays only for what its turned ties change.
    They share `by_call` too, the ties that each of those calls met, and `by_origin`, the requests of each origin.
    """

    tolerance: float
    turned: Mapping[Place, int] = field(default_factory=dict)
    met: list[Tie] = field(default_factory=list)
    calls: Path | None = None
    by_call: dict[str, list[Tie]] = field(default_factory=dict)
    by_origin: dict[str, set[str]] = field(default_factory=dict)

    def _key(self, request: str) -> str:
        own = sorted((place.tokens, token) for place, token in self.turned.items() if place.request == request)
        return digest(request, own) if own else request

    def recall(self, request: str, origin: str) -> str:
        """Meets again the ties of a call that was made before. Gives the key that its reply is cached under."""
        self.by_origin.setdefault(origin, set()).add(request)
        self.met += self.by_call.get(key := self._key(request), [])
        return key

    def met_for(self, origin: str) -> list[Tie]:
        return [tie for tie in self.met if tie.place.request in self.by_origin.get(origin, ())]

    def decide(self, place: Place, chosen: int, runners_up: Mapping[int, float]) -> int:
        if place in self.turned:
            return self.turned[place]
        close = [Tie(gap, place, token) for token, gap in runners_up.items() if gap <= self.tolerance]
        self.met += close
        self.by_call.setdefault(self._key(place.request), []).extend(close)
        return chosen
