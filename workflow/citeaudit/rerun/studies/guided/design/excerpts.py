"""Cutting a context's passages to a few sentences, so that a question costs fewer tokens."""

from dataclasses import replace
from functools import lru_cache

from citeaudit.datasets.bm25 import Bm25
from citeaudit.datasets.types import Passage, Question
from citeaudit.sentences import split_sentences

Span = tuple[int, int]


@lru_cache(maxsize=4096)
def _sentence_spans(text: str) -> list[Span]:
    starts = [0]
    for sentence in split_sentences(text)[1:]:
        if (start := text.find(sentence, starts[-1] + 1)) > 0:
            starts.append(start)
    return list(zip(starts, [*starts[1:], len(text)], strict=True))


def _windows(text: str, sentences: int, evidence: Span | None) -> list[str]:
    """Each run of so many sentences that holds the evidence. Longer evidence is kept whole."""
    spans, first, last = _sentence_spans(text), None, 0
    if evidence:
        start = evidence[1] - len(text[slice(*evidence)].lstrip())
        if held := [n for n, (left, right) in enumerate(spans) if left < evidence[1] and start < right]:
            first, last = held[0], held[-1]
            sentences = max(sentences, len(held))
    size = min(sentences, len(spans))
    starts = [n for n in range(len(spans) - size + 1) if first is None or n <= first <= last < n + size]
    return [text[spans[n][0] : spans[n + size - 1][1]].strip() for n in starts]


def _excerpt(passage: Passage, question: Question, sentences: int) -> Passage:
    windows = _windows(passage.text, sentences, question.evidence.get(passage.id))
    answer, is_gold = (question.answer or "").casefold(), passage in question.gold
    # Where it can be helped, the answer stands in the gold excerpt, and in no distractor's.
    windows = [window for window in windows if (answer in window.casefold()) == is_gold] or windows
    query = f"{question.text} {answer}" if is_gold else question.text
    return replace(passage, text=windows[Bm25(windows).rank(query)[0] if len(windows) > 1 else 0])


def with_excerpts(question: Question, sentences: int) -> Question:
    """A distractor keeps the sentences most like the question, so that the cut does not give the gold away."""
    cut = {passage: _excerpt(passage, question, sentences) for passage in question.context}
    gold = tuple(cut.get(passage, passage) for passage in question.gold)
    return replace(question, gold=gold, context=tuple(cut.values()), evidence={})
