"""The sentences of an answer in Markdown, each with the passages that it cites."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeaudit.scoring.answers.marks import MARK, MARKS, numbers_in
from citeaudit.sentences import language_of, sentence_starts
from citeaudit.text import without_thoughts

# With references on, a list of sources would turn each [1] into a link. Answers are often indented, and no code.
_PARSER = MarkdownIt("commonmark").enable("table").disable(["reference", "code", "html_block"])
_SOURCES = re.compile(
    r"\W*(?:sources?(?: used| cited)?|references?|citations?|footnotes?|bibliography|works cited|kaynak(?:lar|ça)?"
    r"|referanslar|quellen|fuentes|références|参考(?:文献|资料)?|来源)\s*(?:[:：]|$)",
    re.IGNORECASE,
)
# After such a label, a run of small letters is a sentence, and no title.
_STATES = re.compile(r":\s*(?:[a-z]+ ){4}")
_BLOCK_TAG = re.compile(r"</?(?:br|p|li|div|tr|h\d)\b[^>]*>", re.IGNORECASE)
_IN_CODE, _OUT_OF_CODE = str.maketrans("[]", "\ue001\ue002"), str.maketrans("\ue001\ue002", "[]")
_LONGEST_LABEL = 4


@dataclass
class Sentence:
    text: str
    numbers: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    text: str
    heading: bool
    listed: bool


def _inline(tokens: list[Token]) -> str:
    parts, opened = list[str](), 0
    for token in tokens:
        if token.type == "link_open" or token.content.lower() == "<sup>":
            opened = len(parts)
        elif token.type == "link_close" or token.content.lower() == "</sup>":
            # The 2 of m<sup>2</sup> is no mark.
            power = token.type != "link_close" and re.search(r"(?:\b[kc]?m|\bft|\d)$", "".join(parts[:opened]))
            if re.fullmatch(r"\^?\d{1,3}(?:[,–-] ?\d{1,3})*", inside := "".join(parts[opened:])) and not power:
                parts[opened:] = [f"[{inside}]"]
        elif token.type in ("softbreak", "hardbreak") or _BLOCK_TAG.fullmatch(token.content):
            parts.append("\n")
        elif token.type == "code_inline":
            parts.append(token.content if MARKS.fullmatch(token.content) else token.content.translate(_IN_CODE))
        elif token.type in ("text", "text_special"):
            parts.append(token.content)
    # A line that only wraps goes on in small letters.
    return re.sub(r"(?<=[\w,;])\n(?=[a-zçğıöşü])", " ", "".join(parts))


def _lines(text: str) -> Iterator[_Line]:
    within, row = list[str](), list[str]()
    for token in _PARSER.parse(text):
        if token.nesting:
            within = [*within, token.tag] if token.nesting > 0 else within[:-1]
        if token.type == "tr_close" and row:
            yield _Line("; ".join(filter(None, row)), False, True)
            row = []
        elif token.type == "inline" and "td" in within:
            row.append(_inline(token.children or []))
        elif token.type == "inline" and "th" not in within:
            bold = {line.strip("*_: ") for line in re.findall(r"(?m)^(?:\*\*[^*]+\*\*|__[^_]+__):?$", token.content)}
            for line in filter(None, map(str.strip, _inline(token.children or []).split("\n"))):
                label = line.endswith((":", "：")) and len(line.split()) <= _LONGEST_LABEL
                title = line.strip(": ") in bold and not line.endswith(tuple(".!。")) and "li" not in within
                heading = within[-1].startswith("h") or ((label or title) and not MARK.search(line))
                yield _Line(line, heading, "li" in within)


def _sentences(line: str, language: str) -> list[Sentence]:
    """A mark belongs to the sentence of the last word before it, so also where it follows the stop."""
    text, marks, position = "", [], 0
    for match in MARKS.finditer(line):
        text += line[position : match.start()]
        marks.append((len(text.rstrip()) - 1, numbers_in(match[0])))
        position = match.end()
        text += " " if text[-1:].isascii() and line[position : position + 1].isalnum() else ""
    text += line[position:]
    starts = sentence_starts(text, language)
    found = [Sentence(text[a:b].strip().translate(_OUT_OF_CODE)) for a, b in pairwise([*starts, len(text)])]
    for place, numbers in marks:
        found[max(bisect_right(starts, place) - 1, 0)].numbers += numbers
    return found


def _lists_sources(text: str) -> bool:
    return bool(_SOURCES.match(text)) and not _STATES.search(text)


def _inherit(lead_in: Sentence, found: list[Sentence], first: int) -> None:
    """An item with no mark takes its lead-in's. A lead-in whose marks no item takes stays, so that they count."""
    if found[first:] and lead_in.numbers and not any(sentence.numbers for sentence in found[first:]):
        for sentence in found[first:]:
            sentence.numbers = list(lead_in.numbers)
        found[:] = [sentence for sentence in found if sentence is not lead_in]


def read_sentences(output: str, language: str | None = None) -> list[Sentence]:
    """Headings, a list's lead-in, lists of sources, thoughts and blocks of code state nothing."""
    text, found, in_sources, cited = without_thoughts(output), list[Sentence](), False, set[int]()
    language = language or language_of(text)
    lead_in: Sentence | None = None
    for line, following in pairwise([*_lines(text), _Line("", False, False)]):
        lead_in, before = lead_in if line.listed else None, len(found)
        lead = MARK.match(line.text)
        entry = bool(lead and cited.issuperset(numbers_in(lead[0])) and not MARKS.fullmatch(line.text))
        if line.heading or _lists_sources(line.text):
            in_sources = _lists_sources(line.text)
            # "Source: [1]" is the one citation of a paragraph that has no other.
            if in_sources and found and not found[-1].numbers and not cited:
                found[-1].numbers += [n for marks in MARKS.findall(line.text) for n in numbers_in(marks)]
            continue
        in_sources = in_sources and bool(line.listed or lead or "://" in line.text or not line.text.endswith("."))
        if in_sources or (entry and len(MARKS.findall(line.text)) == 1):
            continue
        for sentence in _sentences(line.text, language):
            if _lists_sources(sentence.text) and cited:
                break
            if any(map(str.isalnum, sentence.text)) and not _lists_sources(sentence.text):
                found.append(sentence)
            elif found:
                found[-1].numbers += sentence.numbers
            # A system that puts its marks first has no list of sources.
            cited.update([] if lead else sentence.numbers)
        if lead_in:
            _inherit(lead_in, found, before)
        if found and following.listed and found[-1] is sentence and found[-1].text.endswith((":", "：")):
            lead_in = found[-1] if found[-1].numbers else found.pop()
    return found
