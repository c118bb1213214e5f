"""From a file's rows to answers, each with its marks in its text and the passages that they name."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from citeaudit.datasets.alce import Item, alce_item
from citeaudit.datasets.field_paths import value_at
from citeaudit.datasets.lists import as_list, bare_ids
from citeaudit.datasets.rows import FileRow, as_text, column_key, read_rows
from citeaudit.datasets.settings import Role
from citeaudit.errors import InputError
from citeaudit.scoring.answers.marks import MARK, numbers_in
from citeaudit.scoring.layouts.named_marks import with_named_marks, with_own_marks
from citeaudit.scoring.layouts.names import PASSAGE_ID
from citeaudit.scoring.layouts.sources import GivenPassage, Sources
from citeaudit.scoring.layouts.spans import marked_text
from citeaudit.scoring.setup import ScoringSetup

MAX_ANSWER_CHARACTERS = 50_000
_GOLD: tuple[Role, ...] = ("qa_pairs", "answers", "claims")


@dataclass(frozen=True)
class GivenAnswer:
    item: Item
    sources: Sources


def _corpus(path: Path, options: ScoringSetup) -> dict[str, GivenPassage]:
    def is_header(names: list[str]) -> bool:
        return len(names) > 1 and any(value_at(dict.fromkeys(names, ""), name) is not None for name in PASSAGE_ID)

    rows = read_rows(path, is_header, "`id` and `text`", options.encoding)
    sources = (GivenPassage.of(row.fields, options.reading.columns.get("text")) for row in rows)
    return {source.id: source for source in sources}


def _passages(given: Any, path: str, where: str) -> list[Any]:
    if isinstance(given, str) and not given.strip():
        return []
    items = as_list(given, where)
    # DeepEval joins them in a table's cell.
    return given.split("|") if items == [given] and isinstance(given, str) and path == "retrieval_context" else items


def _sources(
    row: FileRow, paths: Mapping[Role, str], corpus: dict[str, GivenPassage], options: ScoringSetup
) -> list[GivenPassage] | None:
    given, ids = (value_at(row.fields, paths[role]) if role in paths else None for role in ("passages", "passage_ids"))
    names = [] if ids is None else as_list(ids, row.where)
    names = bare_ids(ids) if names == [ids] and isinstance(ids, str) else list(map(as_text, names))
    if given is None:
        return [corpus.get(name, GivenPassage(None, id=name)) for name in names] if corpus and ids is not None else None
    text_path = None if corpus else options.reading.columns.get("text")
    sources = [GivenPassage.of(one, text_path) for one in _passages(given, paths["passages"], row.where)]
    if len(names) == len(sources):
        sources = [replace(source, id=source.id or name) for source, name in zip(sources, names, strict=True)]
    return [corpus.get(source.id if source.text is None else source.text, source) for source in sources]


def _answer(
    row: FileRow, paths: Mapping[Role, str], corpus: dict[str, GivenPassage], options: ScoringSetup
) -> GivenAnswer:
    found = {role: value_at(row.fields, path) for role, path in paths.items()}
    given, output = _sources(row, paths, corpus, options), found["output"]
    sources = Sources(given or [], row.where, options.first_mark)
    if isinstance(output, str) and output.startswith(("[{", "{")) and column_key(paths["output"]) in row.fields:
        # A service's reply in a table's cell.
        blocks = as_list(output)
        output = blocks if any(isinstance(one, dict) and {"text", "content"} & set(one) for one in blocks) else output
    if len(str(output)) > MAX_ANSWER_CHARACTERS * (1 if isinstance(output, str) else 100):
        raise InputError(f"{row.where}: the answer is longer than the limit of {MAX_ANSWER_CHARACTERS:,} characters")
    text = marked_text(output, found.get("citations"), sources, row.where)
    if sources.has_marks_of_ours and not sources.docs:
        raise InputError(f"{row.where}: its citations name passages whose text is not there; see --column and --corpus")
    if pattern := options.own_mark:
        text = with_own_marks(text, sources, pattern)
    if options.rules == "strict":
        text = with_named_marks(text, sources)
    fields = {str(role): found.get(role) for role in ("id", "question", *_GOLD)} | {
        "dataset": row.fields.get("dataset")
    }
    item = alce_item(FileRow(row.where, row.number, fields))
    # A row with no passages, in a file that has them, cites nothing that exists.
    has_passages = given is not None or sources.docs or ("passages" in paths and not any(map(found.get, _GOLD)))
    return GivenAnswer(replace(item, output=text, docs=sources.docs if has_passages else None), sources)


def _read_numbers(answers: list[GivenAnswer], options: ScoringSetup) -> str | None:
    """As the passages' own IDs, unless more of the file's numbers are places in the list. Gives a warning."""
    ids, places, differ = 0, 0, False
    for answer in answers:
        own = [source.id for source in answer.sources.sources]
        for number in (n for mark in MARK.findall(answer.item.output or "") for n in numbers_in(mark)):
            place = answer.sources.by_place(number)
            ids, places = ids + (str(number) in own), places + (1 <= place <= len(own))
            differ = differ or (str(number) in own and own.index(str(number)) + 1 != place)
    guessing = options.marks is None and options.rules == "strict" and options.first_mark == 1
    for answer in answers:
        answer.sources.by_id = options.marks == "id" or (guessing and ids >= max(places, 1))
    if guessing and differ and ids and places:
        taken, other = ("the passages' own IDs", "place") if ids >= places else ("places in the list", "id")
        return (
            f"Marks such as [1] are read as {taken}: {ids:,} of them are IDs, and {places:,} are places. If that is "
            f"wrong, add --marks {other}."
        )
    return None


def read_answers(
    rows: list[FileRow], paths: Mapping[Role, str], options: ScoringSetup
) -> tuple[list[GivenAnswer], list[str]]:
    """With warnings."""
    corpus = _corpus(options.corpus, options) if options.corpus else {}
    answers = [_answer(row, paths, corpus, options) for row in rows]
    if any(answer.item.docs for answer in answers):
        # Where citations bring their passages, an answer with none is uncited, and not left out.
        answers = [
            replace(one, item=replace(one.item, docs=[])) if one.item.docs is None and "passages" not in paths else one
            for one in answers
        ]
    return answers, list(filter(None, [_read_numbers(answers, options)]))
