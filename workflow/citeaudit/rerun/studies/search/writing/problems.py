"""A question of study 2, with the passages that may be searched for it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from citeaudit.datasets.alce import Item
from citeaudit.datasets.bm25 import Bm25
from citeaudit.datasets.settings import AlceTask
from citeaudit.engines.base import Runtime
from citeaudit.errors import InputError
from citeaudit.files import seed_from
from citeaudit.records import Document, Gold
from citeaudit.rerun.studies.search.settings import Retrieval, SearchJob

Retriever = Callable[[str, int], list[Document]]
_GOLD_FIELDS = {"asqa": ("short_answers", "qa_pairs"), "qampari": ("answers",) * 2, "eli5": ("claims",) * 2}


@dataclass
class Problem:
    """`passages` collects what was retrieved; steps refer to it by position. `unrelated` is another question's."""

    id: str
    question: str
    task: AlceTask
    retriever: Retriever
    gold: Gold = field(default_factory=Gold)
    passages: list[Document] = field(default_factory=list)
    unrelated: Document | None = None

    def retrieve(self, query: str, count: int) -> list[int]:
        # A small model's queries are often poor, so the question is always part of the search.
        found = self.retriever(f"{self.question} {query}".strip(), count)
        self.passages += [passage for passage in found if passage not in self.passages]
        return [self.passages.index(passage) for passage in found]


def make_retriever(docs: Sequence[Document], retrieval: Retrieval, runtime: Runtime) -> Retriever:
    corpus = list({(doc.title, doc.text): doc for doc in docs}.values())
    texts = [f"{doc.title}\n{doc.text}" for doc in corpus]

    @cache
    def ranker() -> Callable[[str], list[int]]:
        if retrieval.retriever == "bm25":
            return Bm25(texts).rank
        from citeaudit.rerun.studies.search.writing.dense import DenseIndex

        return DenseIndex(texts, retrieval.retriever, runtime).rank

    return lambda query, count: [corpus[position] for position in ranker()(query)[:count]]


def problems_for(job: SearchJob, task: AlceTask, items: list[Item], runtime: Runtime) -> list[Problem]:
    """The first questions of a seeded order are the development split, and are never tested on."""
    retrieval, (gold_field, named) = job.procedure.retrieval, _GOLD_FIELDS[task]
    pooled = make_retriever([doc for item in items for doc in item.docs or []], retrieval, runtime)
    problems = {}
    for number, item in enumerate(items, 1):
        needed = {"question": item.question, "docs": item.docs, named: getattr(item.gold, gold_field)}
        if lacking := [name for name, value in needed.items() if not value]:
            raise InputError(f"{item.where}: `{lacking[0]}` is missing or empty")
        if (name := item.id or str(number)) in problems:
            raise InputError(f"{item.where}: the ID {name!r} is used twice")
        retriever = pooled if retrieval.corpus == "pooled" else make_retriever(item.docs or [], retrieval, runtime)
        others = (items[(number + step) % len(items)].docs or [] for step in range(len(items) - 1))
        unrelated = next((doc for docs in others for doc in docs if doc not in (item.docs or [])), None)
        problems[name] = Problem(name, (item.question or "").strip(), task, retriever, item.gold, unrelated=unrelated)
    ordered = sorted(problems.values(), key=lambda problem: seed_from(job.procedure.seed, problem.id, "order"))
    split = ordered[: job.development] if job.split == "development" else ordered[job.development :]
    if not split:
        raise InputError(f"the {job.split} split is empty: {len(items)} questions, {job.development} for development")
    if job.offset >= len(split):
        raise InputError(
            f"offset is {job.offset}, which leaves none of the {len(split)} questions of the {job.split} split"
        )
    return split[job.offset :][: job.questions]
