"""Words as runs, and runs as lines. Distances are in points, from the top left of a page as it is read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from citeaudit.audit.readers.grids import is_numeric, tidy

# In ems: a wider gap than this is no space between two words.
_WORD_SPACE = 0.52


@dataclass(frozen=True)
class Box:
    left: float
    right: float
    top: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2

    def overlap(self, other: "Box") -> float:
        """From left to right. Where it is negative, it is the gap between them."""
        return min(self.right, other.right) - max(self.left, other.left)


@dataclass(frozen=True)
class TextRun(Box):
    """A word, or several that belong together. `order` says when the page draws them, and `size` is their em."""

    text: str
    size: float
    order: range
    bold: bool = False
    turned: bool = False
    parts: tuple["TextRun", ...] = ()

    @property
    def words(self) -> list["TextRun"]:
        return [word for part in self.parts for word in part.words] or [self]


def hull(boxes: Sequence[Box]) -> Box:
    left, top = min(box.left for box in boxes), min(box.top for box in boxes)
    return Box(left, max(box.right for box in boxes), top, max(box.bottom for box in boxes))


def joined(runs: Sequence[TextRun], text: str) -> TextRun:
    box, first = hull(runs), next((run for run in runs if re.search(r"\w", run.text)), runs[0])
    order = range(min(run.order.start for run in runs), max(run.order.stop for run in runs))
    size = max(run.size for run in runs)
    return TextRun(box.left, box.right, box.top, box.bottom, text, size, order, first.bold, first.turned, tuple(runs))


def _goes_on(run: TextRun, word: TextRun) -> bool:
    em, gap = max(run.size, word.size), word.left - run.right
    small = min(run.size, word.size) < 0.85 * em
    if run.turned or word.turned or abs(run.middle - word.middle) > (0.7 if small else 0.3) * em:
        return False
    if word.left < run.left or gap < (-2 if small else -0.6) * em:
        return False
    if re.search(r"\S ?[±/]$", run.text) or re.fullmatch(r"±[\d.%]*|/", word.text):
        return gap < 0.8 * em
    if run.text[-1] in "→×+=·∼~≈<>≤≥" and " " in run.text:
        return gap < _WORD_SPACE * em
    if re.fullmatch(r"[+−-]?\d{1,3}( \d{3})*", run.text) and re.match(r"\d{3}(?!\d)", word.text):
        return gap < 0.35 * em
    # Two numbers stand apart however close they are, unless the second is in brackets.
    if is_numeric(run.text) and is_numeric(word.text) and word.text[0] not in "([" and not small:
        return gap < (_WORD_SPACE if run.text[-1] in ",;" else 0.2) * em
    return gap < _WORD_SPACE * em


def extended(run: TextRun, word: TextRun) -> TextRun:
    em = max(run.size, word.size)
    between = " " * (word.left - run.right > em / 8)
    if re.search(r"\d,$", run.text) and re.match(r"\d{3}(?!\d)", word.text) and word.left - run.right < em / 5:
        # TeX's maths puts a thin space after any comma.
        between = ""
    shift = word.bottom - word.size / 4 - (run.bottom - run.size / 4)
    if run.text[-1].isdigit() and word.size < 0.85 * em and abs(shift) > em / 12 and not re.search("[_^]", run.text):
        between = "^" if shift < 0 else "_"
    # What is raised or lowered does not move the line.
    line = word if word.size > run.size / 0.85 else run
    return replace(joined([*run.words, word], tidy(run.text + between + word.text)), top=line.top, bottom=line.bottom)


def runs_of(words: list[TextRun], uprights: list[Box]) -> list[TextRun]:
    """In the order in which they are drawn. No run crosses an upright rule."""
    runs: list[TextRun] = []
    for word in words:
        if runs and _goes_on(last := runs[-1], word):
            parted = (r for r in uprights if last.right <= r.centre <= word.left and r.top < word.middle < r.bottom)
            if not any(parted):
                word = extended(runs.pop(), word)
        runs.append(word)
    return runs


def lines_of(runs: list[TextRun]) -> list[list[TextRun]]:
    """From the top, and each from the left."""
    lines: list[list[TextRun]] = []
    for run in sorted(runs, key=lambda run: run.middle):
        if lines and run.middle - lines[-1][0].middle < 0.3 * max(run.size, lines[-1][0].size):
            lines[-1].append(run)
        else:
            lines.append([run])
    return [sorted(line, key=lambda run: run.left) for line in lines]


def text_of(line: list[TextRun]) -> str:
    return " ".join(run.text for run in line)


def is_row(line: list[TextRun]) -> bool:
    """Whether it looks like a line of a table, and not of prose."""
    numbers, em = sum(is_numeric(run.text) for run in line), line[0].size
    gaps = [after.left - before.right for before, after in pairwise(line)]
    return len(line) > 1 and (2 * numbers >= len(line) or max(gaps) > 1.1 * em)
