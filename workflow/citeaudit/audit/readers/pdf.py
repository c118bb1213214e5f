"""The tables of a PDF, each found from its caption."""

import logging
import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import pdfplumber
import pypdfium2
from pdfplumber.utils.exceptions import MalformedPDFException, PdfminerException

from citeaudit.audit.readers.grids import MAX_PAPER_BYTES, TABLE_NUMBER, Paper, PrintedGrid, is_numeric
from citeaudit.audit.readers.pdf_columns import as_lines
from citeaudit.audit.readers.pdf_page import Word, hull, lines_in, rules_of, runs_in, words_of
from citeaudit.errors import InputError
from citeaudit.files import require_file

MAX_PAGES = 500
_ABOVE, _BELOW = -1, 1
_ANY_CAPTION = re.compile(rf"(?:Table|TABLE|Figure|Fig\.) ?(?:{TABLE_NUMBER})(?: ?[:.|]|$)")
# In points: how far a table's first rule may be from its caption, and in ems, one of its lines from the next.
_REACH, _LEADING = 110, 2.6
_GUTTER = 20
logging.getLogger("pdfminer").setLevel(logging.ERROR)


@dataclass(frozen=True)
class _Found:
    """A caption, and the tables that stand above it and below it."""

    label: str
    caption: str
    place: str
    sides: dict[int, list[list[list[Word]]]]
    rules: list[Word]


def _within(words: list[Word], frame: Word) -> list[Word]:
    return [word for word in words if word.overlap(frame) > 0]


def _is_row(line: list[Word]) -> bool:
    numbers = sum(is_numeric(run.text) for run in line)
    gaps = [after.left - before.right for before, after in pairwise(line)]
    return len(line) > 1 and (
        2 * numbers >= len(line) or max(gaps) > 1.1 * line[0].size or (len(line) > 2 and min(gaps) > 0.7 * line[0].size)
    )


def _caption(start: Word, words: list[Word], rules: list[Word], width: float) -> Word:
    """It goes on down while lines follow closely. Beside another caption or column, it keeps to its own half."""
    line = runs_in(
        [word for word in words if abs(word.middle - start.middle) < start.size / 3 and word.left >= start.left]
    )
    first = line[0]
    for run in line[1:]:
        gap, crosses = run.left - first.right, first.right < width / 2 + 6 and run.left > width / 2 - 6
        if _ANY_CAPTION.match(run.text) or gap > (0.9 if crosses else 2.5) * start.size:
            break
        first = hull([first, run], f"{first.text} {run.text}")
    for below in lines_in([word for word in _within(words, first) if word.middle > first.bottom]):
        box = hull(below, " ".join(run.text for run in below))
        ruled = any(
            first.bottom - 1 < rule.middle < box.middle for rule in _within(rules, first) if rule.right - rule.left > 60
        )
        if ruled or box.top - first.bottom > 0.55 * start.size or _ANY_CAPTION.match(box.text):
            break
        first = hull([first, box], f"{first.text} {box.text}")
    return first


def _frames(caption: Word, rules: list[Word], side: int, width: float) -> list[Word]:
    """How far across each table reaches: as its rules do or, where it has none, as its column of the page."""
    edge = caption.top if side == _ABOVE else caption.bottom
    beyond = [r for r in _within(rules, caption) if side * (r.middle - edge) > -1 and r.right - r.left > 50]
    beyond.sort(key=lambda rule: abs(rule.middle - edge))
    if beyond and abs(beyond[0].middle - edge) < 3 * _REACH:
        near = [rule for rule in beyond if abs(rule.middle - beyond[0].middle) < _REACH / 5]
        frames: list[Word] = []
        for rule in sorted(near, key=lambda rule: rule.left - rule.right):
            frames += [] if _within(frames, rule) else [rule]
        return sorted(frames, key=lambda frame: frame.left)
    # The gap between two columns is near the page's middle, and seldom on it.
    left = 0 if caption.left < width / 2 - _GUTTER else min(caption.left, width / 2)
    right = width if caption.right > width / 2 + _GUTTER else max(caption.right, width / 2)
    return [replace(caption, left=left, right=right)]


def _table(caption: Word, frame: Word, words: list[Word], rules: list[Word], side: int) -> list[list[Word]]:
    """The lines next to the caption, as far as the last that is a row or has a rule beyond it."""
    edge = caption.top if side == _ABOVE else caption.bottom
    lines = lines_in([word for word in _within(words, frame) if side * (word.middle - edge) > 0])[::side]
    whole = [rule for rule in rules if abs(rule.left - frame.left) + abs(rule.right - frame.right) < 4]
    taken, end = list[list[Word]](), 0
    for line in lines:
        box, text = hull(line), " ".join(run.text for run in line)
        distance = box.top - edge if side == _BELOW else edge - box.bottom
        outside = box.left < frame.left - 4 or box.right > frame.right + 4
        prose = not _is_row(line) and len(text.split()) > 6 and box.right - box.left > 0.9 * (frame.right - frame.left)
        far = distance > (_LEADING - 1 if taken else _LEADING + 1) * max(box.size, 8)
        if outside or prose or far or _ANY_CAPTION.match(text) or len(taken) - end > 3:
            break
        taken.append(line)
        edge = box.bottom if side == _BELOW else box.top
        if _is_row(line) or any(-1 < side * (rule.middle - edge) < 0.7 * box.size for rule in whole):
            end = len(taken)
    # A heading over some columns is the first line, and no row.
    if side == _ABOVE and 0 < end < len(taken) and hull(taken[end]).left > taken[end - 1][0].right:
        end += hull(taken[end - 1]).top - hull(taken[end]).bottom < hull(taken[end]).size
    return taken[:end][::side] if sum(map(_is_row, taken)) > 1 else []


def _on_page(page: pdfplumber.page.Page, style: str) -> Iterator[_Found]:
    words, rules = words_of(page), rules_of(page)
    for start in (word for word in words if re.match(r"Table|TABLE", word.text) and word.size):
        before = [w for w in words if abs(w.middle - start.middle) < 3 and 0 <= start.left - w.right < 0.8 * start.size]
        caption = _caption(start, words, rules, page.width)
        if not before and (match := re.match(rf"T(?:able|ABLE) ?({TABLE_NUMBER}){style}\s*(.*)", caption.text)):
            sides = {
                side: list(
                    filter(
                        None,
                        (_table(caption, f, words, rules, side) for f in _frames(caption, rules, side, page.width)),
                    )
                )
                for side in (_ABOVE, _BELOW)
            }
            yield _Found(f"Table {match[1]}", match[2], f"page {page.page_number}", sides, rules)


def _texts(path: Path) -> list[str]:
    with closing(pypdfium2.PdfDocument(path)) as document:
        if len(document) > MAX_PAGES:
            raise InputError(f"{path}: more than the limit of {MAX_PAGES} pages")
        return [page.get_textpage().get_text_bounded() for page in document]


def _grids(found: list[_Found]) -> Iterator[PrintedGrid]:
    # A paper puts all its captions on one side, which those with a table on one side only give away.
    usual = max((_ABOVE, _BELOW), key=lambda side: sum(bool(one.sides[side] and not one.sides[-side]) for one in found))
    taken = [table for one in found for table in one.sides[usual]]
    for one in found:
        tables = one.sides[usual] or [table for table in one.sides[-usual] if table not in taken]
        if not tables:
            yield PrintedGrid(one.label, one.caption, one.place, why="no rows of text were found beside its caption")
        for number, table in enumerate(tables, 1):
            label = f"{one.label}, part {number}" if len(tables) > 1 else one.label
            yield PrintedGrid(label, one.caption, one.place, as_lines(table, one.rules, one.place))


def read_pdf(path: Path) -> Paper:
    require_file(path, MAX_PAPER_BYTES)
    try:
        texts = _texts(path)
        if sum(len(text.strip()) for text in texts) < 20 * len(texts):
            raise InputError(f"{path}: has no text layer, as a scanned PDF has none; use its source, or run OCR first")
        # "Table 3." also ends sentences, so it counts only in a paper that has no "Table 3:".
        opening = rf"(?m)(?:^|\s)T(?:able|ABLE) ?({TABLE_NUMBER})"
        styles = (r" ?[:|]", r"(?:\.(?!\d)|(?<=[IVX])\b|\s(?=[A-Z]))")
        style = styles[not any(re.search(opening + styles[0], text) for text in texts)]
        named = {n: re.findall(opening + style, text) for n, text in enumerate(texts, 1)}
        with pdfplumber.open(path, pages=[n for n in named if named[n]] or [1]) as document:
            found, title = (
                [one for page in document.pages for one in _on_page(page, style)],
                document.metadata.get("Title"),
            )
    except (pypdfium2.PdfiumError, PdfminerException, MalformedPDFException) as error:
        raise InputError(f"{path}: not a readable PDF ({error})") from error
    # Of two with one number, the other is a mention in the prose.
    best = {one.label: one for one in sorted(found, key=lambda one: any(one.sides.values()))}
    grids = list(_grids([one for one in found if best[one.label] is one]))
    unseen = {f"Table {number}": page for page, numbers in named.items() for number in numbers}
    grids += [
        PrintedGrid(label, "", f"page {n}", why="its caption could not be placed")
        for label, n in unseen.items()
        if label not in best
    ]
    prose = [(f"page {number}", " ".join(text.replace("\x02", "").split())) for number, text in enumerate(texts, 1)]
    return Paper(title if isinstance(title, str) else "", grids, prose)
