"""The paper's way to write an ID, and contexts that come as one text with such tags in it."""

import re

from citeaudit.datasets.types import Passage

OPEN_TAG, CLOSE_TAG = "(doc_id)", "(/doc_id)"
# What stands between the two on one line, and holds neither.
TAG = re.compile(r"\(doc_id\)((?:[^(\n]++|\((?!/?doc_id\)))*+)\(/doc_id\)")


def has_tags(value: object) -> bool:
    return isinstance(value, str) and TAG.search(value) is not None


def embedded_passages(text: str) -> list[Passage]:
    """A tag starts its passage, unless the text ends with one. Chunks that share an ID are joined."""
    pieces = [piece.strip() for piece in TAG.split(text)]
    names, bodies = pieces[1::2], pieces[::2]
    if bodies[0] and not bodies[-1]:
        bodies.pop()
    else:
        bodies[:2] = [f"{bodies[0]} {bodies[1]}".strip()]
    chunks: dict[str, list[str]] = {}
    for name, body in zip(names, bodies, strict=True):
        chunks.setdefault(name, []).append(body)
    return [Passage(name, "\n".join(dict.fromkeys(own)).strip()) for name, own in chunks.items()]
