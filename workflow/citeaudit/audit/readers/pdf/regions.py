"""Which runs of a page are the table beside a caption."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile

from citeaudit.audit.readers.grids import is_numeric
from citeaudit.audit.readers.pdf.captions import Caption, opens_a_caption
from citeaudit.audit.readers.pdf.layout import Box, TextRun, hull, is_row, lines_of, text_of
from citeaudit.audit.readers.pdf.page import LaidOutPage

ABOVE, BELOW = -1, 1
# In points: how far a table may be from its caption, and the gap between two columns from the page's middle.
_REACH, _GUTTER = 45.0, 20.0
_SUBCAPTION = re.compile(r"\([a-z]\) |Panel [A-Z]\b")


@dataclass(frozen=True)
class Region:
    """`cut_short` says that rows of numbers go on beyond it."""

    page: LaidOutPage
    runs: list[TextRun]
    rules: list[Box]
    cut_short: bool = False

    @property
    def box(self) -> Box:
        return hull([*self.runs, *self.rules])

    @property
    def keys(self) -> set[tuple[int, int]]:
        """Of its runs, in the whole document."""
        return {(self.page.number, run.order.start) for run in self.runs}

    @property
    def ends_its_page(self) -> bool:
        box = self.box
        return len(lines_of([run for run in self.page.runs if run.overlap(box) > 0 and run.top > box.bottom])) < 3


def _edge(box: Box, side: int) -> float:
    return box.bottom if side == BELOW else box.top


def _distance(box: Box, edge: float, side: int) -> float:
    return side * (_edge(box, -side) - edge)


def has_numbers(line: list[TextRun]) -> bool:
    return len(line) > 1 and any(is_numeric(run.text) for run in line[1:])


def _widened(frame: Box, rules: list[Box]) -> Box:
    """The first rules may be a header's, which stand over some columns only. They come nearest first."""
    for before, rule in pairwise(rules[:5]):
        if abs(rule.middle - before.middle) > 30:
            break
        shares_an_end = abs(rule.right - frame.right) < 1 and rule.left < frame.left
        frame = rule if shares_an_end else frame
    return frame


def _frames(page: LaidOutPage, start: Box, side: int) -> list[Box]:
    """How far across each table reaches: as its rules do or, where it has none, as its column of the page."""
    edge, middle = _edge(start, side), page.sheet.centre
    beyond = [rule for rule in page.rules if side * (rule.middle - edge) + 2 > 0 and rule.width > 40]
    # A short caption at the margin may not reach its table, and the gap between columns is seldom on the middle.
    left = 0 if start.left < middle - _GUTTER else min(start.left, middle)
    right = page.sheet.right if start.right > middle + _GUTTER else max(start.right, middle)
    column = replace(start, left=left, right=right)
    for across in (start, column):
        near = sorted((rule for rule in beyond if rule.overlap(across) > 0), key=lambda rule: side * rule.middle)
        if near and side * (near[0].middle - edge) < 8 * _REACH:
            frames: list[Box] = []
            close = (rule for rule in near if abs(rule.middle - near[0].middle) < _REACH)
            for rule in sorted(close, key=lambda rule: -rule.width):
                frames += [] if any(rule.overlap(frame) > 0 for frame in frames) else [rule]
            frames = [_widened(frame, near) for frame in frames] if len(frames) == 1 else frames
            return [*sorted(frames, key=lambda frame: frame.left), column]
    return [column]


def _drawn_with(page: LaidOutPage, caption: Caption, side: int) -> list[TextRun]:
    """What is drawn next to a caption, until that passes to its other side. Text that a table runs into is not."""
    runs = page.runs[::side]
    after = runs[runs.index(caption.runs[-1 if side == BELOW else 0]) + 1 :]
    return list(takewhile(lambda run: side * (run.middle - _edge(caption.box, side)) > 0, after))


def _region(
    page: LaidOutPage, runs: list[TextRun], start: Box, frame: Box, side: int, others: set[int]
) -> Region | None:
    """The lines next to `start`, as far as the last that is a row or has a rule beyond it."""
    edge = _edge(start, side)
    inside = [run for run in runs if run.overlap(frame) > 0 and side * (run.middle - edge) > 0]
    rules = [rule for rule in page.rules if rule.overlap(frame) > 0 and side * (rule.middle - edge) > -2]
    whole = [rule for rule in rules if abs(rule.left - frame.left) + abs(rule.right - frame.right) < 8]
    lines = lines_of([run for run in inside if not run.turned])[::side]
    taken, end, reach = list[list[TextRun]](), 0, _REACH
    for line in lines:
        box, em = hull(line), max(line[0].size, 7)
        # A rule carries the table over the space around it, and so does a heading that is turned on its side.
        for stone in sorted([*rules, *(run for run in inside if run.turned)], key=lambda one: side * one.middle):
            if side * (_edge(stone, side) - edge) > 0 and side * (box.middle - stone.middle) > 0:
                edge = _edge(stone, side) if _distance(stone, edge, side) < reach else edge
        closed = any(side * (rule.middle - box.middle) > 0 for rule in whole)
        opened = any(side * (rule.middle - box.middle) < 0 for rule in whole)
        outside = box.left < frame.left - 6 or box.right > frame.right + 6
        wordy = not is_row(line) and len(text_of(line).split()) > 6 and box.width > 0.8 * min(frame.width, 240)
        if any(run.order.start in others or opens_a_caption(run.text) for run in line):
            break
        if _distance(box, edge, side) > reach or (outside and not (closed and has_numbers(line))):
            break
        if (wordy and not closed) or len(taken) - end > (12 if closed and opened else 3):
            break
        if taken and opened and not closed and not has_numbers(line) and _distance(box, edge, side) > 0.8 * em:
            break
        taken.append(line)
        edge, reach = max(edge, _edge(box, side), key=lambda y: side * y), (2.5 if closed and opened else 1.5) * em
        ruled = any(0 < side * (rule.middle - box.middle) < 1.5 * em for rule in whole)
        end = len(taken) if is_row(line) or (ruled and opened) else end
    # A heading over some columns is the first line, and no row.
    while side == ABOVE and 0 < end < len(taken) and hull(taken[end]).left > frame.left + 15:
        if any(hull(taken[end]).middle < rule.middle < hull(taken[end - 1]).middle for rule in whole):
            break
        end += 1
    if sum(map(is_row, taken[:end])) < 2:
        return None
    runs, after = [run for line in taken[:end] for run in line], lines[end : end + 1]
    span = hull(runs)
    rules = [rule for rule in rules if span.top - 12 < rule.middle < span.bottom + 12]
    drawn = range(min(run.order.start for run in runs) - 200, max(run.order.stop for run in runs) + 200)
    runs += [
        run
        for run in inside
        if run.turned
        and run.order.start in drawn
        and run.overlap(span) > -40
        and run.bottom > span.top - 12
        and run.top < span.bottom
    ]
    cut_short = any(
        sum(is_numeric(run.text) for run in line) > 2 and _distance(hull(line), _edge(span, side), side) < 12
        for line in after
    )
    return Region(page, runs, rules, cut_short)


def _parts(region: Region) -> Iterator[Region]:
    """Tables that stand one above the other have a rule each, with nothing but a subcaption between."""
    widest = max((rule.width for rule in region.rules), default=0)
    rules = sorted((rule for rule in region.rules if rule.width > 0.6 * widest), key=lambda rule: rule.middle)
    cuts = [(-1e9, -1e9)]
    for upper, lower in pairwise(rules):
        between = lines_of([run for run in region.runs if upper.middle < run.middle < lower.middle])
        same = abs(upper.left - lower.left) + abs(upper.right - lower.right) < 3
        following = lines_of([run for run in region.runs if run.middle > lower.middle])[:1]
        if not between:
            parted = lower.middle - upper.middle > (7 if same else 2)
        else:
            header_follows = all(is_row(line) and not has_numbers(line) for line in following)
            is_subcaption = any(_SUBCAPTION.match(text_of(line)) for line in between)
            parted = is_subcaption and not any(map(has_numbers, between)) and (header_follows or not same)
        cuts += [(upper.middle, lower.middle)] if parted else []
    for (_, top), (bottom, _) in pairwise([*cuts, (1e9, 1e9)]):
        own = [rule for rule in region.rules if top <= rule.middle <= bottom]
        runs = _without_notes([run for run in region.runs if top < run.middle < bottom], own)
        if sum(map(is_row, lines_of(runs))) > 1:
            yield replace(region, runs=runs, rules=own)


def _without_notes(runs: list[TextRun], rules: list[Box]) -> list[TextRun]:
    """Beyond its outer rules, a table has only rows. The rest is a subcaption or a note."""
    wide = [rule for rule in rules if rule.width > 0.6 * max(other.width for other in rules)]
    if len(wide) < 2:
        return runs
    box, lines = hull(wide), lines_of(runs)
    above = [line for line in lines if hull(line).middle < box.top]
    below = [line for line in lines if hull(line).middle > box.bottom]
    notes = [] if any(map(has_numbers, below)) else below
    notes += above if not any(map(is_row, above)) or _SUBCAPTION.match(text_of(above[0])) else []
    return [run for line in lines if line not in notes for run in line]


def _regions(page: LaidOutPage, runs: list[TextRun], start: Box, side: int, others: set[int]) -> list[Region]:
    *ruled, column = _frames(page, start, side)
    found = [region for frame in ruled if (region := _region(page, runs, start, frame, side, others))]
    found = found or [region for region in [_region(page, runs, start, column, side, others)] if region]
    return [part for region in found for part in _parts(region)]


def regions_beside(page: LaidOutPage, caption: Caption, side: int, captions: list[Caption]) -> list[Region]:
    others = {run.order.start for other in captions for run in other.runs}
    drawn = _regions(page, _drawn_with(page, caption, side), caption.box, side, others)
    return drawn or _regions(page, page.runs, caption.box, side, others)


def region_overleaf(region: Region, page: LaidOutPage) -> Region | None:
    """The rest of a table that ends its page, where the next `page` starts with rows and no caption."""
    box = region.box
    lines = lines_of([run for run in page.runs if run.overlap(box) > 0])[:4]
    first = next((number for number, line in enumerate(lines) if len(line) > 2), None)
    if first is None or any(opens_a_caption(text_of(line)) for line in lines[:first]):
        return None
    found = _regions(page, page.runs, Box(box.left, box.right, 0, lines[first][0].top - 8), BELOW, set())
    return next((one for one in found if any(map(has_numbers, lines_of(one.runs)))), None)


def regions_unnamed(page: LaidOutPage, taken: set[tuple[int, int]]) -> Iterator[Region]:
    """Tables with no caption: named rows of decimals between two rules of one length."""
    runs = [run for run in page.runs if (page.number, run.order.start) not in taken]
    rules = [rule for rule in page.rules if rule.width > 80][:200]
    for top in rules:
        if not any(r.top > top.bottom + 20 and abs(r.left - top.left) + abs(r.right - top.right) < 3 for r in rules):
            continue
        region = _region(page, runs, replace(top, bottom=top.top - 1), top, BELOW, set())
        for part in _parts(region) if region else ():
            header, *lines = lines_of(part.runs)
            named = [line for line in lines if has_numbers(line) and not is_numeric(line[0].text)]
            decimals = sum(bool(re.search(r"\d\.\d", text_of(line[1:]))) for line in named)
            if decimals > 1 and 2 * len(named) > len(lines) and not any(run.turned for run in header):
                runs = [run for run in runs if run not in part.runs]
                yield part
