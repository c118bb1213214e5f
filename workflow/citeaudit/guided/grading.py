"""What a judge is asked about a reply: whether it states the reference answer."""

from citeaudit.attribution.judges import Pair
from citeaudit.config.guided import ReplyForm
from citeaudit.guided.extractors import answer_text
from citeaudit.records.types import GuidedRecord, VerdictsRecord


def grading_pairs(record: GuidedRecord, form: ReplyForm) -> list[Pair]:
    """None where there is no reference, or no answer to set against it."""
    if not record.answer or not (answer := answer_text(record.text, form)):
        return []
    return [Pair(f"Question: {record.question}\nAnswer: {answer}", f"The answer is: {record.answer}")]


def judged_correct(stored: VerdictsRecord) -> bool:
    return any(verdict.supported for verdict in stored.verdicts.values())
