"""Every ALCE metric that an answer's fields allow."""

import re
import string
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citeaudit.records import Document, Gold
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.answers.citations import recall_and_precision, supports_of
from citeaudit.scoring.answers.markdown import Sentence
from citeaudit.scoring.answers.marks import MARKS, numbers_in
from citeaudit.scoring.answers.statements import (
    MAX_CITATIONS,
    Splitter,
    Statement,
    citing,
    cleaned,
    list_items,
    numbers_and_claim,
    without_marks,
)
from citeaudit.scoring.judges.pairs import Judge, Pair, UnreadVerdict
from citeaudit.sentences import split_sentences
from citeaudit.stats.samples import RATE, Scale
from citeaudit.text import without_thoughts

METRICS: dict[str, Scale] = {
    "em_recall": RATE,
    "em_hit": RATE,
    "qampari_precision": RATE,
    "qampari_recall_top5": RATE,
    "claim_recall": RATE,
    "citation_recall": RATE,
    "citation_precision": RATE,
}
CITATION_METRICS = ("citation_recall", "citation_precision")
JUDGED = ("claim_recall", *CITATION_METRICS)
CORRECTNESS = {"asqa": "em_recall", "qampari": "qampari_recall_top5", "eli5": "claim_recall"}
_PUNCTUATION = re.compile(f"[{re.escape(string.punctuation)}]+")
# This is \b(a|an|the)\b, led by a letter so that the search can skip ahead.
_ARTICLE = re.compile(r"a(?<!\wa)n?\b|t(?<!\wt)he\b")


def normalised(text: str) -> str:
    return " ".join(_ARTICLE.sub(" ", _PUNCTUATION.sub("", text.lower())).split())


def _short_answers(answer: str, questions: list[list[str]]) -> dict[str, float]:
    text = normalised(answer)
    found = [any(normalised(alias) in text for alias in aliases) for aliases in questions]
    return {"em_recall": sum(found) / len(found), "em_hit": float(all(found))}


def _listed_answers(answer: str, answers: list[list[str]]) -> dict[str, float]:
    items = [item for item in map(normalised, list_items(answer)) if item]
    gold = [set(map(normalised, aliases)) for aliases in answers]
    right = sum(any(item in aliases for aliases in gold) for item in items)
    found = sum(not aliases.isdisjoint(items) for aliases in gold)
    return {
        "qampari_precision": right / len(items) if items else 0.0,
        "qampari_recall_top5": min(5, found) / min(5, len(gold)),
    }


@dataclass(frozen=True)
class AlceScorer:
    """With `is_list`, the answer is QAMPARI's comma-separated list. Under the strict rules, a `reader` takes
    the place of the `splitter`, for answers that are more than plain sentences, and every mark counts.
    `place_of` says which passage a mark's number names.
    """

    judge: Judge
    rules: Rules = "alce"
    is_list: bool = False
    splitter: Splitter = split_sentences
    reader: Callable[[str], list[Sentence]] | None = None
    place_of: Callable[[int], int] = int

    def _text(self, output: str) -> str:
        if self.reader and self.rules == "strict":
            output = MARKS.sub(lambda m: "".join(f"[{n}]" for n in numbers_in(m[0])), without_thoughts(output))
        return cleaned(output, self.rules)

    def statements(self, question: str, output: str, docs: Sequence[Document]) -> list[Statement]:
        reader = self.reader if self.rules == "strict" else None
        if reader and not self.is_list:
            read = [(one.numbers, one.text) for one in reader(output)]
        else:
            text = self._text(output)
            sentences = [f"{question} {item}" for item in list_items(text)] if self.is_list else self.splitter(text)
            read = list(map(numbers_and_claim, sentences))
        most = None if reader else MAX_CITATIONS
        return [citing(claim, list(map(self.place_of, numbers)), docs, self.rules, most) for numbers, claim in read]

    def score(
        self, question: str, output: str, docs: Sequence[Document] | None, gold: Gold, at_most: bool = False
    ) -> dict[str, float]:
        """A verdict that could not be read counts against the answer or, with `at_most`, for it."""
        answer, scores = without_marks(self._text(output)), dict[str, float]()
        if gold.short_answers:
            scores |= _short_answers(answer, gold.short_answers)
        if gold.answers and self.is_list:
            scores |= _listed_answers(answer, gold.answers)
        if gold.claims:
            verdicts = self.judge([Pair(answer, claim) for claim in gold.claims]) if answer.strip() else []
            found = sum(one.supported or (at_most and isinstance(one, UnreadVerdict)) for one in verdicts)
            scores["claim_recall"] = found / len(gold.claims)
        if docs is not None:
            supports = supports_of(self.statements(question, output, docs), self.judge)
            if supports or self.rules == "strict":
                bounded = [support.bound(at_most) for support in supports]
                scores["citation_recall"], scores["citation_precision"] = recall_and_precision(bounded)
        return scores
