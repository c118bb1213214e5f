"""Choices of a token that rounding could have turned, and making some of them the other way."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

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
    """`turned` gives the token to take at some places. `met` collects the other ties within the tolerance."""

    tolerance: float
    turned: Mapping[Place, int] = field(default_factory=dict)
    met: list[Tie] = field(default_factory=list)

    def decide(self, place: Place, chosen: int, runners_up: Mapping[int, float]) -> int:
        if place in self.turned:
            return self.turned[place]
        self.met += [Tie(gap, place, token) for token, gap in runners_up.items() if gap <= self.tolerance]
        return chosen
