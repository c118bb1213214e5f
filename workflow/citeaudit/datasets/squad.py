"""The SQuAD layout."""

import re
from typing import Any

from citeaudit.datasets.rows import FileRow, as_text, keyed
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError
from citeaudit.files import digest


def passage_from_text(text: str, group: str | None = None, title: str = "") -> Passage:
    """Named by its content, so that copies of a passage are one passage."""
    return Passage(digest(text.split())[:16], text, group, title)


def span_of(answer: str, passage: Passage, near: object = 0) -> dict[str, tuple[int, int]]:
    """As `Question.evidence`. Of several places, the nearest to an offset, which trimming the text may have moved."""
    places = [found.span() for found in re.finditer(re.escape(answer), passage.text)] if answer else []
    offset = near if isinstance(near, int) else 0
    return {passage.id: min(places, key=lambda place: abs(place[0] - offset))} if places else {}


def objects_under(holder: dict[str, Any], key: str, where: str) -> list[dict[str, Any]]:
    items = holder.get(key)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{where}: this layout needs a list of objects under {key!r}")
    return [keyed(item) for item in items]


def read_squad(articles: list[FileRow]) -> Collection:
    questions: list[Question] = []
    corpus, unanswerable = {}, 0
    for article in articles:
        for number, paragraph in enumerate(objects_under(article.fields, "paragraphs", article.where), 1):
            where = f"{article.where}, paragraph {number}"
            if not (text := as_text(paragraph.get("context"))):
                raise InputError(f"{where}: the context is empty")
            passage = passage_from_text(text)
            corpus[passage.id] = passage
            for item in objects_under(paragraph, "qas", where):
                if as_text(item.get("is_impossible")).lower() == "true":
                    unanswerable += 1
                    continue
                name = as_text(item.get("id")) or str(len(questions) + 1)
                if not (question := as_text(item.get("question"))):
                    raise InputError(f"{where}, question {name!r}: the question is empty")
                answers = objects_under(item, "answers", where) if item.get("answers") else [{}]
                answer = as_text(answers[0].get("text"))
                evidence = span_of(answer, passage, answers[0].get("answer_start"))
                questions.append(Question(name, question, (passage,), answer or None, evidence=evidence))
    notes = {"layout": "SQuAD"} | ({"left out": f"{unanswerable} marked impossible"} if unanswerable else {})
    return Collection(questions, list(corpus.values()), notes=notes)
