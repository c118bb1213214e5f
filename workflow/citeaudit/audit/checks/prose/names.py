"""The rows and columns of a table that a sentence names."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from citeaudit.audit.ledger import PrintedTable

Words = tuple[str, ...]
CITATION = re.compile(r" ?(?:\[[\d,–\- ]+\]|\([^()]{0,200}\b(?:19|20)\d\d[a-z]?\))")
_TOKEN = re.compile(r"(?<![\w)])[−-]\d+\.\d+|\d+(?:\.\d+)?(?![^\W\d]|\.?\d)|[\w+@]+(?:\.\d\w*)*|[,;:()%×]")
_NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_SAME = {word: str(number) for number, word in enumerate(_NUMBERS)}
_SAME |= dict.fromkeys(("avg", "mean"), "average") | {"acc": "accuracy", "prec": "precision", "rec": "recall"}
_OURS = [("our", noun) for noun in ("method", "model", "approach", "system", "framework")]
_OURS += [("proposed", noun) for _, noun in _OURS]
_LONGEST = 12


def stem(word: str) -> str:
    word = _SAME.get(word, word)
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith("ss") else word


def words_of(text: str) -> Words:
    """In lower case, with no plural ending and no citation, and with numbers as digits."""
    plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", CITATION.sub("", unicodedata.normalize("NFKC", text)))
    plain = re.sub(r"(?i)\bwe(?= (?:achieve|obtain|reach|attain|outperform|surpass)\b)", "our method", plain)
    return tuple(map(stem, _TOKEN.findall(plain.lower())))


@dataclass(frozen=True)
class Mention:
    """Of `names`, which are rows or else columns. `level` is how deep in them it stands, as in `Large / Kestrel`."""

    is_row: bool
    names: frozenset[str]
    level: int
    exact: bool


def _spellings(part: str, units: list[str]) -> Iterator[tuple[Words, bool]]:
    """Each with whether it is the whole name."""
    part = re.sub(r"(?i)\((?:ours|proposed|%|\d)\)", "", part)
    if words_of(part) and all(word.isdigit() for word in words_of(part)):
        # A setting is named with its column: "1" under "Turns" is "one turn".
        for unit in map(words_of, units):
            yield from ((words_of(part) + unit, True), (unit + words_of(part), True))
        return
    yield words_of(part), True
    yield tuple(word for word in words_of(part) if word not in ("(", ")", ",")), True
    yield words_of(re.sub(r"\(.*?\)", "", part)), False
    if len(capitals := re.sub("[^A-Z]", "", part)) > 2 and " " in part.strip():
        yield words_of(capitals), True
    if family := re.match(r"[A-Za-z]{4,}(?=[-\d])", part):
        yield words_of(family[0]), False


@lru_cache(maxsize=256)
def terms_of(table: PrintedTable) -> dict[Words, list[Mention]]:
    found: dict[tuple[Words, bool, int], dict[str, bool]] = {}
    for is_row, names in ((True, table.rows), (False, table.columns)):
        for name in names:
            parts = [*filter(None, [table.entry.groups.get(name)] * is_row), *name.split(" / ")]
            units = table.entry.corner.split(" / ") if is_row else parts[:-1]
            for level, part in enumerate(reversed(parts)):
                ours = _OURS if re.search(r"(?i)\b(?:ours?|proposed)\b", part) else []
                for words, exact in [*_spellings(part, units), *((one, True) for one in ours)]:
                    if len("".join(words)) > 1 and words != ("our",) and not re.fullmatch(r"[\d.]+", "".join(words)):
                        own = found.setdefault((words, is_row, level), {})
                        own[name] = own.get(name, False) or exact
    terms: dict[Words, list[Mention]] = {}
    for (words, is_row, level), own in found.items():
        exact = any(own.values())
        kept = frozenset(name for name in own if own[name] == exact)
        terms.setdefault(words, []).append(Mention(is_row, kept, level, exact))
    return terms


def with_mentions(words: Words, table: PrintedTable) -> tuple[str, list[list[Mention]]]:
    """The words, with `§0`, `§1` and so on for each longest name, and what each of those may mean."""
    terms, marked, mentions, at = terms_of(table), list[str](), list[list[Mention]](), 0
    while at < len(words):
        if size := next((size for size in range(_LONGEST, 0, -1) if words[at : at + size] in terms), 0):
            marked.append(f"§{len(mentions)}")
            mentions.append(terms[words[at : at + size]])
        else:
            marked.append(words[at])
        at += size or 1
    return " ".join(marked), mentions
