"""From the runs of a table to its rows of cells.

Typesetters draw a table cell by cell. So the lines of one cell are drawn together, and a label that spans rows is
drawn with the first of them. Where a file is drawn in another order, only the places on the page are used.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median

from citeaudit.audit.readers.grids import is_numeric
from citeaudit.audit.readers.pdf.layout import Box, TextRun, hull, joined, lines_of
from citeaudit.audit.readers.pdf.regions import Region

_LOOK_AHEAD = 30


@dataclass
class DrawnRow:
    """`spanning` are the cells of other rows that reach over this one too."""

    cells: list[TextRun]
    spanning: list[TextRun] = field(default_factory=list)

    @property
    def middle(self) -> float:
        numbers = [cell for cell in self.cells[1:] if is_numeric(cell.text)]
        return median(cell.middle for cell in numbers) if numbers else min(cell.middle for cell in self.cells)

    @property
    def has_numbers(self) -> bool:
        return any(re.match(r"\W*\d", cell.text) for cell in self.cells[1:])


def _cell(lines: list[TextRun]) -> TextRun:
    text = re.sub(r"(?<=[a-z])- (?=[a-z])", "-", " ".join(run.text for run in lines))
    return lines[0] if len(lines) == 1 else joined(lines, text)


def _is_beneath(above: TextRun, run: TextRun, rules: list[Box]) -> bool:
    if above.turned and run.turned:
        return -0.5 * run.size < above.overlap(run) < run.size / 2 and above.top < run.middle < above.bottom
    parted = any(above.middle < rule.middle < run.middle and rule.overlap(run) > run.width / 2 for rule in rules)
    close = 0.5 * run.size < run.middle - above.middle < 1.7 * max(run.size, above.size)
    return close and above.overlap(run) > 0 and not parted and not (is_numeric(above.text) and run.text[0].isdigit())


def _stack_from(runs: list[TextRun], at: int, rules: list[Box]) -> list[TextRun]:
    """Runs that are drawn one after the other, each beneath the last. A justified line may be several."""
    stack = [runs[at]]
    for number in range(at + 1, len(runs)):
        if not _is_beneath(stack[-1], runs[number], rules):
            break
        stack.append(runs[number])
    return stack


def _own_lines(stack: list[TextRun], row: list[TextRun], after: TextRun | None) -> int:
    """How many of these, from the top, are one cell. The others begin a later row."""
    em = stack[0].size
    if stack[0].turned or len(stack) == 1:
        return len(stack)
    if after and after.left > stack[-1].right - em and after.top < stack[-1].bottom:
        # The last has a cell to its right, which a cell of several lines is level with, or centred on.
        if after.middle <= hull(stack).middle + 0.3 * em and after.middle < stack[-1].middle - 0.25 * em:
            return len(stack)
        stack = stack[:-1]
    if not row:
        return 1
    level = max(cell.bottom for cell in row) + 0.3 * em
    mirrored = 2 * row[-1].middle - stack[0].middle + 0.3 * em
    # Alone on its line in a later column, it can only go on the cell above.
    return max(1, sum(run.middle < max(level, mirrored) or run.left > row[-1].right for run in stack))


def _as_drawn(runs: list[TextRun], rules: list[Box]) -> list[DrawnRow]:
    rows, at = list[DrawnRow](), 0
    while at < len(runs):
        stack = _stack_from(runs, at, rules)
        if not rows or not _is_next_in(rows[-1].cells, runs[at : at + _LOOK_AHEAD]):
            rows.append(DrawnRow([]))
        after = next(iter(runs[at + len(stack) :]), None)
        lines = _own_lines(stack, rows[-1].cells, after)
        rows[-1].cells.append(_cell(stack[:lines]))
        at += lines
    return rows


def _is_next_in(row: list[TextRun], coming: list[TextRun]) -> bool:
    last, run = row[-1], coming[0]
    if run.left < last.right - 0.5 * run.size and not (run.turned and run.left > last.left):
        return False
    # One that is lower spans rows, unless a whole row begins to the right of where this one ended.
    level = min(cell.middle for cell in row) + 0.3 * run.size
    rest = [run]
    for later in coming[1:]:
        if later.right < rest[-1].left:
            break
        rest.append(later)
    is_a_row = sum(abs(one.middle - run.middle) < 0.3 * run.size for one in rest) >= len(row)
    return any(one.middle < max(level, last.bottom) for one in rest) or not is_a_row


def _agrees_with_the_page(rows: list[DrawnRow]) -> bool:
    """Rows of numbers must come from the top down, with the numbers of each on one line."""
    numbered = [row for row in rows if row.has_numbers]
    in_order = all(b.middle - a.middle > 0.4 * b.cells[-1].size for a, b in pairwise(numbered))
    return in_order and 2 * sum(len(row.cells) > 1 for row in rows) >= len(rows)


def _spread(rows: list[DrawnRow]) -> None:
    """A cell that stands lower or higher than its row is centred on several, as far again beyond it."""
    middles = [row.middle for row in rows]
    for row, middle in zip(rows, middles, strict=True):
        for cell in row.cells:
            far, slack = 2 * cell.middle - middle, 0.75 * cell.size
            if min(abs(cell.middle - middle), abs(cell.top + cell.size / 2 - middle)) < 0.3 * cell.size:
                continue
            step = 1 if far > middle else -1
            others = [(other, at) for other, at in zip(rows, middles, strict=True) if step * (at - middle) > 0][::step]
            for other, at in others:
                if step * (at - far) > slack or any(one.overlap(cell) > 0 for one in other.cells):
                    break
                other.spanning.append(cell)


def _as_placed(runs: list[TextRun]) -> list[DrawnRow]:
    """A label between two rows goes with the upper one."""
    rows: list[DrawnRow] = []
    for line in lines_of(runs):
        above = rows[-1].cells if rows else []
        close = above and line[0].middle - above[-1].middle < 0.9 * line[0].size
        if close and not any(run.overlap(cell) > 0 for run in line for cell in above):
            rows[-1].cells = sorted(above + line, key=lambda run: run.left)
        else:
            rows.append(DrawnRow(line))
    return rows


def rows_of(region: Region) -> list[DrawnRow]:
    rows = _as_drawn(sorted(region.runs, key=lambda run: run.order.start), region.rules)
    if not _agrees_with_the_page(rows):
        rows = _as_placed(region.runs)
    _spread(rows)
    return rows
