"""Citations that a service gives beside its text. Each is a span and what it cites, and becomes marks in the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from citeaudit.datasets.field_paths import first_at, value_at
from citeaudit.datasets.lists import as_list
from citeaudit.errors import InputError
from citeaudit.scoring.layouts.sources import GivenPassage, Sources
from citeaudit.sentences import language_of, sentence_starts

_CITATIONS = ("annotations", "citations", "groundingMetadata")
_TEXT_BLOCKS = (None, "text", "output_text", "message", "refusal")


@dataclass(frozen=True)
class CitedSpan:
    """Of characters. With a `quote`, the span is where that stands, nearest to `start`."""

    start: int
    end: int
    cited: list[int | str | GivenPassage]
    quote: str | None = None
    # The span is the service's own mark, which ours replaces.
    is_mark: bool = False


def _openai(one: dict[str, Any]) -> CitedSpan:
    """An annotation stands after what it supports."""
    one = one.get("url_citation") or one
    end, cited = (
        first_at(one, ["index", "end_index"], int),
        [GivenPassage(None, id=GivenPassage.of(one).id, address=GivenPassage.of(one).address)],
    )
    if "text" in one:
        return CitedSpan(one["start_index"], end, [*cited], one["text"], is_mark=True)
    return CitedSpan(end, end, [*cited])


def _cohere(one: dict[str, Any]) -> CitedSpan:
    cited: list[int | str | GivenPassage] = [
        *map(str, one.get("document_ids") or []),
        *map(GivenPassage.of, one.get("sources") or []),
    ]
    return CitedSpan(one["start"], one["end"], cited, one.get("text"))


def _bedrock(one: dict[str, Any]) -> CitedSpan:
    """Its `end` is the last character's."""
    part = value_at(one, "generatedResponsePart.textResponsePart")
    cited = [GivenPassage.of(passage) for passage in value_at(one, "retrievedReferences") or []]
    return CitedSpan(part["span"]["start"], part["span"]["end"] + 1, [*cited], part.get("text"))


def _gemini(grounding: dict[str, Any], text: str) -> Iterator[CitedSpan]:
    """Its offsets count bytes, and a start of 0 is left out."""
    chunks = value_at(grounding, "groundingChunks") or []
    for support in value_at(grounding, "groundingSupports") or []:
        offsets = (value_at(support, f"segment.{name}") or 0 for name in ("startIndex", "endIndex"))
        start, end = (len(text.encode()[:offset].decode(errors="ignore")) for offset in offsets)
        cited = [GivenPassage.of(chunks[number]) for number in value_at(support, "groundingChunkIndices") or []]
        yield CitedSpan(start, end, [*cited], value_at(support, "segment.text"))


def _anthropic(one: dict[str, Any], sources: Sources) -> int | GivenPassage:
    """Without the documents at hand, the text that it quotes from one is the passage."""
    index = first_at(one, ["document_index", "search_result_index"], int)
    return index + 1 if index is not None and sources.were_given else GivenPassage.of(one)


def _spans(citations: Any, text: str, sources: Sources, is_block: bool) -> Iterator[CitedSpan]:
    for one in as_list(citations) if not isinstance(citations, dict) else [citations]:
        if not isinstance(one, dict):
            # TREC RAG's sentence cites by a place from 0, or by an ID. Beside a whole answer, it is no span.
            if is_block and isinstance(one, int | str):
                yield CitedSpan(0, len(text), [one + 1 if isinstance(one, int) else one])
        elif "cited_text" in one:
            yield CitedSpan(0, len(text), [_anthropic(one, sources)])
        elif value_at(one, "groundingSupports") is not None:
            yield from _gemini(one, text)
        elif value_at(one, "generatedResponsePart") is not None:
            yield _bedrock(one)
        elif str(one.get("type")).endswith("_citation"):
            yield _openai(one)
        elif "start" in one and one.get("type") not in ("PLAN", "THINKING_CONTENT"):
            yield _cohere(one)


def _bounds(span: CitedSpan, text: str) -> tuple[int, int]:
    if not span.quote:
        if not 0 <= span.start <= span.end <= len(text) + 1:
            raise ValueError(f"it ends at {span.end}, and the answer at {len(text)}")
        return span.start, span.end
    if not (starts := [match.start() for match in re.finditer(re.escape(span.quote), text)]):
        raise ValueError(f"{span.quote[:40]!r} is not in the answer")
    start = min(starts, key=lambda start: abs(start - span.start))
    return start, start + len(span.quote)


def _sentence_ends(text: str, start: int, end: int) -> Iterator[int]:
    """Before the stop of each sentence that the span has words of. A span with no words marks what stands before it."""
    language, pieces = language_of(text), list[tuple[int, int]]()
    for line in re.finditer(r".+", text[start:end]):
        starts = [start + line.start() + offset for offset in sentence_starts(line[0], language)]
        pieces += zip(starts, [*starts[1:], start + line.end()], strict=True)
    ends = [last for first, last in pieces if any(map(str.isalnum, text[first:last]))]
    return (len(text[:last].rstrip().rstrip(".!?。|").rstrip()) for last in ends or [end])


def _marked(text: str, citations: Any, sources: Sources, is_block: bool) -> str:
    marks, dropped = dict[int, str](), set[int]()
    for span in _spans(citations, text, sources, is_block):
        start, end = _bounds(span, text)
        dropped.update(range(start, end) if span.is_mark else ())
        for position in [start] if span.is_mark else _sentence_ends(text, start, end):
            marks[position] = marks.get(position, " ") + "".join(map(sources.mark, span.cited))
    pieces = []
    for position, character in enumerate([*text, ""]):
        # A bracket straight after a mark would make a link of it.
        pieces += [marks[position], " " * (character == "(")] if marks.get(position, "").strip() else []
        pieces += [] if position in dropped else [character]
    return "".join(pieces)


def _text_of(value: Any, sources: Sources, beside: Any = None) -> str:
    if isinstance(value, list):
        for result in (one for call in value for one in value_at(call, "results") or []):
            sources.add(GivenPassage.of(result))
        blocks = [one for one in value if not isinstance(one, dict) or one.get("type") in _TEXT_BLOCKS]
        if len(blocks) > 1 and not all(isinstance(one, dict) for one in blocks):
            raise ValueError(f"it holds {len(blocks)} answers; keep the one to be scored")
        # A service's blocks hold their own spaces. TREC RAG's are sentences, which must stay apart.
        are_sentences = all(isinstance(one, dict) and "type" not in one and "citations" in one for one in blocks)
        text = ("\n\n" if are_sentences else "").join(
            _text_of(one, sources) for one in blocks if not value_at(one, "thought")
        )
    elif isinstance(value, dict):
        inner, own = (
            first_at(value, ["text.value", "text", "content", "parts", "refusal"]),
            first_at(value, [*_CITATIONS, "text.annotations"]),
        )
        if inner is None and not {"content", "text"} & set(value):
            raise ValueError(f"no text is among {', '.join(value)}; name its place with --column output=PATH")
        text = _marked(_text_of(inner, sources), own or [], sources, is_block="role" not in value)
    else:
        text = "" if value is None else str(value)
    return _marked(text, beside, sources, is_block=False) if beside else text


def marked_text(output: Any, citations: Any, sources: Sources, where: str) -> str:
    """`output` is a text, or a service's message or blocks. `citations` are those that stand beside it."""
    try:
        return _text_of(output, sources, citations)
    except ValueError as error:
        raise InputError(f"{where}: the answer or a citation of it cannot be read: {error}") from error
    except (KeyError, IndexError, TypeError) as error:
        raise InputError(f"{where}: a citation lacks a part of its service's layout ({error})") from error
