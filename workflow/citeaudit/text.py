"""Words and templates, for English and Turkish alike."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).replace("i\u0307", "i"))


@lru_cache(maxsize=2**16)
def spellings(word: str) -> tuple[str, ...]:
    """A word in lower case. A capital I is `i` in English and `ı` in Turkish, so it gives both."""
    dotted = word.replace("İ", "i")
    return tuple(dict.fromkeys([dotted.lower(), dotted.replace("I", "ı").lower()]))


def search_terms(text: str) -> list[str]:
    return [spelling for word in words(text) for spelling in spellings(word)]


def token_f1(answer: str, reference: str) -> float:
    """Word-level F1. A capital I is read as `ı` only where either text has the word in that form."""
    texts = [[spellings(word) for word in words(text)] for text in (answer, reference)]
    certain = {forms[0] for text in texts for forms in text if len(forms) == 1}
    ours, theirs = (Counter(forms[-1] if forms[-1] in certain else forms[0] for forms in t) for t in texts)
    shared = (ours & theirs).total()
    return 2 * shared / (ours.total() + theirs.total()) if shared else 0.0


def placeholders(template: str) -> set[str]:
    return set(re.findall(r"\{(\w+)\}", template))


def fill(template: str, **values: str) -> str:
    """Replace the named `{placeholders}` in one pass. Other braces, as in JSON, stay."""
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), template)


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
