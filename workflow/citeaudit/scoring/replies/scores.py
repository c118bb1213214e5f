"""The scores of one reply."""

from typing import Literal, get_args

from citeaudit.scoring.replies.extractors import (
    NOT_JSON,
    answer_text,
    extract,
    listed_ids,
    mentioned_ids,
    parse,
    reply_object,
)
from citeaudit.scoring.replies.form import Extractor, ReplyForm
from citeaudit.scoring.replies.metrics import METRICS
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import Schema, validator_for
from citeaudit.stats.samples import Scale, Scores
from citeaudit.text import token_f1

IdKind = Literal["gold", "wrong", "from_example", "invented"]
_KIND_METRICS = {kind: f"cited_{kind}" for kind in get_args(IdKind)}


def metrics_for(records: list[GuidedRecord]) -> dict[str, Scale]:
    """With one gold passage a question, a miss is a yes or no, and gets the exact methods."""
    most_gold = max(1, *(len(record.gold_ids) for record in records))
    return METRICS | dict.fromkeys(("missed_per_query", "cited_gold"), Scale(high=most_gold, is_rate=False))


def kind_of(cited: str, record: GuidedRecord) -> IdKind:
    if cited in record.gold_ids:
        return "gold"
    if cited in record.context_ids:
        return "wrong"
    return "from_example" if cited in record.example_ids else "invented"


class Scorer:
    def __init__(self, schema: Schema, form: ReplyForm) -> None:
        self._validator = validator_for(schema)
        self._form = form

    def form_of(self, record: GuidedRecord) -> Literal["valid", "invalid", "truncated", "error"]:
        if record.finish != "stop":
            return "error" if record.finish == "error" else "truncated"
        reply = parse(record.text)
        return "valid" if reply is not NOT_JSON and self._validator.is_valid(reply) else "invalid"

    def score(self, record: GuidedRecord, extractor: Extractor) -> Scores:
        scores = self.reply_scores(record)
        scores |= self.citation_scores(record, extractor, bool(scores["valid"]))
        return {metric: scores[metric] for metric in METRICS if metric in scores}

    def reply_scores(self, record: GuidedRecord) -> Scores:
        """The metrics that no extractor changes."""
        form, reply, context = self.form_of(record), reply_object(record.text, self._form), set(record.context_ids)
        response = str(reply.get(self._form.answer_field, "")) if reply else ""
        mentioned = mentioned_ids(response, record.context_ids + record.example_ids)
        scores: Scores = {
            **{name: form == name for name in ("valid", "invalid", "truncated", "error")},
            "fabricated_listed": not context.issuperset(listed_ids(reply, self._form) or []),
            "fabricated_in_response": not context.issuperset(mentioned),
            "tokens": record.tokens,
        }
        if record.answer:
            scores["answer_f1"] = token_f1(answer_text(record.text, self._form), record.answer)
        return scores

    def citation_scores(self, record: GuidedRecord, extractor: Extractor, valid: bool) -> Scores:
        extracted = extract(extractor, record.text, self._form, record.context_ids + record.example_ids)
        kinds = [kind_of(cited, record) for cited in extracted or []]
        gold, references = kinds.count("gold"), len(record.gold_ids)
        false = len(kinds) - gold
        return {
            "success": gold > 0 and false == 0,
            "valid_success": gold > 0 and false == 0 and valid,
            "cites": bool(kinds),
            "success_given_citation": (gold > 0 and false == 0, bool(kinds)),
            "first_cited_gold": (kinds[:1] == ["gold"], bool(kinds)),
            "hallucination": false > 0,
            "fabricated": not set(record.context_ids).issuperset(extracted or []),
            "extraction_failed": extracted is None,
            "false_positives_per_reference": (false, references),
            "fabricated_per_reference": (false - kinds.count("wrong"), references),
            "false_positives_per_cited": (false, len(kinds)),
            "false_positives_per_sample": false,
            "reference_recall": (gold, references),
            "missed_per_query": references - gold,
            **{metric: kinds.count(kind) for kind, metric in _KIND_METRICS.items()},
        }
