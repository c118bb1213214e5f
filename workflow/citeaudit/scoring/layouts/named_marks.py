"""Marks in an answer's text that name a passage by its ID or its address, and those of the user's own pattern."""

import re

from citeaudit.scoring.answers.marks import MARK, numbers_in
from citeaudit.scoring.layouts.sources import Sources

_LINK = re.compile(
    r"(?P<open> ?\()?\[(?P<text>[^\[\]]*)\]\((?P<address>[^\s()]+(?:\([^\s()]*\)[^\s()]*)?)\)(?(open)\))"
)
_BRACKETS = re.compile(r"[\[【]\^?([^\[\]【】\n]{1,300})[\]】](?!\()")


def _shape(name: str) -> str:
    return re.sub(r"\d+", "0", name)


def _links(text: str, sources: Sources) -> str:
    def mark(link: re.Match[str]) -> str:
        # In brackets of its own it is a citation, wherever it leads.
        if not sources.named(link["address"]) and not (link["open"] and not link["text"].isdecimal()):
            return link[0]
        is_prose = not link["open"] and not link["text"].isdecimal()
        return f"{link['text'] * is_prose} {sources.mark(link['address'])}"

    return _LINK.sub(mark, text) if any(source.address for source in sources.sources) else text


def _ids(text: str, sources: Sources) -> str:
    """`[doc_9]` is a mark that names nothing, if the IDs are such as doc_1."""
    shapes = {_shape(source.id) for source in sources.sources if source.id and not source.id.isdecimal()}

    def marks(match: re.Match[str]) -> str:
        names = [match[1].strip()] if _shape(match[1].strip()) in shapes else re.split(r"\s*[,;]\s*", match[1].strip())
        return "".join(map(sources.mark, names)) if shapes.issuperset(map(_shape, names)) else match[0]

    return _BRACKETS.sub(marks, text) if shapes else text


def with_named_marks(text: str, sources: Sources) -> str:
    return _ids(_links(text, sources), sources)


def with_own_marks(text: str, sources: Sources, pattern: re.Pattern[str]) -> str:
    def marks(match: re.Match[str]) -> str:
        name = (match[1] or "").strip()
        return "".join(f"[{n}]" for n in numbers_in(name)) if MARK.fullmatch(f"[{name}]") else sources.mark(name)

    return pattern.sub(marks, text)
