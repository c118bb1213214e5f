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
_LABELLED_MARKS = re.compile(rf" ?\((?:sources?|see|kaynak(?:lar)?):?({MARKS.pattern})\)", re.IGNORECASE)
# An entry in a list of sources is a title, or has a year or an address. A sentence has small words in a row.
_PROSE = re.compile(r"(?!.*(?:://|\(\d{4}\w?\)|\d{4}\.$)).*?\b(?:[a-z]+ ){3}[a-z]+.*[.!]$")
_BOLD_LINE = re.compile(r"^ *(?:\*\*[^*]+\*\*|__[^_]+__):? *$", re.MULTILINE)
_BLOCK_TAG = re.compile(r"</?(?:br|p|li|div|tr|h\d)\b[^>]*>", re.IGNORECASE)
_IN_CODE, _OUT_OF_CODE = str.maketrans("[]", "\ue001\ue002"), str.maketrans("\ue001\ue002", "[]")
_LONGEST_LABEL = 4


@dataclass
class Sentence:
    text: str
    numbers: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class _Line:
    """`items` numbers the list items that it stands in, from the outermost. A `bold` one may be its item's title."""

    text: str
    heading: bool = False
    items: tuple[int, ...] = ()
    is_row: bool = False
    bold: bool = False

    @property
    def listed(self) -> bool:
        return self.is_row or bool(self.items)

    def is_within(self, other: "_Line") -> bool:
        return self.items[: len(other.items)] == other.items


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
    return re.sub(r"(?<=[\w,;])\n(?=[a-zçğıöşü])", " ", _LABELLED_MARKS.sub(r"\1", "".join(parts)))


def _lines(text: str) -> Iterator[_Line]:
    within, row, underlined = list[tuple[str, int]](), list[str](), False
    for number, token in enumerate(_PARSER.parse(text)):
        if token.nesting:
            within = [*within, (token.tag, number)] if token.nesting > 0 else within[:-1]
            underlined = token.type == "heading_open" and token.markup in ("-", "=")
        tags, items = [tag for tag, _ in within], tuple(opened for tag, opened in within if tag == "li")
        if token.type == "tr_close" and row:
            yield _Line("; ".join(filter(None, row)), items=items, is_row=True)
            row = []
        elif token.type == "inline" and "td" in tags:
            row.append(_inline(token.children or []))
        elif token.type == "inline" and "th" not in tags:
            bold = {line.strip("*_: ") for line in _BOLD_LINE.findall(token.content)}
            for line in filter(None, map(str.strip, _inline(token.children or []).split("\n"))):
                ends, plain = line.endswith(tuple(".!。")), not MARK.search(line)
                label = line.endswith((":", "：")) and len(line.split()) <= _LONGEST_LABEL
                title = line.strip(": ") in bold and not ends and plain
                # A rule straight under a paragraph makes a heading of it.
                marked_up = tags[-1].startswith("h") and not (underlined and ends)
                yield _Line(line, plain and (marked_up or label or (title and not items)), items, bold=title)


def _sentences(line: str, language: str, is_row: bool) -> list[Sentence]:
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
    # A table gives its marks a column of their own.
    for sentence in found if is_row else ():
        sentence.numbers = sentence.numbers or [number for _, numbers in marks for number in numbers]
    return found


def _lists_sources(text: str) -> bool:
    return bool(_SOURCES.match(text)) and not _STATES.search(text)


def _inherit(lead_in: Sentence, found: list[Sentence], first: int) -> None:
    """An item with no mark takes its lead-in's. A lead-in whose marks no item takes stays, so that they count."""
    if found[first:] and lead_in.numbers and not any(sentence.numbers for sentence in found[first:]):
        for sentence in found[first:]:
            sentence.numbers = list(lead_in.numbers)
        found[:] = [sentence for sentence in found if sentence is not lead_in]


def _before_sources(sentences: list[Sentence]) -> list[Sentence]:
    """A line may end in its sources. Where those have no marks, a later sentence that has one is none of them."""
    for place, sentence in enumerate(sentences):
        if _lists_sources(sentence.text) and any(one.numbers for one in sentences[:place]):
            return sentences[:place] + [one for one in sentences[place + 1 :] if one.numbers and not sentence.numbers]
    return sentences


def read_sentences(output: str, language: str | None = None) -> list[Sentence]:
    """Headings, a list's lead-in, lists of sources, thoughts and blocks of code state nothing."""
    text, found, cited = without_thoughts(output), list[Sentence](), set[int]()
    language = language or language_of(text)
    lead_in: Sentence | None = None
    # The line that opened a list of sources, while that list goes on.
    sources: _Line | None = None
    for line, following in pairwise([*_lines(text), _Line("")]):
        lead_in, before = lead_in if line.listed else None, len(found)
        lead = MARK.match(line.text)
        entry = bool(lead and cited.issuperset(numbers_in(lead[0])) and not MARKS.fullmatch(line.text))
        if line.heading or _lists_sources(line.text) or (line.bold and following.is_within(line)):
            sources = line if _lists_sources(line.text) else None
            # "Source: [1]" is the one citation of a paragraph that has no other.
            if sources and found and not found[-1].numbers and (not cited or line.items):
                found[-1].numbers += [n for marks in MARKS.findall(line.text) for n in numbers_in(marks)]
            continue
        could_be_entry = line.listed or lead or "://" in line.text or not line.text.endswith(".")
        sources = sources if sources and could_be_entry and line.is_within(sources) else None
        if sources or (entry and len(MARKS.findall(line.text)) == 1 and not _PROSE.match(line.text)):
            continue
        for sentence in _before_sources(_sentences(line.text, language, line.is_row)):
            if _lists_sources(sentence.text) and cited:
                break
            if any(map(str.isalnum, sentence.text)) and not _lists_sources(sentence.text):
                found.append(sentence)
            elif found:
                found[-1].numbers += [number for number in sentence.numbers if number not in found[-1].numbers]
            # A system that puts its marks first has no list of sources.
            cited.update([] if lead else sentence.numbers)
        if lead_in:
            _inherit(lead_in, found, before)
        if found and following.listed and found[-1] is sentence and found[-1].text.endswith((":", "：")):
            lead_in = found[-1] if found[-1].numbers else found.pop()
    return found
