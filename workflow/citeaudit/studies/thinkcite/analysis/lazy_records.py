"""Search records whose parts are parsed only when read. Scoring reads one path of a tree, and a few passages."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from citeaudit.store.reading import damage_named, parse, parsed_lines
from citeaudit.store.records import Document, Gold, Stored
from citeaudit.studies.thinkcite.records import Answer, SearchRecord, StoredNode


class _Outline(msgspec.Struct):
    id: str
    question: str
    gold: msgspec.Raw
    answers: list[msgspec.Raw]
    passages: list[msgspec.Raw] = []
    tree: list[msgspec.Raw] = []
    error: str | None = None


class _Sentence(msgspec.Struct):
    sentence: str = ""


class _Branch(msgspec.Struct):
    parent: int | None
    step: _Sentence | None


_BRANCH = msgspec.json.Decoder(_Branch)


class _OnDemand(Sequence[Any]):
    def __init__(self, path: Path, kind: type[Stored], items: list[Any]) -> None:
        self._path, self._kind, self._items = path, kind, items

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, position: Any) -> Any:
        if isinstance(item := self._items[position], msgspec.Raw):
            with damage_named(self._path):
                item = self._items[position] = self._kind.model_validate_json(bytes(item))
        return item

    def branches(self) -> list[Any]:
        with damage_named(self._path):
            return [_BRANCH.decode(item) if isinstance(item, msgspec.Raw) else item for item in self._items]


def sentences_of(tree: Sequence[StoredNode]) -> list[tuple[int | None, str]]:
    """Each node's parent and sentence, for which the rest of it need not be parsed."""
    nodes = tree.branches() if isinstance(tree, _OnDemand) else tree
    return [(node.parent, node.step.sentence if node.step else "") for node in nodes]


def skim_searches(path: Path) -> Iterator[SearchRecord]:
    """For reading only: the lists take no slice, and `drafts` is left out."""

    def skim(line: bytes) -> SearchRecord:
        try:
            outline = msgspec.json.decode(line, type=_Outline)
        except msgspec.DecodeError:
            # It refuses a lone surrogate, which a user's JSON can hold.
            return parse(line, SearchRecord)
        fields: dict[str, Any] = msgspec.structs.asdict(outline)
        fields |= {"gold": parse(bytes(outline.gold), Gold), "drafts": []}
        for name, kind in (("answers", Answer), ("passages", Document), ("tree", StoredNode)):
            fields[name] = _OnDemand(path, kind, fields[name])
        return SearchRecord.model_construct(**fields)

    return parsed_lines(path, skim)
