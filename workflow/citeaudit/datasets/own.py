"""A user's own questions: with their passages, with gold passages only, or with gold IDs and a corpus."""

import json
import re
from collections.abc import Container
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import Any

from citeaudit.datasets.columns import PASSAGE_ID_NAMES, USUAL_NAMES, columns_for, first_present, map_columns
from citeaudit.datasets.field_paths import with_paths
from citeaudit.datasets.lists import bare_ids, items_of, whole_number
from citeaudit.datasets.rows import FileRow, as_text, keyed, read_rows
from citeaudit.datasets.settings import Reading, Role
from citeaudit.datasets.squad import passage_from_text, read_squad
from citeaudit.datasets.tags import TAG, embedded_passages, has_tags
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError

_EVIDENCE: tuple[Role, ...] = ("passages", "gold_passage", "gold_ids")
_WORDS_IN_AN_ID = 3
_WANTED = "a question and its gold passages or gold IDs (name yours with --column question=NAME)"


def _whole(passage: Passage, where: str) -> Passage:
    if not passage.id or not passage.text:
        shown = passage.id or passage.text[:40]
        raise InputError(f"{where}: the passage {shown!r} has no {'text' if passage.id else 'ID'}")
    return passage


class _Corpus:
    """Every passage seen so far. One ID never has two texts."""

    def __init__(self, need_texts: bool) -> None:
        self._need_texts = need_texts
        self.passages: dict[str, Passage] = {}
        self._origins: dict[str, str] = {}

    def add(self, passage: Passage, where: str) -> Passage:
        if passage.id and not passage.text and (passage.id in self.passages or not self._need_texts):
            return self.passages.get(passage.id, passage)
        known = self.passages.setdefault(_whole(passage, where).id, passage)
        first = self._origins.setdefault(passage.id, where)
        if known.text.split() != passage.text.split():
            raise InputError(f"{where}: the ID {passage.id!r} has two texts; the other is in {first}")
        return known

    def add_given(self, item: Any, where: str) -> list[Passage]:
        """In one text with tags, an ID may name a page, of which each row has its own chunks."""
        if not has_tags(item):
            return [self.add_object(item, None, where)]
        passages = [_whole(passage, where) for passage in embedded_passages(item)]
        for passage in passages:
            self.passages.setdefault(passage.id, passage)
        return passages

    def add_object(self, item: Any, text_column: str | None, where: str) -> Passage:
        if not isinstance(item, dict):
            raise InputError(f"{where}: each passage needs an `id` and a `text`, or a tag, not {repr(item)[:60]}")
        fields = keyed(item)
        name = first_present(PASSAGE_ID_NAMES, fields)
        text = text_column or first_present(USUAL_NAMES["text"], fields)
        return self.add(Passage(as_text(fields.get(name or "")), as_text(fields.get(text or ""))), where)


def _is_header(names: list[str], reading: Reading) -> bool:
    evidence = any(columns_for(role, names, reading.columns) for role in _EVIDENCE)
    return evidence and bool(columns_for("question", names, reading.columns))


def read_own(path: Path, reading: Reading, corpus_path: Path | None) -> Collection:
    rows = read_rows(path, partial(_is_header, reading=reading), _WANTED, reading.encoding, reading.sheet)
    return own_collection(path, with_paths(rows, reading.columns.values()), reading, corpus_path)


def own_collection(
    path: Path, rows: list[FileRow], reading: Reading, corpus_path: Path | None, need_texts: bool = True
) -> Collection:
    """Without `need_texts`, it is a log: an ID may have no text, and gold may be none, or not among the passages."""
    if "paragraphs" in rows[0].fields:
        return read_squad(rows)
    names = list(dict.fromkeys(name for row in rows for name in row.fields))
    columns = map_columns(names, reading.columns, path)
    if not _is_header(names, reading):
        raise InputError(f"{path}: each row needs {_WANTED}; columns found: {', '.join(names)}")
    firsts = [
        item for name in columns.get("gold_passage", []) for item in items_of(rows[0].fields.get(name), rows[0].where)
    ]
    named = "gold_ids" in columns and any(
        isinstance(i, dict) and first_present(PASSAGE_ID_NAMES, keyed(i)) for i in firsts
    )
    if "passages" not in columns and (named or any(map(has_tags, firsts))):
        columns["passages"] = columns.pop("gold_passage")
    corpus = _Corpus(need_texts)
    if corpus_path:
        _read_corpus(corpus_path, reading, corpus)
    elif need_texts and not {"passages", "gold_passage"} & set(columns):
        raise InputError(f"{path}: has gold IDs but no passages; give the file that holds them with --corpus")
    if "passages" in columns and "gold_ids" not in columns:
        raise InputError(
            f"{path}: has passages but no gold IDs (name yours with --column gold_ids=NAME); "
            f"columns found: {', '.join(names)}"
        )
    questions = [_question(row, columns, corpus, need_texts, reading.absent_gold == "keep") for row in rows]
    if not {"passages", "reply"} & set(columns):
        questions = _one_a_question(questions)
    if len({question.id for question in questions} - {""}) < len(questions):
        # No column tells the questions apart, so they are numbered.
        questions = [replace(question, id=str(n)) for n, question in enumerate(questions, 1)]
        columns.pop("id", None)
    notes = {f"column for {role}": ", ".join(found) for role, found in columns.items()}
    if unused := [name for name in names if not any(name in found for found in columns.values())]:
        notes["columns not used"] = ", ".join(unused)
    if len(questions) < len(rows):
        notes["rows"] = f"{len(rows)}; those with the same question were joined"
    if need_texts and (absent := sum(not passage.text for question in questions for passage in question.gold)):
        notes["gold IDs that are not among the passages"] = f"{absent}, which are kept"
    own_ids = "gold_ids" in columns
    return Collection(questions, list(corpus.passages.values()), own_ids, notes)


def _one_a_question(rows: list[Question]) -> list[Question]:
    """A question with several gold passages is often saved as a row for each."""
    answers = {row.text: row.answer for row in reversed(rows) if row.answer}
    joined: dict[tuple[str, str | None], Question] = {}
    for row in rows:
        # With another answer, it is another question.
        key = (row.text, row.answer or answers.get(row.text))
        first = joined.setdefault(key, row)
        joined[key] = replace(first, gold=tuple(dict.fromkeys(first.gold + row.gold)), answer=key[1])
    return list(joined.values())


def _read_corpus(path: Path, reading: Reading, corpus: _Corpus) -> None:
    def is_header(names: list[str]) -> bool:
        return bool(first_present(PASSAGE_ID_NAMES, names) and columns_for("text", names, reading.columns))

    rows = read_rows(path, is_header, "`id` and `text` (or --column text=NAME)", reading.encoding)
    key = first_present(PASSAGE_ID_NAMES, rows[0].fields) or ""
    as_floats = all(whole_number(name := as_text(row.fields.get(key))) != name for row in rows)
    for row in rows:
        if as_floats:
            row.fields[key] = whole_number(row.fields[key])
        text_column = next(iter(columns_for("text", row.fields, reading.columns)), None)
        corpus.add_object(row.fields, text_column, row.where)


def _ids(values: list[Any], known: Container[str], expected: int | None, where: str) -> list[str]:
    """A cell holds several IDs only if it is not one itself."""
    ids: list[str] = []
    for value in values:
        if as_text(value) in known:
            ids.append(as_text(value))
        elif any(map(has_tags, items := items_of(value, where))):
            ids += [name.strip() for item in items for name in TAG.findall(as_text(item)) or [as_text(item)]]
        elif any(isinstance(item, dict | list) for item in items):
            ids += [_id_of(item, where) for item in items]
        elif isinstance(value, list) or items != [value] or (expected == 1 and not as_text(value).startswith("[")):
            ids += map(as_text, items)
        else:
            ids += bare_ids(as_text(value))
    return [whole_number(name, known) for name in ids]


def _id_of(item: Any, where: str) -> str:
    fields = keyed(item) if isinstance(item, dict) else {}
    if not (name := first_present(PASSAGE_ID_NAMES, fields)):
        raise InputError(f"{where}: expected an ID, not {repr(item)[:60]}")
    return as_text(fields[name])


def _text_of(item: Any, where: str) -> str:
    if not isinstance(item, dict | list):
        return as_text(item)
    fields = keyed(item) if isinstance(item, dict) else {}
    if not isinstance(text := fields.get(first_present(USUAL_NAMES["text"], fields) or ""), str):
        raise InputError(f"{where}: a gold passage is a text, or an object with a `text`, not {repr(item)[:60]}")
    return text.strip()


def _context(given: list[Any], names: list[Any], corpus: _Corpus, logged: bool, where: str) -> list[Passage]:
    """IDs may stand in a column beside their texts. In a log they may also stand alone."""
    items = [item for value in given for item in items_of(value, where)]
    if names and not any(isinstance(item, dict) for item in items):
        ids = _ids(names, corpus.passages, None, where)
        if items and len(items) != len(ids):
            raise InputError(f"{where}: {len(ids)} IDs for {len(items)} passages")
        items = [{"id": name, "text": text} for name, text in zip_longest(ids, items)]
    elif logged and not any(isinstance(item, dict) or has_tags(item) for item in items):
        ids = _ids(given, corpus.passages, None, where)
        # Texts with no IDs must not pass for IDs with no texts.
        items = (
            items
            if any(len(name.split()) > _WORDS_IN_AN_ID for name in map(as_text, items))
            else [{"id": name} for name in ids]
        )
    return [passage for item in items for passage in corpus.add_given(item, where)]


def _question(
    row: FileRow, columns: dict[Role, list[str]], corpus: _Corpus, need_texts: bool, keep_absent: bool
) -> Question:
    def values(role: Role) -> list[Any]:
        return [value for name in columns.get(role, []) if (value := row.fields.get(name)) not in (None, "")]

    def single(role: Role) -> str:
        value = next(iter(values(role)), None)
        if role == "reply" and isinstance(value, dict):
            return json.dumps(value, ensure_ascii=False)
        if isinstance(value, list | dict):
            raise InputError(f"{row.where}: the {role} must be one text, not {repr(value)[:60]}")
        return as_text(value)

    if not (text := single("question")):
        raise InputError(f"{row.where}: the question is empty")
    context = tuple(
        dict.fromkeys(_context(values("passages"), values("passage_ids"), corpus, not need_texts, row.where))
    )
    gold_texts = [_text_of(item, row.where) for value in values("gold_passage") for item in items_of(value, row.where)]
    known = {passage.id: passage for passage in context} or corpus.passages
    # With no passages to go by, an ID such as 3.0 is kept where the reply spells it so.
    spelt = known or set(re.findall(r"\d+\.0\b", single("reply")))
    ids = list(dict.fromkeys(_ids(values("gold_ids"), spelt, len(gold_texts) or None, row.where)))

    if "gold_ids" not in columns and gold_texts and not context:
        gold = [corpus.add(passage_from_text(passage), row.where) for passage in gold_texts]
    elif not ids and (need_texts or gold_texts):
        lacking = "ID" if context or "gold_ids" in columns else "passage"
        raise InputError(f"{row.where}: the question {text[:40]!r} has no gold {lacking}")
    elif gold_texts and not context:
        if len(ids) != len(gold_texts):
            raise InputError(f"{row.where}: {len(ids)} gold IDs ({', '.join(ids)}) for {len(gold_texts)} passages")
        try:
            gold = [corpus.add(Passage(*pair), row.where) for pair in zip(ids, gold_texts, strict=True)]
        except InputError as error:
            column = columns["gold_ids"][0]
            raise InputError(f"{error}. If {column} is not a passage's ID, add --column gold_ids=") from error
    else:
        for name in ids:
            if name not in known and need_texts and not keep_absent:
                raise InputError(f"{row.where}: the gold ID {name!r} is not among the passages")
        gold = [known.get(name, Passage(name, "")) for name in ids]
    reply = single("reply") if "reply" in columns else None
    answer, finish = single("answer") or None, single("finish").lower() or None if "reply" in columns else None
    return Question(single("id"), text, tuple(dict.fromkeys(gold)), answer, context, reply, finish)
