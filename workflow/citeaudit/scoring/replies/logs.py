"""Scoring replies that were generated elsewhere."""

import re

from citeaudit.datasets.bm25 import best_passage
from citeaudit.datasets.types import Collection, Question
from citeaudit.scoring.replies import controls
from citeaudit.scoring.replies.baselines import Layout, layout_of
from citeaudit.scoring.replies.extractors import extract
from citeaudit.scoring.replies.form import EXTRACTORS, ReplyForm
from citeaudit.scoring.replies.json_prefix import read_prefix
from citeaudit.scoring.replies.metrics import METRICS, NEED_CONTEXT
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import check_reply_form, response_schema
from citeaudit.scoring.replies.scores import Scorer, metrics_for
from citeaudit.stats.controls import Control
from citeaudit.stats.intervals import Estimate
from citeaudit.stats.samples import RATE, Scale, Scores, collect

# A log need not say how its reply ended, how many tokens it had, or what the example turns held.
_UNKNOWN = ("truncated", "error", "tokens", "cited_from_example")
_SAME_FOR_ALL_EXTRACTORS = ("valid", "invalid", "fabricated_listed", "fabricated_in_response", "answer_f1")
_OF_LOGS = (
    *("id_precision", "id_recall", "retrieval_recall", "id_recall_of_retrieved", "success_given_retrieval"),
    *("abstained_without_gold", "abstained_after_retrieval_miss", "abstained_with_gold"),
)
_NEED_NO_GOLD = (*_SAME_FOR_ALL_EXTRACTORS, "cites", "hallucination", "fabricated", "id_precision")
_UNFINISHED = re.compile(r"length|max.*tokens|error|abort|content.?filter|time.?out|truncat")
_ARM = "logged"


def _named(metric: str, extractor: str) -> str:
    return metric if extractor == "tag" else f"{metric}_{extractor}"


def _record(question: Question, collection: Collection) -> GuidedRecord:
    return GuidedRecord(
        id=question.id,
        question=question.text,
        answer=question.answer,
        gold_ids=[passage.id for passage in question.gold],
        # With no context, any ID of the corpus is one that `mention` should find.
        context_ids=[passage.id for passage in question.context or [*question.gold, *collection.corpus]],
        example_ids=[],
        text=question.reply or "",
    )


def _retrieved(question: Question) -> list[str]:
    return [passage.id for passage in question.gold if passage.id in {shown.id for shown in question.context}]


def _of_retrieval(question: Question, cites: bool) -> Scores:
    """A reply abstains when it cites nothing, which is right where it was shown no gold passage."""
    if not question.gold:
        return {"abstained_without_gold": not cites}
    if not question.context:
        return {"abstained_with_gold": not cites}
    found = _retrieved(question)
    abstained = "abstained_with_gold" if found else "abstained_after_retrieval_miss"
    return {"retrieval_recall": len(found) / len(question.gold), abstained: not cites}


def _of_ids(question: Question, cited: list[str]) -> Scores:
    right, scores = sum(passage.id in cited for passage in question.gold), Scores()
    if question.gold:
        scores["id_recall"] = right / len(question.gold)
    if cited:
        scores["id_precision"] = right / len(cited)
    if found := _retrieved(question):
        scores["id_recall_of_retrieved"] = sum(name in cited for name in found) / len(found)
        scores["success_given_retrieval"] = 0 < right == len(cited)
    return scores


def score_logs(collection: Collection, form: ReplyForm) -> tuple[dict[str, Scores], dict[str, Scale]]:
    """Scores by question, and their scales. `tag` gives `success`; the others `success_json`, `success_mention`."""
    check_reply_form(form)
    scorer = Scorer(response_schema(form, set()), form)
    scores: dict[str, Scores] = {}
    records = []
    for question in collection.questions:
        records.append(record := _record(question, collection))
        cited = {name: extract(name, record.text, form, record.context_ids) or [] for name in EXTRACTORS}
        scores[record.id] = _of_retrieval(question, bool(cited["mention"])) | {
            _named(name, extractor): value
            for extractor in EXTRACTORS
            for name, value in (scorer.score(record, extractor) | _of_ids(question, cited[extractor])).items()
            if name not in _UNKNOWN
            and (question.gold or name in _NEED_NO_GOLD)
            and (question.context or name not in NEED_CONTEXT)
            and (extractor == "tag" or name not in _SAME_FOR_ALL_EXTRACTORS)
        }
    scales = metrics_for(records) | dict.fromkeys(_OF_LOGS, RATE)
    return scores, {_named(name, extractor): scale for name, scale in scales.items() for extractor in EXTRACTORS}


def layouts_in(collection: Collection) -> dict[str, Layout]:
    """Of the rows that have their passages, with a gold one among them."""
    return {q.id: layout_of(_record(q, collection), best_passage(q)) for q in collection.questions if _retrieved(q)}


def _unfinished(question: Question) -> bool:
    """By the log's own word or, where the reply is empty or JSON that stops short, by its text."""
    text = re.sub(r"^```\w*", "", (question.reply or "").strip())
    prefix = read_prefix(text.encode(errors="replace")) if text.lstrip().startswith("{") else None
    return bool(_UNFINISHED.search(question.finish or "") or not text or (prefix and prefix.unfinished))


def controls_of(collection: Collection, scores: dict[str, Scores], layouts: dict[str, Layout]) -> list[Control]:
    """A log holds one system, so the comparison that `extractor` checks is that with chance."""
    ended: dict[str, Scores] = {question.id: {"cut": _unfinished(question)} for question in collection.questions}
    cut_off = controls.cut_off_control(_ARM, collect([ended], {"cut": RATE})["cut"])
    if not layouts:
        return [cut_off]
    metric = "first_cited_gold"
    samples = collect([scores], {_named(metric, extractor): METRICS[metric] for extractor in EXTRACTORS})
    first_gold = {str(extractor): samples[_named(metric, extractor)] for extractor in EXTRACTORS}
    # A system that writes its IDs bare has not failed to read.
    chosen = "tag" if first_gold["tag"].denominators.any() else "mention"
    measured = {name: controls.against_chance(sample, layouts) for name, sample in first_gold.items()}
    leads = {name: one.found.value - one.chance for name, one in measured.items()}
    other = controls.most_opposed(ours := leads.pop(chosen), leads)
    found, chance = measured[other].found, measured[other].chance
    lead = Estimate(found.value - chance, found.low - chance, found.high - chance, found.n, found.method)
    return [
        *controls.reading_controls(_ARM, {metric: first_gold[chosen]}, layouts),
        cut_off,
        controls.extractor_control(f"{_ARM} against chance", metric, ours, other, lead),
    ]
