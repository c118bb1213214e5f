"""Study 1's metrics for one reply."""

from typing import Literal, get_args

from citeaudit.config.guided import Extractor, ReplyForm
from citeaudit.guided.extractors import NOT_JSON, answer_text, extract, listed_ids, mentioned_ids, parse
from citeaudit.guided.schema import Schema, validator_for
from citeaudit.records.types import GuidedRecord
from citeaudit.stats.samples import COUNT, RATE, Scale, Scores
from citeaudit.text import token_f1

METRICS: dict[str, Scale] = {
    "success": RATE,
    "valid_success": RATE,
    "hallucination": RATE,
    "valid": RATE,
    "invalid": RATE,
    "truncated": RATE,
    "error": RATE,
    "fabricated": RATE,
    "fabricated_listed": RATE,
    "fabricated_in_response": RATE,
    "extraction_failed": RATE,
    "false_positives_per_reference": Scale(bounded=False),
    "false_positives_per_cited": RATE,
    "false_positives_per_sample": COUNT,
    "reference_recall": RATE,
    "missed_per_query": COUNT,
    "cited_gold": COUNT,
    "cited_wrong": COUNT,
    "cited_from_example": COUNT,
    "cited_invented": COUNT,
    "answer_f1": RATE,
    "judged_correct": RATE,
    "tokens": COUNT,
    "seconds": COUNT,
}
# The metrics that depend on what else was in the conversation.
NEED_CONTEXT = (
    "fabricated",
    "fabricated_listed",
    "fabricated_in_response",
    "cited_wrong",
    "cited_from_example",
    "cited_invented",
)
IdKind = Literal["gold", "wrong", "from_example", "invented"]


def metrics_for(records: list[GuidedRecord]) -> dict[str, Scale]:
    """With one gold passage a question, a miss is a yes or no, and gets the exact methods."""
    most_gold = max(len(record.gold_ids) for record in records)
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
        known, context = record.context_ids + record.example_ids, set(record.context_ids)
        extracted = extract(extractor, record.text, self._form, known)
        kinds = [kind_of(cited, record) for cited in extracted or []]
        gold, references = kinds.count("gold"), len(record.gold_ids)
        false, form = len(kinds) - gold, self.form_of(record)
        reply = parse(record.text, partial=True)
        response = str(reply.get(self._form.answer_field, "")) if isinstance(reply, dict) else ""
        scores: Scores = {
            "success": gold > 0 and false == 0,
            "valid_success": gold > 0 and false == 0 and form == "valid",
            "hallucination": false > 0,
            **{name: form == name for name in ("valid", "invalid", "truncated", "error")},
            "fabricated": not context.issuperset(extracted or []),
            "fabricated_listed": not context.issuperset(listed_ids(reply, self._form) or []),
            "fabricated_in_response": not context.issuperset(mentioned_ids(response, known)),
            "extraction_failed": extracted is None,
            "false_positives_per_reference": (false, references),
            "false_positives_per_cited": (false, len(kinds)),
            "false_positives_per_sample": false,
            "reference_recall": (gold, references),
            "missed_per_query": references - gold,
            **{f"cited_{kind}": kinds.count(kind) for kind in get_args(IdKind)},
            "tokens": len(record.token_ids),
            "seconds": record.seconds,
        }
        if record.answer:
            scores["answer_f1"] = token_f1(answer_text(record.text, self._form), record.answer)
        return scores
