"""Three ways to read cited IDs out of a reply. Each gives None where it finds nothing to read."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from pydantic_core import from_json

from citeaudit.config.guided import Extractor, ReplyForm
from citeaudit.guided.schema import CLOSE_TAG, OPEN_TAG

_TAG = re.compile(rf"{re.escape(OPEN_TAG)}((?:(?!{re.escape(OPEN_TAG)}).)*?){re.escape(CLOSE_TAG)}")
_PAPER_SHAPE = r"\d+\.\d+\.[A-Za-z]+\.\d+_\d+_page_\d+"
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nt])+')
NOT_JSON = object()


def parse(text: str, *, partial: bool = False) -> Any:
    """With `partial`, what a cut reply had finished writing."""
    try:
        return from_json(text, allow_inf_nan=False, allow_partial=partial)
    except (ValueError, TypeError):
        return NOT_JSON


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda match: json.loads(f'"{match[0]}"'), text)


def _unique(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, ids))))


def listed_ids(reply: Any, form: ReplyForm) -> list[str] | None:
    entries = reply.get(form.ids_field) if isinstance(reply, dict) else None
    if not isinstance(entries, list):
        return None
    return _unique(str(entry).strip().removeprefix(OPEN_TAG).removesuffix(CLOSE_TAG) for entry in entries)


def tagged_ids(text: str, known: Iterable[str] = ()) -> list[str]:
    known = set(known)
    return _unique(found if found in known else _unescaped(found) for found in _TAG.findall(text))


def mentioned_ids(text: str, known: Iterable[str]) -> list[str]:
    # Longest first and between word boundaries, so that doc-1 is not found inside doc-12.
    # A bare number in prose is no citation, so such an ID counts only in square brackets.
    ordered = sorted(set(known), key=lambda name: (-len(name), name))
    names = [rf"(?<=\[){name}(?=\])" if name.isdecimal() else re.escape(name) for name in ordered]
    pattern = rf"(?<!\w)(?<!\w[.-])(?:{'|'.join([*names, _PAPER_SHAPE])})(?!\w|[.-]\w)"
    bare = _TAG.sub(" ", text)
    return _unique([*tagged_ids(text, known), *re.findall(pattern, _unescaped(bare))])


def extract(extractor: Extractor, text: str, form: ReplyForm, known: list[str]) -> list[str] | None:
    """`known` is every ID of the conversation."""
    if extractor == "json":
        return listed_ids(parse(text), form)
    if extractor == "tag":
        return tagged_ids(text, known) or None
    return _unique([*(listed_ids(parse(text, partial=True), form) or []), *mentioned_ids(text, known)]) or None


def answer_text(text: str, form: ReplyForm) -> str:
    """The answer's field where the reply is JSON, even if cut; otherwise the reply without its IDs."""
    with suppress(ValueError, TypeError):
        reply = from_json(text, allow_partial="trailing-strings")
        if isinstance(reply, dict):
            text = str(reply.get(form.answer_field, ""))
    text = re.sub(r"^\s*resp:|doc ids:", " ", text)
    return " ".join(re.sub(_PAPER_SHAPE, " ", _TAG.sub(" ", text)).split())
