"""Splitting text into sentences. Use `sentence_starts`; each of the others is fixed by something outside it."""

import re
from functools import cache
from typing import Any

from citeaudit.errors import InputError

_HIDDEN = "\ue000"
_TURKISH_WORD = re.compile(r"\b(?:[a-zçöü]\w*)?[ğış]\w*")
_BEFORE_SMALL_LETTER = r"(?=\s+[^\sA-ZÇĞİÖŞÜ])"
_NO_END = rf"\b(?:et al|vb|vs|vd|cf|approx|resp)\.{_BEFORE_SMALL_LETTER}|\b\d{{1,3}}\.(?=\s+[a-zçğıöşü]{{2}})"
# A Turkish sentence ends in its verb, so a stop after a short number makes it an ordinal.
_NO_END_IN_TURKISH = r"\b(?:\d{1,3}|[IVX]{1,5}|Doç|Dr|Prof|Yrd|Av|Sn|No|[Mm]d?|[Bb]kz|[Öö]rn|yy|[A-ZÇÖŞÜİ])\.(?=\s*\S)"
# Where a model that is writing has ended a line or a sentence. An engine can only be given a pattern.
LINE_END = r"(?<=\S)\s*\n"
_NOT_ABBREVIATION = r"(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Jr|No|vs))(?<!\bMrs)(?<!^\s\d)(?<!^\d)"
SENTENCE_END = rf"{_NOT_ABBREVIATION}[.!?]\s|{LINE_END}"


@cache
def segmenter(language: str) -> Any:
    import pysbd
    from pysbd.languages import LANGUAGE_CODES

    if language not in (allowed := sorted([*LANGUAGE_CODES, "tr"])):
        raise InputError(f"--language: unknown language {language!r}; allowed: {', '.join(allowed)}")
    return pysbd.Segmenter(language="en" if language == "tr" else language, clean=False)


def language_of(text: str) -> str:
    """Turkish if one word in thirty has a letter of its own. A name in an English text does not count."""
    return "tr" if 30 * len(_TURKISH_WORD.findall(text)) >= max(len(text.split()), 1) else "en"


def sentence_starts(text: str, language: str) -> list[int]:
    """pysbd decides, once the stops and quotation marks that mislead it are hidden."""
    guard = _NO_END + (f"|{_NO_END_IN_TURKISH}" if language == "tr" else "")
    # pysbd splits nothing between two quotation marks, and takes any apostrophe for one.
    quotes = "['‘’]" if text.count('"') % 2 == 0 else "['‘’\"]"
    masked = re.sub(rf"(?<![.!?]){quotes}", _HIDDEN, re.sub(guard, lambda match: match[0][:-1] + _HIDDEN, text))
    starts, position = [0], 0
    for sentence in map(str.strip, segmenter(language).segment(masked)):
        if (start := masked.find(sentence, position)) >= 0:
            starts += [start] if position else []
            position = start + len(sentence)
    return starts


def split_sentences(text: str) -> list[str]:
    """As ALCE's scorer splits. Stored cells were cut by it too."""
    # pysbd holds "Vienna. [1] The" together as a footnote; ALCE's splitter starts a sentence at the mark.
    parts = re.split(r"(?<=[a-z0-9]{2}[.!?])\s+(?=\[\d)", text)
    return [s.strip() for part in parts if part.strip() for s in segmenter("en").segment(part) or [part] if s.strip()]


def split_at_stops(text: str) -> list[str]:
    """At every stop and line, for a judge's excerpts. Stored verdicts were made on these pieces."""
    return re.split(r"(?<=[.!?])\s+|\n", text)
