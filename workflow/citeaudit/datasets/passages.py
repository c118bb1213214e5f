"""A user's passages for `citeaudit ask`: a table, JSON, a text file, or a folder of text files."""

import re
from itertools import islice
from pathlib import Path

from citeaudit.datasets.alce import read_document
from citeaudit.datasets.columns import PASSAGE_ID_NAMES, USUAL_NAMES, first_present
from citeaudit.datasets.rows import FileRow, as_text, is_json, read_rows
from citeaudit.errors import InputError
from citeaudit.files import parse_json_values, read_text
from citeaudit.records import Document

MAX_FILES = 10_000
# Longer passages are split, since several must fit in a prompt and in a judge's input.
PASSAGE_WORDS = 150
_TEXT_SUFFIXES = (".txt", ".md", ".rst")


def _paragraphs(path: Path, encoding: str) -> list[Document]:
    return [Document(title=path.stem, text=text) for text in re.split(r"\n\s*\n", read_text(path, encoding))]


def _from_row(row: FileRow) -> list[Document]:
    if isinstance(nested := row.fields.get(first_present(USUAL_NAMES["passages"], row.fields) or ""), list):
        return [read_document(item, row.where) for item in nested]
    if (text := first_present(USUAL_NAMES["text"], row.fields)) is None:
        raise InputError(f"{row.where}: a passage needs a `text`; found: {', '.join(row.fields)}")
    title = first_present(["title", *PASSAGE_ID_NAMES], row.fields) or ""
    return [Document(title=as_text(row.fields.get(title)), text=as_text(row.fields[text]))]


def _read(path: Path, encoding: str) -> list[Document]:
    if path.is_dir():
        files = list(
            islice((f for f in path.rglob("*") if f.suffix.lower() in _TEXT_SUFFIXES and f.is_file()), MAX_FILES + 1)
        )
        if len(files) > MAX_FILES:
            raise InputError(f"{path}: more than the limit of {MAX_FILES:,} text files")
        return [passage for file in sorted(files) for passage in _paragraphs(file, encoding)]
    if path.suffix.lower() in (*_TEXT_SUFFIXES, ""):
        return _paragraphs(path, encoding)
    if is_json(path, encoding):
        match parse_json_values(read_text(path, encoding), path):
            case [(_, [str(), *_] as texts)]:
                return [read_document(text, str(path)) for text in texts]
    rows = read_rows(path, lambda names: bool(first_present(USUAL_NAMES["text"], names)), "a `text` column", encoding)
    return [passage for row in rows for passage in _from_row(row)]


def read_passages(path: Path, encoding: str) -> list[Document]:
    passages = [
        Document(title=whole.title, text=" ".join(words[start : start + PASSAGE_WORDS]))
        for whole in _read(path, encoding)
        for words in [whole.text.split()]
        for start in range(0, len(words), PASSAGE_WORDS)
    ]
    if not passages:
        raise InputError(
            f"{path}: holds no passage" + (f" in a {', '.join(_TEXT_SUFFIXES)} file" if path.is_dir() else "")
        )
    return passages
