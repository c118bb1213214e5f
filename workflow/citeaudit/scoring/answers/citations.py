"""Citation recall and precision, as ALCE defines them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from citeaudit.records import Document, Verdict
from citeaudit.scoring.answers.statements import Statement
from citeaudit.scoring.judges.pairs import Judge, Pair, UnreadVerdict


@dataclass(frozen=True)
class Support:
    """Whether a statement's citations entail it together, and how many of its marks count.

    `verdict` is the judge's on all of them together. With `unread`, one that it rests on could not be read.
    """

    supported: bool
    counted: int
    marks: int
    verdict: Verdict | None = None
    unread: bool = False

    def bound(self, at_most: bool) -> "Support":
        """The least or the most that it can be, whatever the unread verdicts say."""
        if not self.unread:
            return self
        return replace(self, supported=self.supported or at_most, counted=self.marks if at_most else 0)


def pair_for(claim: str, passages: Sequence[Document]) -> Pair:
    return Pair("\n".join(f"Title: {passage.title}\n{passage.text}" for passage in passages), claim)


def supports_of(statements: Sequence[Statement], judge: Judge) -> list[Support]:
    """The judge is asked three times in all, each time only what the answers before leave open."""

    given: list[list[Verdict]] = [[] for _ in statements]

    def entail(groups: list[list[Sequence[Document]]]) -> list[list[bool]]:
        pairs = [pair_for(s.claim, group) for s, own in zip(statements, groups, strict=True) for group in own]
        verdicts = iter(judge(pairs))
        found = [[next(verdicts) for _ in own] for own in groups]
        for before, own in zip(given, found, strict=True):
            before += own
        return [[verdict.supported for verdict in own] for own in found]

    cited = [statement.cited for statement in statements]
    supported = list(map(any, entail([[docs] if docs else [] for docs in cited])))
    several = [docs if together and len(docs) > 1 else () for docs, together in zip(cited, supported, strict=True)]
    alone = entail([[[passage] for passage in docs] for docs in several])
    doubtful = [
        [docs.index(passage) for passage, enough in zip(docs, own, strict=True) if not enough]
        for docs, own in zip(several, alone, strict=True)
    ]
    needless = entail([[docs[:n] + docs[n + 1 :] for n in own] for docs, own in zip(several, doubtful, strict=True)])
    return [
        Support(
            together,
            len(statement.cited) - sum(own) if together else 0,
            statement.marks,
            verdicts[0] if verdicts else None,
            any(isinstance(verdict, UnreadVerdict) for verdict in verdicts),
        )
        for statement, together, own, verdicts in zip(statements, supported, needless, given, strict=True)
    ]


def recall_and_precision(supports: Sequence[Support]) -> tuple[float, float]:
    marks = sum(support.marks for support in supports)
    recall = sum(support.supported for support in supports) / len(supports) if supports else 0.0
    return recall, sum(support.counted for support in supports) / marks if marks else 0.0


def f1(recall: float, precision: float) -> float:
    return 2 * recall * precision / (recall + precision) if recall + precision else 0.0
