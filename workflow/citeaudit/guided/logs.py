"""Scoring replies that were generated elsewhere."""

from citeaudit.config.guided import EXTRACTORS, ReplyForm
from citeaudit.datasets.types import Collection
from citeaudit.guided.schema import check_reply_form, response_schema
from citeaudit.guided.scores import NEED_CONTEXT, Scorer, metrics_for
from citeaudit.records.types import GuidedRecord
from citeaudit.stats.samples import Scale, Scores

# A log does not say how its reply ended, how many tokens it had, or what the example turns held.
_UNKNOWN = ("truncated", "error", "tokens", "cited_from_example")
_SAME_FOR_ALL_EXTRACTORS = ("valid", "invalid", "fabricated_listed", "fabricated_in_response", "answer_f1")


def score_logs(collection: Collection, form: ReplyForm) -> tuple[dict[str, Scores], dict[str, Scale]]:
    """Scores by question, and their scales. `tag` gives `success`; the others `success_json`, `success_mention`."""
    check_reply_form(form)
    scorer = Scorer(response_schema(form, set()), form)
    scores: dict[str, Scores] = {}
    records = []
    for question in collection.questions:
        record = GuidedRecord(
            id=question.id,
            question=question.text,
            answer=question.answer,
            gold_ids=[passage.id for passage in question.gold],
            # With no context, any ID of the corpus is one that `mention` should find.
            context_ids=[passage.id for passage in question.context or [*question.gold, *collection.corpus]],
            example_ids=[],
            text=question.reply or "",
        )
        records.append(record)
        scores[record.id] = {
            name if extractor == "tag" else f"{name}_{extractor}": value
            for extractor in EXTRACTORS
            for name, value in scorer.score(record, extractor).items()
            if name not in _UNKNOWN
            and (question.context or name not in NEED_CONTEXT)
            and (extractor == "tag" or name not in _SAME_FOR_ALL_EXTRACTORS)
        }
    scales = {
        name + suffix: scale for name, scale in metrics_for(records).items() for suffix in ("", "_json", "_mention")
    }
    return scores, scales
