"""What a judge is asked: whether a premise supports a claim."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citeaudit.files import digest
from citeaudit.records import Verdict


@dataclass(frozen=True)
class Pair:
    premise: str
    claim: str

    @property
    def key(self) -> str:
        return digest(self.premise, self.claim)[:20]


class UnreadVerdict(Verdict):
    """A judge's reply that says neither yes nor no. It is never stored, and never counts as either."""

    reply: str


Judge = Callable[[Sequence[Pair]], list[Verdict]]
