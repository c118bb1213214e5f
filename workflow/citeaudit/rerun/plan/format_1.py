"""The migration of a `params.yaml` of format 1. It holds all its settings, and an absent key has its old default."""

from typing import Any, cast

from citeaudit.validation import Strict


def is_format_1(values: dict[str, Any]) -> bool:
    """Such a file names no format, and had to hold the prompts."""
    search = values.get("search")
    writing = search.get("writing") if isinstance(search, dict) else None
    return "format" not in values and isinstance(writing, dict) and "prompts" in writing


def _released_defaults(model: type[Strict]) -> dict[str, Any]:
    kinds = {name: about.annotation for name, about in model.model_fields.items()}
    sections = {name: kind for name, kind in kinds.items() if type(kind) is type(Strict)}
    nested = {name: _released_defaults(cast(type[Strict], kind)) for name, kind in sections.items()}
    return {name: values for name, values in nested.items() if values} | model.released_defaults


def format_1_defaults(params: type[Strict]) -> dict[str, Any]:
    return _released_defaults(params) | {"complete": True}
