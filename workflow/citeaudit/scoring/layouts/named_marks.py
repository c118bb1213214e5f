"""Marks in an answer's text that name a passage by its ID or its address, and those of the user's own pattern."""

import re

from citeaudit.scoring.answers.marks import MARK, numbers_in
from citeaudit.scoring.layouts.sources import Sources

_ONE_LINK = r"\[(\[\d+\]|[^\[\]]*)\]\(([^\s()]+(?:\([^\s()]*\)[^\s()]*)?)\)"
_LINK = re.compile(_ONE_LINK)
_SEVERAL = rf"{_ONE_LINK}(?:[,;]? ?{_ONE_LINK})*"
# In brackets of their own, or between two sentences, links are citations wherever they lead.
_CITING_LINKS = re.compile(rf" ?\({_SEVERAL}\)|(?<=[.!?]) {_SEVERAL}(?=\.?(?: *$| +[A-Z]))", re.MULTILINE)
_BRACKETS = re.compile(r"[\[【]\^?([^\[\]【】\n]{1,300})[\]】](?!\()")
_ROW_OF_BRACKETS = re.compile(rf"(?:{_BRACKETS.pattern})+")


def _shape(name: str) -> str:
    """What the IDs of one system have in common: a file's type, a hash's length, or all but their numbers."""
    if suffix := re.fullmatch(r"[^,;]+(\.[a-z]{2,4})", name):
        return suffix[1]
    if re.fullmatch(r"(?=.*\d)(?=.*[a-f])[0-9a-f-]{4,}", name):
        return f"{len(name)} hexadecimal digits"
    return re.sub(r"\d+", "0", name)


def _links(text: str, sources: Sources) -> str:
    addresses = [source.address for source in sources.sources]

    def marks(links: re.Match[str]) -> str:
        return " " + "".join(mark(link, cites=True) for link in _LINK.finditer(links[0]))

    def mark(link: re.Match[str], cites: bool = False) -> str:
        words, address = link.groups()
        if words.strip("[]").isdecimal():
            # Where every passage has an address, one that is none of them was made up.
            return sources.mark(address) if sources.named(address) or ("://" in address and all(addresses)) else link[0]
        if cites:
            return sources.mark(address)
        return f"{words} {sources.mark(address)}" if sources.named(address) else link[0]

    return _LINK.sub(mark, _CITING_LINKS.sub(marks, text)) if any(addresses) else text


def _ids(text: str, sources: Sources) -> str:
    """`[doc_9]` is a mark that names nothing if the IDs are such as doc_1, and so is a word that stands with an ID."""
    shapes = {_shape(source.id) for source in sources.sources if source.id and not source.id.isdecimal()}

    def names_in(inside: str) -> list[str]:
        return [inside] if sources.named(inside) else re.split(r"\s*[,;]\s*", inside)

    def marks(row: re.Match[str]) -> str:
        names = [name for inside in _BRACKETS.findall(row[0]) for name in names_in(inside.strip())]
        if not any(_shape(name) in shapes for name in names):
            return row[0]
        # "p. 3" says where in a passage, and a number is a mark of the usual kind.
        cited = [name for name in names if _shape(name) in shapes or " " not in name]
        return "".join(f"[{name}]" if name.isdecimal() else sources.mark(name) for name in cited)

    return _ROW_OF_BRACKETS.sub(marks, text) if shapes else text


def with_named_marks(text: str, sources: Sources) -> str:
    return _ids(_links(text, sources), sources)


def with_own_marks(text: str, sources: Sources, pattern: re.Pattern[str]) -> str:
    def marks(match: re.Match[str]) -> str:
        name = (match[1] or "").strip()
        return "".join(f"[{n}]" for n in numbers_in(name)) if MARK.fullmatch(f"[{name}]") else sources.mark(name)

    return pattern.sub(marks, text)
