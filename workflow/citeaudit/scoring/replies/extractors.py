"""Three ways to read cited IDs out of a reply. Each gives None where it finds nothing to read."""

import json
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic_core import from_json

from citeaudit.datasets.tags import CLOSE_TAG, OPEN_TAG, TAG
from citeaudit.scoring.replies.form import Extractor, ReplyForm

_PAPER_SHAPE = r"\d+\.\d+\.[A-Za-z]+\.\d+_\d+_page_\d+"
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nt])+')
_OBJECTS_TRIED = 20
NOT_JSON = object()


def parse(text: str) -> Any:
    try:
        return from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):
        return NOT_JSON


def reply_object(text: str, form: ReplyForm, *, cut_strings: bool = False) -> dict[str, Any] | None:
    """The reply's JSON object, as far as it was written. It may stand in a code fence, in prose or after thoughts."""
    after_thoughts = text if text.lstrip().startswith("{") else text.rpartition("</think>")[2]
    for opening in islice(re.finditer("{", after_thoughts), _OBJECTS_TRIED):
        with suppress(ValueError, TypeError):
            found = from_json(
                after_thoughts[opening.start() :], allow_partial="trailing-strings" if cut_strings else True
            )
            if form.answer_field in found or form.ids_field in found or not text[: opening.start()].strip():
                return found
    return None


def _unescaped(text: str) -> str:
    return _ESCAPES.sub(lambda match: json.loads(f'"{match[0]}"'), text) if "\\" in text else text


def _unique(ids: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, ids))))


def listed_ids(reply: Any, form: ReplyForm) -> list[str] | None:
    entries = reply.get(form.ids_field) if isinstance(reply, dict) else None
    if not isinstance(entries, list):
        return None
    return _unique(str(entry).strip().removeprefix(OPEN_TAG).removesuffix(CLOSE_TAG) for entry in entries)


def tagged_ids(text: str, known: Sequence[str] = ()) -> list[str]:
    return _unique(found if found in known else _unescaped(found) for found in TAG.findall(text))


def mentioned_ids(text: str, known: list[str]) -> list[str]:
    bare = _unescaped(TAG.sub(" ", text))
    # Longest first and between word boundaries, so that doc-1 is not found inside doc-12.
    # A bare number in prose is no citation, so such an ID counts only in square brackets.
    # Only IDs that could match are in the pattern, which is then seldom new, and slow to compile when it is.
    present = {name for name in known if name in bare and not re.fullmatch(_PAPER_SHAPE, name)}
    if not present and "_page_" not in bare:
        return tagged_ids(text, known)
    ordered = sorted(present, key=lambda name: (-len(name), name))
    names = [rf"(?<=\[){name}(?=\])" if name.isdecimal() else re.escape(name) for name in ordered]
    pattern = rf"(?<!\w)(?<!\w[.-])(?:{'|'.join([*names, _PAPER_SHAPE])})(?!\w|[.-]\w)"
    return _unique([*tagged_ids(text, known), *re.findall(pattern, bare)])


def extract(extractor: Extractor, text: str, form: ReplyForm, known: list[str]) -> list[str] | None:
    """`known` is every ID of the conversation."""
    if extractor == "json":
        return listed_ids(parse(text), form)
    if extractor == "tag":
        return tagged_ids(text, known) or None
    return _unique([*(listed_ids(reply_object(text, form), form) or []), *mentioned_ids(text, known)]) or None


def answer_text(text: str, form: ReplyForm) -> str:
    """The answer's field where the reply holds JSON, even if cut; otherwise the reply without its IDs."""
    if (reply := reply_object(text, form, cut_strings=True)) is not None:
        text = str(reply.get(form.answer_field, ""))
    text = TAG.sub(" ", text.lstrip().removeprefix("resp:").replace("doc ids:", " "))
    return " ".join((re.sub(_PAPER_SHAPE, " ", text) if "_page_" in text else text).split())
