"""Texts to try under a schema: a plain instance, and many that differ from it in one place.

Nothing here needs to know which are valid; jsonschema says that.
"""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from citeaudit.rerun.studies.guided.grammars.instances import simplest_instance
from citeaudit.scoring.replies.schema import Schema

MAX_TEXTS = 120
_MAX_DEPTH = 6
_MAX_LENGTH = 200
_LONG_LIST = 25
_STRINGS = ["İstanbul", "ırmak çayı", "café", "Москва", "東京", "مرحبا", "🙂", 'a"b', "a\\b", "a\nb", ""]
# With any of these, a valid value cannot be told from the type and the bounds.
_CONSTRAINING = {"pattern", "format", "multipleOf", "allOf", "not", "if", "contains", "patternProperties"}


def _resolved(schema: Any, root: Schema) -> Schema:
    for _ in range(_MAX_DEPTH):
        if not isinstance(schema, dict) or not str(schema.get("$ref")).startswith("#"):
            break
        target: Any = root
        for part in schema["$ref"].split("/")[1:]:
            target = target.get(part, {}) if isinstance(target, dict) else {}
        schema = target
    return schema if isinstance(schema, dict) else {}


def _strings(schema: Schema) -> Iterator[str]:
    shortest = min(schema.get("minLength", 1), _MAX_LENGTH)
    # jsonschema does not check a format, so a text that breaks one would be called valid.
    if "format" in schema:
        return
    yield "a" * min(max(shortest, 2), schema.get("maxLength", _MAX_LENGTH))
    if schema.get("maxLength", _MAX_LENGTH) < _MAX_LENGTH:
        yield "a" * (schema["maxLength"] + 1)
    yield from ["a" * (shortest - 1)] if shortest > 1 else []
    yield from _STRINGS[:2] if "pattern" in schema else _STRINGS


def _numbers(schema: Schema) -> Iterator[float]:
    low = schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1)
    high = schema.get("maximum", schema.get("exclusiveMaximum", low + 10) - 1)
    yield from (min(low, high), high, low - 1, high + 1, high + 4, low + 0.5)


def _lists(schema: Schema, root: Schema, depth: int) -> Iterator[list[Any]]:
    items = list(islice(_values(schema.get("items", {}), root, depth + 1), MAX_TEXTS))
    fewest, most = (
        min(schema.get(key, default), _MAX_LENGTH) for key, default in (("minItems", 0), ("maxItems", _LONG_LIST))
    )
    # Near the depth limit an item could not be made whole, so the plain list goes without.
    size = min(max(fewest, int(depth + 3 <= _MAX_DEPTH)), most)
    yield items[:size] if schema.get("uniqueItems") else items[:1] * size
    yield from (items[:1] * length for length in (0, 2, most + ("maxItems" in schema)))
    yield from ([item, *items[:1] * (size - 1)] for item in items[1:])


def _tuples(schema: Schema, root: Schema, depth: int) -> Iterator[list[Any]]:
    places = [list(islice(_values(own, root, depth + 1), MAX_TEXTS)) for own in _places(schema)]
    plain = [values[0] for values in places]
    yield from (plain, plain[:-1], plain + plain[-1:])
    for place, values in enumerate(places):
        yield from ([*plain[:place], value, *plain[place + 1 :]] for value in values[1:])


def _places(schema: Schema) -> list[Any]:
    """A tuple's items. Before draft 2020-12 they were a list under `items`."""
    items = schema.get("prefixItems", schema.get("items"))
    return items if isinstance(items, list) else []


def _objects(schema: Schema, root: Schema, depth: int) -> Iterator[dict[str, Any]]:
    fields = {
        name: list(islice(_values(own, root, depth + 1), MAX_TEXTS))
        for name, own in islice(schema.get("properties", {}).items(), 50)
    }
    plain = {name: values[0] for name, values in fields.items()}
    yield plain
    yield dict(reversed(plain.items()))
    yield plain | {"extra": 1}
    yield from ({name: value for name, value in plain.items() if name != gone} for gone in plain)
    # Field by field in turn, so that a limit on the texts leaves none of them untried.
    for position in range(1, MAX_TEXTS):
        yield from (plain | {name: values[position]} for name, values in fields.items() if position < len(values))


def _values(schema: Any, root: Schema, depth: int = 0) -> Iterator[Any]:
    """The first is meant to be valid."""
    referred, schema = isinstance(schema, dict) and "$ref" in schema, _resolved(schema, root)
    # A reference may lead back to itself, so it counts for more depth.
    depth += 2 * referred
    kind = schema.get("type", "object" if "properties" in schema else "array" if "items" in schema else "string")
    kind = kind[0] if isinstance(kind, list) else kind
    branches = schema.get("anyOf") or schema.get("oneOf") or schema.get("allOf")
    if _CONSTRAINING & schema.keys() and depth <= _MAX_DEPTH:
        for value in simplest_instance(schema, root):
            yield value
            if isinstance(value, str) and schema.get("maxLength", _MAX_LENGTH) < _MAX_LENGTH:
                yield (value or "a").ljust(schema["maxLength"] + 1, (value or "a")[-1])
    if depth > _MAX_DEPTH and (branches or kind in ("object", "array")):
        yield None if branches else {"object": {}, "array": []}[kind]
    elif "enum" in schema or "const" in schema:
        yield from [*schema.get("enum", [schema.get("const")]), "unlisted"]
    elif branches:
        yield from (value for branch in branches for value in _values(branch, root, depth + 1))
    elif _places(schema):
        yield from _tuples(schema, root, depth)
    elif kind in ("object", "array"):
        yield from (_objects if kind == "object" else _lists)(schema, root, depth)
    elif kind in ("integer", "number", "string"):
        yield from _strings(schema) if kind == "string" else _numbers(schema)
    else:
        yield from [None] if kind == "null" else [True, False]
    yield 7 if kind == "string" else "seven"


def texts_for(schema: Schema) -> list[str]:
    values = list(islice(_values(schema, schema), MAX_TEXTS))
    texts = [json.dumps(value, ensure_ascii=False) for value in values]
    plain = texts[0]
    escaped = [json.dumps(value) for value, text in zip(values, texts, strict=True) if not text.isascii()][:2]
    spaced = [json.dumps(values[0], separators=(",", ":")), json.dumps(values[0], indent=2), f" {plain}", f"{plain}\n"]
    if plain[0] in "[{":
        spaced.append(plain[0] + "\n" * 200 + plain[1:])
    # JSON allows no raw control character in a string.
    raw = [text.replace("a\\nb", f"a{control}b") for text in texts if '"a\\nb"' in text for control in "\t\n"][:6]
    return list(dict.fromkeys([*texts, *escaped, *raw, *spaced, plain[:-1], f"{plain} and more"]))
