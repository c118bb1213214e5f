"""The questions that every cell is asked, and the held-out ones that serve as example turns."""

import random
import string
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import islice

from citeaudit.datasets.bm25 import Bm25, best_passage
from citeaudit.datasets.settings import Split
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError
from citeaudit.files import seed_from
from citeaudit.rerun.studies.guided.design.excerpts import with_excerpts
from citeaudit.rerun.studies.guided.design.positions import balanced, rotated
from citeaudit.rerun.studies.guided.settings import Conversation
from citeaudit.text import count, search_terms

PAPER_ID_CHARACTERS = string.digits + string.ascii_uppercase + "._page"
_PAPER_ID_LENGTH = len("344.0321.DOR.2021_1630505603_page_623")


@dataclass(frozen=True)
class Trials:
    """Each question has its context. `left_out` counts the others, by reason."""

    examples: list[Question]
    tests: list[Question]
    left_out: dict[str, int]
    available: int
    rotations: dict[str, list[Question]] = field(default_factory=dict)

    def examples_for(self, question: Question) -> list[Question]:
        return self.rotations.get(question.id, self.examples)

    @cached_property
    def bm25_best(self) -> dict[str, str]:
        return {q.id: best_passage(q) for q in self.tests}


def paper_shaped_id(passage: Passage, seed: int) -> str:
    """Like 344.0321.DOR.2021_1630505603_page_623, and saying nothing about the passage."""
    draw = random.Random(seed_from(seed, "id", passage.id))
    letters = "".join(draw.choices(string.ascii_uppercase, k=3))
    return (
        f"{draw.randrange(100, 1000)}.{draw.randrange(10_000):04}.{letters}.{draw.randrange(2015, 2025)}"
        f"_{draw.randrange(1_500_000_000, 1_700_000_000)}_page_{draw.randrange(1, 1000)}"
    )


def _own_ids(collection: Collection) -> list[str]:
    return [p.id for p in [*collection.corpus, *(passage for one in collection.questions for passage in one.gold)]]


def id_characters(collection: Collection) -> set[str]:
    return set("".join(_own_ids(collection)) if collection.own_ids else PAPER_ID_CHARACTERS)


def longest_id(collection: Collection) -> int:
    return max(map(len, _own_ids(collection))) if collection.own_ids else _PAPER_ID_LENGTH


def _content_of(passage: Passage) -> str:
    """Copies that differ only in case, spacing or punctuation are one passage. One with no text is only its ID."""
    return " ".join(search_terms(passage.text.replace("ı", "i").replace("I", "i"))) or f"#{passage.id}"


class _Contexts:
    def __init__(self, collection: Collection, size: int, seed: int) -> None:
        self._corpus, self._size, self._seed = collection.corpus, size, seed
        self._content = cache(_content_of)

    @cached_property
    def _index(self) -> Bm25:
        return Bm25([passage.text for passage in self._corpus])

    def content(self, passages: Iterable[Passage]) -> set[str]:
        return set(map(self._content, passages))

    def without(self, question: Question, barred: set[str]) -> Question:
        return replace(question, context=tuple(p for p in question.context if self._content(p) not in barred))

    def _best_matches(self, question: Question) -> Iterable[Passage]:
        if own := question.candidates:
            return (own[position] for position in Bm25([passage.shown for passage in own]).rank(question.text))
        return (self._corpus[position] for position in self._index.rank(question.text))

    def complete(self, question: Question, barred: set[str]) -> Question:
        """Add the best BM25 matches that are neither gold nor barred. A given context only loses copies of the gold."""
        if question.context:
            gold = self.content(question.gold)
            kept = tuple(p for p in question.context if p in question.gold or self._content(p) not in gold)
            return replace(question, context=kept)
        context, groups = list(question.gold), {passage.group for passage in question.gold} - {None}
        barred = barred | self.content(question.gold)
        # With more gold passages than distractors, a random one would be right most of the time.
        size = max(self._size, 2 * len(question.gold)) if question.candidates else self._size
        for passage in self._best_matches(question):
            if len(context) >= size:
                break
            if self._content(passage) not in barred and passage.group not in groups:
                context.append(passage)
                barred.add(self._content(passage))
        random.Random(seed_from(self._seed, question.id, "position")).shuffle(context)
        return replace(question, context=tuple(context))


def prepare(
    collection: Collection,
    conversation: Conversation,
    seed: int,
    limit: int | None,
    skip: Sequence[str] = (),
    split: Split = "test",
) -> Trials:
    """The order is seeded, so fewer questions are the first few of more."""
    if not collection.questions:
        raise InputError("the data holds no question")
    contexts = _Contexts(collection, conversation.passages, seed)
    ordered = sorted(collection.questions, key=lambda question: seed_from(seed, question.id, "order"))
    # Questions on one passage are not independent, so only the first of them is asked.
    by_gold: dict[frozenset[str], list[Question]] = {}
    for question in ordered:
        by_gold.setdefault(frozenset(contexts.content(question.gold)), []).append(question)
    groups = list(by_gold.values())
    held_out = [first for first, *_ in groups[: conversation.examples]]
    # The second is the development split, which so takes no question from the test.
    rest = [one for group in groups[len(held_out) :] for one in group[split == "development" :][:1]]
    if split == "development" and not rest:
        raise InputError("the development split is each gold passage's second question, and this data has none")
    only_their_own = contexts.content(collection.corpus) - contexts.content(p for q in held_out for p in q.gold)
    # Where full examples would use up most of a small corpus, they distract only with each other's passages.
    for barred in (set(), only_their_own):
        examples = [contexts.complete(contexts.without(question, barred), barred) for question in held_out]
        shown = contexts.content(passage for example in examples for passage in example.context)
        unseen = [question for question in rest if not shown & contexts.content(question.gold)]
        if 2 * len(unseen) > len(rest):
            break
    wanted = [question for question in unseen if question.id not in skip]
    if not wanted:
        raise InputError(
            f"too few questions: of {count(len(ordered), 'question')}, {conversation.examples} are needed for the "
            "example turns, and no other is left that shares no passage with them; add questions, or use fewer turns"
        )
    tests = [contexts.complete(question, shown) for question in islice(wanted, limit)]
    if sentences := conversation.sentences:
        examples, tests = ([with_excerpts(q, sentences) for q in group] for group in (examples, tests))
    if not collection.own_ids:
        examples, tests = ([_with_paper_ids(q, seed) for q in group] for group in (examples, tests))
    left_out = {
        "same gold passages as another question": len(ordered) - len(held_out) - len(rest),
        "its gold passage is shown in an example turn": len(rest) - len(unseen),
        "skipped as too long": len(unseen) - len(wanted),
        "beyond the number of questions asked for": len(wanted) - len(tests),
    }
    trials = Trials(examples, tests, {reason: number for reason, number in left_out.items() if number}, len(wanted))
    given = any(question.context for question in collection.questions)
    if conversation.reorder or (conversation.gold_position == "balanced" and not given):
        placed = balanced(tests, seed)
        rotations = {question.id: rotated(examples, block) for question, block in placed}
        return replace(trials, tests=[question for question, _ in placed], rotations=rotations)
    return trials


def _with_paper_ids(question: Question, seed: int) -> Question:
    def renamed(passages: tuple[Passage, ...]) -> tuple[Passage, ...]:
        return tuple(replace(passage, id=paper_shaped_id(passage, seed)) for passage in passages)

    return replace(question, gold=renamed(question.gold), context=renamed(question.context))
