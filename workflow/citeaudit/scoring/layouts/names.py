"""What other tools call each field. The first that a file has is taken. docs/answer-files.md says whose they are."""

from collections.abc import Mapping
from typing import Any

from citeaudit.datasets.columns import USUAL_NAMES
from citeaudit.datasets.field_paths import value_at
from citeaudit.datasets.rows import FileRow
from citeaudit.datasets.settings import Role
from citeaudit.errors import InputError


def _paths(text: str) -> tuple[str, ...]:
    return tuple(text.split())


FIELDS: dict[Role, tuple[str, ...]] = {
    "id": ("sample_id", *USUAL_NAMES["id"], *_paths("topic_id narrative_id metadata.narrative_id doc_id testIdx")),
    "question": (
        *USUAL_NAMES["question"],
        *_paths("topic metadata.narrative input.question input.query vars.question vars.query doc.question"),
        *_paths("attributes.input.value input.text input"),
    ),
    "output": _paths(
        "output.answer output.result output actual_output response.output response attributes.output.value "
        "choices.0.message candidates.0 message content answer result reply text"
    ),
    "passages": (
        "docs",
        *USUAL_NAMES["passages"],
        *_paths("retrieval_context source_nodes source_documents search_results output.docs output.context"),
        *_paths("attributes.retrieval.documents context"),
    ),
    "passage_ids": (*USUAL_NAMES["passage_ids"], "references"),
    "citations": _paths("annotations citations groundingMetadata"),
    "qa_pairs": ("qa_pairs",),
    "answers": ("answers",),
    "claims": ("claims",),
}
# ALCE judges a snippet, `sent`, where the system was shown one.
PASSAGE_TEXT = _paths(
    "sent text page_content content content.text contents passage snippet segment cited_text node.text "
    "document.content document.text document.snippet data.text data.snippet source.data retrievedContext.text"
)
PASSAGE_TITLE = _paths("title metadata.title node.metadata.title document.title data.title retrievedContext.title")
PASSAGE_ID = _paths("id doc_id passage_id document_id file_id file_citation.file_id document.id node.id_ metadata.id")
PASSAGE_ADDRESS = _paths("url uri link source metadata.source metadata.url web.uri retrievedContext.uri")
# Where a tool's one object holds its rows: ours, Inspect's and promptfoo's.
ROWS = _paths("questions samples results.results")
SCORE = _paths("{} scores.{}.value scores.{} metrics.{} namedScores.{}")
_ALSO_NAMED_BY: dict[Role, tuple[Role, ...]] = {"output": ("reply", "answer")}


def paths_in(rows: list[FileRow], mapping: Mapping[Role, str], where: object) -> dict[Role, str]:
    """One path a role, for the whole file. So a row with no answer is never scored on another of its fields."""

    def is_there(path: str, role: Role) -> bool:
        values: list[Any] = [value_at(row.fields, path) for row in rows]
        if role in ("id", "question"):
            return any(isinstance(value, str | int | float) for value in values)
        return any(value is not None for value in values) or (path == role and path in rows[0].fields)

    found: dict[Role, str] = {}
    for role, usual in FIELDS.items():
        if named := next(filter(None, map(mapping.get, [role, *_ALSO_NAMED_BY.get(role, ())])), None):
            if not is_there(named, role):
                columns = ", ".join(dict.fromkeys(name for row in rows for name in row.fields))
                raise InputError(f"{where}: no column {named!r} for {role}; columns found: {columns}")
            found[role] = named
        elif path := next((path for path in usual if path not in mapping.values() and is_there(path, role)), None):
            found[role] = path
    return found
