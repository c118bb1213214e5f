"""A planned cell. Its name ends in a hash of all that decides its content."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.files import digest
from citeaudit.validation import Strict

CELLS = Path("results/cells")
CACHE = Path("results/cache")
# Section (generation, data, code, models, libraries, servers, afresh), then name, then the pinned value.
Pins = dict[str, dict[str, str]]


def readable(parts: Iterable[str], longest: int) -> str:
    """Safe in a file's name. Of a model's name, only the last part is kept."""
    return "_".join(re.sub(r"[^A-Za-z0-9.-]+", "-", Path(part).name)[:longest] for part in parts)


@dataclass(frozen=True)
class Labels:
    """Where a cell stands in its study's grid. They make its name readable, and are not hashed."""

    dataset: str
    model: str = ""
    backend: str = ""
    method: str = ""
    turns: int | None = None
    seed: int | None = None
    timed: str = ""
    judge: str = ""

    def stored(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value not in ("", None)}


@dataclass(frozen=True)
class Kind:
    """A kind of cell, the rule that makes it, and what that is `doing` in words. A `derived` one is from other cells.

    Raise `generation` when the code changes what such a cell would hold; test_stored_cells.py notices.
    """

    name: str
    rule: str
    generation: str = "1"
    derived: bool = False
    needs_weights: bool = True
    sharded: bool = True
    doing: str = ""


@dataclass(frozen=True)
class Cell:
    """Cells of one kind, data set and model share a job if their `sharing` is the same.

    `servers` are the models that it asks over a network, each with its address.
    """

    study: str
    of_kind: Kind
    labels: Labels
    settings: Strict
    pins: Pins
    parents: list["Cell"] = field(default_factory=list)
    sharing: str = ""
    servers: tuple[tuple[str, str], ...] = ()
    store: Path = CELLS

    @property
    def kind(self) -> str:
        return self.of_kind.name

    def _hash_with(self, pins: Pins) -> str:
        # A data file counts by its content, wherever it lies.
        named = pins | {"data": list(pins["data"].values())}
        return digest(self.kind, _hashed_form(self.settings), named, [parent.hash for parent in self.parents])[:16]

    @cached_property
    def hash(self) -> str:
        return self._hash_with(self.pins)

    @property
    def design(self) -> str:
        """The same under any version of a library."""
        return self._hash_with(self.pins | {"libraries": {}})

    @cached_property
    def name(self) -> str:
        parts = (f"{key}{value}" if isinstance(value, int) else value for key, value in self.labels.stored().items())
        return f"{readable(parts, 40)}_{self.hash}"

    @cached_property
    def path(self) -> Path:
        return self.store / self.kind / f"{self.name}.jsonl"

    @property
    def is_missing(self) -> bool:
        """A cell made from another is missing with it: generating again may give other text."""
        return not self.path.exists() or any(parent.is_missing for parent in self.parents)


def _hashed_form(value: Any, ordered: bool = False) -> Any:
    """The order of a schema's properties changes what a backend allows, so there it is hashed too."""
    if isinstance(value, Strict):
        usual = {name: about.get_default(call_default_factory=True) for name, about in type(value).model_fields.items()}
        value = {name: item for name, item in value if item != value.released_defaults.get(name, usual[name])}
    if isinstance(value, list):
        return [_hashed_form(item, ordered) for item in value]
    if not isinstance(value, dict):
        return value
    items = {key: _hashed_form(item, ordered or key == "json_schema") for key, item in value.items()}
    return list(items.items()) if ordered else items
