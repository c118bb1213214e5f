"""What a judge is asked about a reply: whether it states the reference answer."""

from citeaudit.records import VerdictsRecord
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.scoring.replies.extractors import answer_text
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.text import search_terms, spellings, words


def grading_pairs(record: GuidedRecord, form: ReplyForm) -> list[Pair]:
    """None where there is no reference, or no answer to set against it."""
    if not record.answer or not (answer := answer_text(record.text, form)):
        return []
    return [Pair(f"Question: {record.question}\nAnswer: {answer}", f"The answer is: {record.answer}")]


def states_reference(record: GuidedRecord, form: ReplyForm) -> bool:
    """The `overlap` judge: the answer has most of the reference's words. The question counts for nothing."""
    answer = set(search_terms(answer_text(record.text, form)))
    reference = words(record.answer or "")
    reference = [word for word in reference if word.lower() not in ("a", "an", "the")] or reference
    return 2 * sum(not answer.isdisjoint(spellings(word)) for word in reference) > len(reference)


def judged_correct(stored: VerdictsRecord) -> bool:
    return any(verdict.supported for verdict in stored.verdicts.values())
