"""The reply's JSON schema, and its grounded form for one question."""

import copy
import re
import string
from collections.abc import Iterable, Iterator
from typing import Any

from citeaudit.datasets.tags import CLOSE_TAG, OPEN_TAG
from citeaudit.errors import InputError
from citeaudit.scoring.replies.form import Bounds, ReplyForm

Schema = dict[str, Any]
_PLAIN = set(string.ascii_letters + string.digits + "._-")


def written(passage_id: str, form: ReplyForm) -> str:
    """An ID as it stands in the reply's list."""
    return f"{OPEN_TAG}{passage_id}{CLOSE_TAG}" if form.tagged else passage_id


def response_schema(form: ReplyForm, id_characters: set[str]) -> Schema:
    """The user's schema, or ours, which enforces the tag with a pattern.

    Between the tags it takes any run of the characters that the IDs use, so it does not enforce their shape.
    The libraries disagree on how a pattern meets escapes and non-ASCII text. So if any ID has such
    characters there is no pattern, rather than one that bars some arm from writing a gold ID.
    """
    if form.json_schema is not None:
        return form.json_schema
    item = {"type": "string"}
    if form.tagged and id_characters and id_characters <= _PLAIN:
        # A hyphen is itself only at the end of a character class.
        allowed = "".join(sorted(id_characters, key=lambda character: (character == "-", character)))
        item["pattern"] = f"^{re.escape(OPEN_TAG)}[{allowed}]+{re.escape(CLOSE_TAG)}$"
    return {
        "type": "object",
        "properties": {form.answer_field: {"type": "string"}, form.ids_field: {"type": "array", "items": item}},
        "required": [form.answer_field, form.ids_field],
        "additionalProperties": False,
    }


def bounded_schema(schema: Schema, form: ReplyForm, bounds: Bounds, longest_id: int, most_gold: int) -> Schema:
    """Our schema with an end to each part. The list always has room for a wrong ID beside all the gold ones."""
    if form.json_schema is not None:
        return schema
    bounded = copy.deepcopy(schema)
    answer, ids = (bounded["properties"][name] for name in (form.answer_field, form.ids_field))
    if bounds.answer_characters:
        answer["maxLength"] = bounds.answer_characters
    if bounds.ids:
        ids["maxItems"] = max(bounds.ids, most_gold + 1)
        # LMFE fails on a pattern beside a maxLength, so the pattern itself counts.
        if pattern := ids["items"].get("pattern"):
            ids["items"]["pattern"] = pattern.replace("]+", f"]{{1,{longest_id}}}")
    return bounded


def grounded_schema(schema: Schema, form: ReplyForm, context_ids: Iterable[str]) -> Schema:
    grounded = copy.deepcopy(schema)
    entries = [written(passage_id, form) for passage_id in context_ids]
    grounded["properties"][form.ids_field]["items"] = {"type": "string", "enum": entries}
    return grounded


def validator_for(schema: Any, where: object = "the schema") -> Any:
    import jsonschema
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    if not isinstance(schema, dict):
        raise InputError(f"{where}: a JSON schema must be an object")
    kind = jsonschema.validators.validator_for(schema, default=jsonschema.Draft202012Validator)
    try:
        kind.check_schema(schema)
    except jsonschema.SchemaError as error:
        raise InputError(f"{where}: not a JSON schema: at {error.json_path}, {error.message}") from error
    # An empty registry keeps jsonschema from fetching a $ref over the network.
    resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
    for reference in _references(schema):
        try:
            resolver.lookup(reference)
        except Unresolvable as error:
            raise InputError(f"{where}: the $ref {reference!r} points to nothing within the schema") from error
    return kind(schema, registry=Registry())


def _references(value: Any) -> Iterator[str]:
    if isinstance(value, dict) and isinstance(value.get("$ref"), str):
        yield value["$ref"]
    for item in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _references(item)


def properties_of_type(schema: Schema, kind: str) -> list[str]:
    properties = schema.get("properties", {})
    return [name for name, field in properties.items() if isinstance(field, dict) and field.get("type") == kind]


def check_reply_form(form: ReplyForm) -> None:
    if form.json_schema is not None:
        validator_for(form.json_schema)
        if form.ids_field not in (lists := properties_of_type(form.json_schema, "array")):
            raise InputError(
                f"the schema has no list {form.ids_field!r} for the cited IDs; "
                f"its lists are: {', '.join(lists) or 'none'}"
            )
