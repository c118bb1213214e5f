"""ALCE's layout, for its questions and for anyone's answers to them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citeaudit.datasets.lists import as_list
from citeaudit.datasets.rows import FileRow, as_text, keyed, read_rows
from citeaudit.errors import InputError
from citeaudit.records import Document, Gold

_RAGAS = {"user_input": "question", "response": "output", "retrieved_contexts": "docs"}


@dataclass(frozen=True)
class Item:
    """A field that the file lacks is None."""

    where: str
    id: str | None
    question: str | None
    docs: list[Document] | None
    gold: Gold
    output: str | None
    dataset: str | None


def _list(value: Any, name: str, where: str) -> list[Any]:
    if not isinstance(value, list):
        raise InputError(f"{where}: `{name}` must be a list, not {repr(value)[:60]}")
    return value


def _texts(value: Any, name: str, where: str) -> list[str]:
    items = value if isinstance(value, list) else [value]
    if any(item is None or isinstance(item, list | dict) for item in items):
        raise InputError(f"{where}: `{name}` must hold text, not {repr(value)[:60]}")
    return [str(item) for item in items]


def read_document(value: Any, where: str) -> Document:
    fields = keyed(value) if isinstance(value, dict) else {"text": value}
    # ALCE judges a snippet, where the system was shown one.
    text = fields.get("text") if fields.get("sent") is None else fields["sent"]
    if not isinstance(text, str):
        raise InputError(f"{where}: a passage needs a `text`, but is {repr(value)[:60]}")
    return Document(title=as_text(fields.get("title")), text=text)


def _gold(fields: dict[str, Any], where: str) -> Gold:
    gold = Gold()
    if pairs := fields.get("qa_pairs"):
        listed = [
            keyed(p).get("short_answers") if isinstance(p, dict) else None for p in _list(pairs, "qa_pairs", where)
        ]
        gold.short_answers = [_texts(aliases, "qa_pairs.short_answers", where) for aliases in listed]
    if answers := fields.get("answers"):
        gold.answers = [_texts(aliases, "answers", where) for aliases in _list(answers, "answers", where)]
    if claims := fields.get("claims"):
        gold.claims = _texts(claims, "claims", where)
    return gold


def alce_item(row: FileRow) -> Item:
    fields, where = (
        {ours: row.fields[name] for name, ours in _RAGAS.items() if name in row.fields} | row.fields,
        row.where,
    )
    for name in ("docs", "qa_pairs", "answers", "claims"):
        if isinstance(cell := fields.get(name), str) and (not cell or cell.startswith("[")):
            fields[name] = as_list(cell, where) if cell else None
    output = None
    if "output" in fields:
        outputs = _texts([] if fields["output"] is None else fields["output"], "output", where)
        if len(outputs) > 1:
            raise InputError(f"{where}: `output` holds {len(outputs)} answers; keep the one to be scored")
        output = "".join(outputs)
    docs = fields.get("docs")
    return Item(
        where=where,
        id=as_text(fields.get("sample_id", fields.get("id"))) or None,
        question=None if fields.get("question") is None else str(fields["question"]),
        docs=None if docs is None else [read_document(doc, where) for doc in _list(docs, "docs", where)],
        gold=_gold(fields, where),
        output=output,
        dataset=as_text(fields.get("dataset")).lower() or None,
    )


def read_alce(path: Path, encoding: str = "utf-8") -> list[Item]:
    return list(map(alce_item, read_rows(path, lambda names: "question" in names, "`question`", encoding)))
