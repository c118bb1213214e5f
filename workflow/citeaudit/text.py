"""Words and templates, for English and Turkish alike."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from itertools import starmap

_TAGS = "(?:think|thinking|thought|reasoning)"
_THOUGHTS = re.compile(rf"\A.*</{_TAGS}>|<{_TAGS}>.*\Z", re.DOTALL | re.IGNORECASE)
_CLOSED_THOUGHTS = re.compile(rf"<{_TAGS}>.*?(?:</{_TAGS}>|\Z)", re.DOTALL | re.IGNORECASE)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", unicodedata.normalize("NFC", text).replace("i\u0307", "i"))


@lru_cache(maxsize=2**16)
def spellings(word: str) -> tuple[str, ...]:
    """A word in lower case. A capital I is `i` in English and `ı` in Turkish, so it gives both."""
    dotted = word.replace("İ", "i")
    return tuple(dict.fromkeys([dotted.lower(), dotted.replace("I", "ı").lower()]))


def search_terms(text: str) -> list[str]:
    return [spelling for word in words(text) for spelling in spellings(word)]


def _tally(text: str) -> tuple[Counter[str], list[tuple[str, ...]]]:
    """The words that have one spelling, counted, and the spellings of each other word."""
    found = words(text)
    certain = " ".join([word for word in found if "I" not in word]).replace("İ", "i").lower().split()
    return Counter(certain), [spellings(word) for word in found if "I" in word]


# Every arm, turn count and seed is held to the same references.
_tally_of_reference = lru_cache(maxsize=2**13)(_tally)


def token_f1(answer: str, reference: str) -> float:
    """Word-level F1. A capital I is read as `ı` only where either text has the word in that form."""
    tallies = _tally(answer), _tally_of_reference(reference)

    def chosen(english: str, turkish: str) -> str:
        return turkish if any(turkish in certain for certain, _ in tallies) else english

    ours, theirs = (certain + Counter(starmap(chosen, others)) if others else certain for certain, others in tallies)
    shared = sum([min(ours[word], theirs[word]) for word in ours.keys() & theirs.keys()])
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


def without_thoughts(output: str) -> str:
    """A chat template may have written the opening tag, and a cut-off reply has no closing one."""
    return _THOUGHTS.sub("", _CLOSED_THOUGHTS.sub("", output)).replace("<|im_end|>", "")
