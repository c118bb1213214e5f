"""The simplest value that a schema allows, from hypothesis-jsonschema."""

import json
import warnings
from collections.abc import Iterator
from typing import Any

from hypothesis import HealthCheck, Phase, find, settings, strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis_jsonschema import from_schema
from platformdirs import user_cache_path

from citeaudit.scoring.replies.schema import Schema

# The library knows the formats of draft 7, and these came later.
_LATER_FORMATS = {"uuid": strategies.uuids(version=4).map(str), "duration": strategies.just("P1D")}


def _in_declared_order(value: Any, declared: str) -> Any:
    """Most backends take an object's keys only in the order of the schema."""
    if isinstance(value, list):
        return [_in_declared_order(item, declared) for item in value]
    if not isinstance(value, dict):
        return value
    names = sorted(value, key=lambda name: declared.find(f"{json.dumps(name)}:"))
    return {name: _in_declared_order(value[name], declared) for name in names}


def simplest_instance(schema: Schema, root: Schema) -> Iterator[Any]:
    """One value, or none where the library finds none. `root` holds what a $ref points to."""
    set_hypothesis_home_dir(user_cache_path("citeaudit") / "hypothesis")
    whole = {key: root[key] for key in ("$defs", "definitions") if key in root} | schema
    search = settings(
        database=None,
        derandomize=True,
        max_examples=50,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    try:
        with warnings.catch_warnings(action="ignore"):
            value = find(from_schema(whole, custom_formats=_LATER_FORMATS), lambda value: True, settings=search)
    except Exception:  # It raises many kinds, some private, such as for a $ref that leads back to itself.
        return
    yield _in_declared_order(value, json.dumps(whole))
