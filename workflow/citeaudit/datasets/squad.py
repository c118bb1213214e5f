"""The SQuAD layout."""

from typing import Any

from citeaudit.datasets.rows import Row, as_text, keyed
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError
from citeaudit.files import digest


def passage_from_text(text: str, group: str | None = None) -> Passage:
    """Named by its content, so that copies of a passage are one passage."""
    return Passage(digest(text.split())[:16], text, group)


def _objects(holder: dict[str, Any], key: str, where: str) -> list[dict[str, Any]]:
    items = holder.get(key)
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise InputError(f"{where}: the SQuAD layout needs a list of objects under {key!r}")
    return [keyed(item) for item in items]


def read_squad(articles: list[Row]) -> Collection:
    questions: list[Question] = []
    corpus, unanswerable = {}, 0
    for article in articles:
        for number, paragraph in enumerate(_objects(article.fields, "paragraphs", article.where), 1):
            where = f"{article.where}, paragraph {number}"
            if not (text := as_text(paragraph.get("context"))):
                raise InputError(f"{where}: the context is empty")
            passage = passage_from_text(text)
            corpus[passage.id] = passage
            for item in _objects(paragraph, "qas", where):
                if as_text(item.get("is_impossible")).lower() == "true":
                    unanswerable += 1
                    continue
                name = as_text(item.get("id")) or str(len(questions) + 1)
                if not (question := as_text(item.get("question"))):
                    raise InputError(f"{where}, question {name!r}: the question is empty")
                answers = _objects(item, "answers", where) if item.get("answers") else [{}]
                questions.append(Question(name, question, (passage,), as_text(answers[0].get("text")) or None))
    notes = {"layout": "SQuAD"} | ({"left out": f"{unanswerable} marked impossible"} if unanswerable else {})
    return Collection(questions, list(corpus.values()), notes=notes)
