"""HotpotQA's and MuSiQue's layouts: several gold paragraphs a question, among distractors of its own."""

from collections.abc import Callable
from itertools import accumulate

from citeaudit.datasets.rows import FileRow, as_text
from citeaudit.datasets.squad import objects_under, passage_from_text, span_of
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError

Evidence = dict[str, tuple[int, int]]
Paragraphs = tuple[list[Passage], list[Passage], Evidence]


def _hotpotqa(row: FileRow) -> Paragraphs:
    facts: dict[str, list[int]] = {}
    for title, number in row.fields["supporting_facts"]:
        facts.setdefault(title, []).append(number)
    paragraphs, gold, evidence = [], [], {}
    for title, sentences in row.fields["context"]:
        paragraphs.append(passage := passage_from_text("".join(sentences).rstrip(), title=title))
        if title in facts:
            gold.append(passage)
            starts = [0, *accumulate(map(len, sentences))]
            # The published files name a few sentences that their paragraphs do not have.
            if numbers := [number for number in facts.pop(title) if 0 <= number < len(sentences)]:
                evidence[passage.id] = starts[min(numbers)], starts[max(numbers) + 1]
    for title in facts:
        raise InputError(f"{row.where}: the supporting paragraph {title!r} is not in `context`")
    return paragraphs, gold, evidence


def _musique(row: FileRow) -> Paragraphs:
    listed, evidence = objects_under(row.fields, "paragraphs", row.where), Evidence()
    paragraphs = [passage_from_text(p["paragraph_text"].strip(), title=as_text(p["title"])) for p in listed]
    by_number = {item.get("idx"): passage for item, passage in zip(listed, paragraphs, strict=True)}
    for hop in row.fields.get("question_decomposition") or []:
        if passage := by_number.get(hop["paragraph_support_idx"]):
            evidence |= span_of(as_text(hop["answer"]), passage)
    supporting = [as_text(item["is_supporting"]).lower() == "true" for item in listed]
    return paragraphs, [passage for passage, is_gold in zip(paragraphs, supporting, strict=True) if is_gold], evidence


LAYOUTS: dict[str, tuple[str, Callable[[FileRow], Paragraphs], str]] = {
    "hotpotqa": ("HotpotQA", _hotpotqa, "`context` as [title, sentences] and `supporting_facts` as [title, number]"),
    "musique": ("MuSiQue", _musique, "`paragraphs`, each with `title`, `paragraph_text` and `is_supporting`"),
}


def read_multihop(layout: str, rows: list[FileRow]) -> Collection:
    (title, read, needs), questions = LAYOUTS[layout], []
    answerable = [row for row in rows if as_text(row.fields.get("answerable")).lower() != "false"]
    for row in answerable:
        try:
            paragraphs, gold, evidence = read(row)
        except (KeyError, TypeError, ValueError, AttributeError) as error:
            raise InputError(f"{row.where}: {title}'s layout needs {needs}") from error
        if not (text := as_text(row.fields.get("question"))) or not gold:
            raise InputError(
                f"{row.where}: {'no paragraph is marked as supporting' if text else 'the question is empty'}"
            )
        name, answer = as_text(row.fields.get("id")) or str(row.number), as_text(row.fields.get("answer")) or None
        golden = tuple(dict.fromkeys(gold))
        questions.append(Question(name, text, golden, answer, candidates=tuple(paragraphs), evidence=evidence))
    corpus = {passage.id: passage for question in questions for passage in question.candidates}
    notes = {"left out": f"{len(rows) - len(answerable)} marked unanswerable"} if answerable != rows else {}
    return Collection(questions, list(corpus.values()), notes={"layout": title} | notes)
