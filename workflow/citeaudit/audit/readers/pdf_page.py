"""A PDF page as words and rules, and words as lines and runs. Distances are in points."""

import re
import unicodedata
from dataclasses import dataclass, replace
from typing import Any

from citeaudit.audit.readers.grids import is_numeric, tidy

_BOLD_FONT = re.compile(
    r"bold|medi|black|demi|heavy|(?:CM|SF|LM)(?:SS)?BX?\d|CMMIB|LibertineT[BZ]|[-+]?Bd$", re.IGNORECASE
)
# In ems: a wider gap than this is no space between two words.
_WORD_SPACE = 0.55


@dataclass(frozen=True)
class Word:
    """Also a run of words, or with no text a rule."""

    text: str
    left: float
    right: float
    top: float
    bottom: float
    bold: bool = False

    @property
    def size(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Word") -> float:
        return min(self.right, other.right) - max(self.left, other.left)


def hull(words: list[Word], text: str = "") -> Word:
    left, top = min(word.left for word in words), min(word.top for word in words)
    return Word(text, left, max(word.right for word in words), top, max(word.bottom for word in words))


def words_of(page: Any) -> list[Word]:
    words = []
    for found in page.extract_words(x_tolerance_ratio=0.15, y_tolerance=1.5, extra_attrs=["size"], return_chars=True):
        first = next((char for char in found["chars"] if char["text"].isalnum()), found["chars"][0])
        text = unicodedata.normalize("NFKC", found["text"])
        box = (found[side] for side in ("x0", "x1", "top", "bottom"))
        if found["upright"]:
            words.append(
                Word(text, next(box), next(box), next(box), next(box), bool(_BOLD_FONT.search(first["fontname"])))
            )
    return words


def rules_of(page: Any) -> list[Word]:
    """Horizontal ones, with the pieces of each joined."""
    thin = [one for one in [*page.lines, *page.rects] if one["height"] < 2 and one["width"] > 5]
    rules: list[Word] = []
    for one in sorted(thin, key=lambda one: (round(one["top"]), one["x0"])):
        rule = Word("", one["x0"], one["x1"], one["top"], one["bottom"])
        if rules and abs(rules[-1].middle - rule.middle) < 1 and rules[-1].overlap(rule) > -1:
            rule = hull([rules.pop(), rule])
        rules.append(rule)
    return rules


def _join(run: Word, word: Word, em: float) -> bool:
    gap = word.left - run.right
    if run.text.endswith(("±", "/")) or word.text.startswith(("±", "/")):
        return gap < em
    # Two numbers stand apart however close they are, unless the second is in brackets.
    apart = is_numeric(run.text) and is_numeric(word.text) and not word.text.startswith(("(", "[")) and gap > em / 5
    return gap < _WORD_SPACE * em and not apart


def runs_in(line: list[Word]) -> list[Word]:
    em, runs = max(word.size for word in line), list[Word]()
    for word in sorted(line, key=lambda word: word.left):
        if runs and _join(runs[-1], word, em):
            run = runs.pop()
            between = " " * (word.left - run.right > em / 8)
            if run.text[-1].isdigit() and word.size < 0.85 * em and not re.search("[_^]", run.text):
                between = "^" if word.middle < run.middle else "_"
            word = replace(hull([run, word], tidy(run.text + between + word.text)), bold=run.bold)
        runs.append(word)
    return runs


def lines_in(words: list[Word]) -> list[list[Word]]:
    """From the top, each as its runs. The largest type sets a line, and what is raised or lowered joins it."""
    lines: list[list[Word]] = []
    for word in sorted(words, key=lambda word: (-round(word.size), word.top)):
        near = min(lines, key=lambda line: abs(line[0].middle - word.middle), default=None)
        small = near and word.size < 0.85 * near[0].size
        if near and abs(near[0].middle - word.middle) < (0.6 if small else 0.35) * near[0].size:
            near.append(word)
        else:
            lines.append([word])
    return [runs_in(line) for line in sorted(lines, key=lambda line: line[0].middle)]
