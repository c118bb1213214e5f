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


class ReasonedVerdict(Verdict):
    """With what an NLI classifier can add. A cell stores only the plain verdict."""

    contradicted: bool = False


@dataclass(frozen=True)
class JudgeForm:
    """How a model that is neither an NLI classifier nor TRUE is asked, and how it says supported."""

    prompt: str | None = None
    label: str | None = None


class UnreadVerdict(Verdict):
    """A judge's reply that says neither yes nor no. It is never stored."""

    reply: str


Judge = Callable[[Sequence[Pair]], list[Verdict]]
