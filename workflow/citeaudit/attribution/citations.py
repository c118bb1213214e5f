"""Citation recall and precision, as ALCE defines them."""

from collections.abc import Sequence
from dataclasses import dataclass

from citeaudit.attribution.judges import Judge, Pair
from citeaudit.attribution.statements import Statement
from citeaudit.records.types import Document


@dataclass(frozen=True)
class Support:
    """Whether a statement's citations entail it together, and how many of its marks count."""

    supported: bool
    counted: int
    marks: int


def pair_for(claim: str, passages: Sequence[Document]) -> Pair:
    return Pair("\n".join(f"Title: {passage.title}\n{passage.text}" for passage in passages), claim)


def support_of(statement: Statement, judge: Judge) -> Support:
    def entail(groups: Sequence[Sequence[Document]]) -> list[bool]:
        return [verdict.supported for verdict in judge([pair_for(statement.claim, group) for group in groups])]

    cited = statement.cited
    if not cited or not entail([cited])[0]:
        return Support(False, 0, statement.marks)
    if len(cited) == 1:
        return Support(True, 1, statement.marks)
    alone = entail([[passage] for passage in cited])
    doubtful = [cited.index(passage) for passage, enough in zip(cited, alone, strict=True) if not enough]
    needless = sum(entail([cited[:position] + cited[position + 1 :] for position in doubtful]))
    return Support(True, len(cited) - needless, statement.marks)


def recall_and_precision(supports: Sequence[Support]) -> tuple[float, float]:
    marks = sum(support.marks for support in supports)
    recall = sum(support.supported for support in supports) / len(supports) if supports else 0.0
    return recall, sum(support.counted for support in supports) / marks if marks else 0.0


def f1(recall: float, precision: float) -> float:
    return 2 * recall * precision / (recall + precision) if recall + precision else 0.0
