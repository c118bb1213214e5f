"""A reply's metrics, and what each depends on."""

from citeaudit.stats.samples import COUNT, RATE, Scale

METRICS: dict[str, Scale] = {
    "success": RATE,
    "valid_success": RATE,
    "cites": RATE,
    "success_given_citation": Scale(conditional=True),
    "first_cited_gold": Scale(conditional=True),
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
    "fabricated_per_reference": Scale(bounded=False),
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
_OF_OTHER_IDS = frozenset({"fabricated", "fabricated_per_reference", "cited_from_example", "cited_invented"})
NEED_CONTEXT = _OF_OTHER_IDS | {"fabricated_listed", "fabricated_in_response", "cited_wrong"}
# The metrics that ask whether the right passage was cited, and all that depend on the extractor.
OF_ACCURACY = frozenset(
    {"success", "valid_success", "success_given_citation", "first_cited_gold", "hallucination", "reference_recall"}
    | {f"false_positives_per_{unit}" for unit in ("reference", "cited", "sample")}
    | {"missed_per_query", "cited_gold", "cited_wrong"}
)
OF_EXTRACTED_IDS = OF_ACCURACY | _OF_OTHER_IDS | {"cites", "extraction_failed"}
