"""The Turkish statute CSV."""

import re
from pathlib import Path

from citeaudit.datasets.rows import read_rows
from citeaudit.datasets.squad import passage_from_text
from citeaudit.datasets.types import Collection, Question
from citeaudit.errors import InputError

COLUMNS = ("soru", "cevap", "context", "kaynak", "madde_no", "source_origin")
# The file's other rows are made from templates.
_WRITTEN_ROWS = "kaggle_batuhankalem"
# Only some passages start with their article's number, which could give the gold one away.
_HEADING = re.compile(r"^(?:(?:ek|geçici)\s+)?madde\s+\d+(?:/\w)?[\s.:–—-]*", re.IGNORECASE)


def read_statutes(path: Path, encoding: str) -> Collection:
    rows = read_rows(path, lambda names: set(COLUMNS) <= set(names), ", ".join(COLUMNS), encoding)
    questions: list[Question] = []
    for row in rows:
        question, answer, context, law, article, origin = (str(row.fields.get(name, "")) for name in COLUMNS)
        if origin != _WRITTEN_ROWS:
            continue
        if not question or not context:
            raise InputError(f"{row.where}: the {'context' if question else 'question'} is empty")
        group = f"{law} {article.strip('-–. ')}" if article else None
        passage = passage_from_text(_HEADING.sub("", context), group)
        questions.append(Question(str(len(questions) + 1), question, (passage,), answer or None))
    corpus = {question.gold[0].id: question.gold[0] for question in questions}
    notes = {"layout": "Turkish statutes", "left out": f"{len(rows) - len(questions)} templated rows"}
    return Collection(questions, list(corpus.values()), notes=notes)
