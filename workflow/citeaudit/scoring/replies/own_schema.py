"""A user's own response schema, and which of its fields are the answer and the IDs."""

import json
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError
from citeaudit.files import MAX_SETTINGS_BYTES, parse_json_values, read_text
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.schema import Schema, check_reply_form, properties_of_type, validator_for

_WRAPPERS = ("response_format", "format", "json_schema", "schema", "function", "parameters", "input_schema")
_OF_A_SCHEMA = {"properties", "items", "$ref", "anyOf", "oneOf", "allOf", "enum", "const"}


def _unwrapped(value: Any) -> Any:
    """People keep a schema as they send it: inside a request's `response_format`, or a tool's definition."""
    if not isinstance(value, dict) or value.keys() & _OF_A_SCHEMA:
        return value
    return next((_unwrapped(value[key]) for key in _WRAPPERS if isinstance(value.get(key), dict)), value)


def read_schema(path: Path) -> Schema:
    values = parse_json_values(read_text(path, limit=MAX_SETTINGS_BYTES), path)
    if len(values) != 1:
        raise InputError(f"{path}: should hold one JSON schema, not {len(values)} values")
    validator_for(schema := _unwrapped(values[0][1]), path)
    return schema


def _field(schema: Schema, kind: str, given: str | None, usual: str, flag: str) -> str:
    names = properties_of_type(schema, kind)
    if given in names or (given is None and (usual in names or len(names) == 1)):
        return given or (usual if usual in names else names[0])
    raise InputError(
        f"{flag}: name one of the schema's top-level {kind} properties: {', '.join(names) or 'it has none'}"
    )


def reply_form(
    path: Path | None, answer_field: str | None, ids_field: str | None, prompt: str | None = None
) -> ReplyForm:
    """IDs keep the paper's tag unless the user brings a schema, and neither it nor their prompt has the tag."""
    usual = ReplyForm()
    if path is None:
        return ReplyForm(answer_field=answer_field or usual.answer_field, ids_field=ids_field or usual.ids_field)
    schema = read_schema(path)
    form = ReplyForm(
        json_schema=schema,
        answer_field=_field(schema, "string", answer_field, usual.answer_field, "--answer-field"),
        ids_field=_field(schema, "array", ids_field, usual.ids_field, "--ids-field"),
        tagged="/doc_id" in json.dumps(schema) + (prompt or ""),
    )
    check_reply_form(form)
    return form


def system_prompt_for(form: ReplyForm) -> str:
    tagged = " and written as (doc_id)ID(/doc_id)" if form.tagged else ""
    schema = f" Follow this schema: {json.dumps(form.json_schema, ensure_ascii=False)}" if form.json_schema else ""
    return (
        "Answer the query from the documents in the context. Each document comes with its ID. Reply with one JSON "
        f'object and nothing else. Put a short answer in "{form.answer_field}", and in "{form.ids_field}" the ID of '
        f"each document that the answer comes from, copied exactly{tagged}.{schema}"
    )
