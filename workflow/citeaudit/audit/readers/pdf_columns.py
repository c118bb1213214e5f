"""From the lines of a table in a PDF to its columns."""

import re
from dataclasses import replace
from itertools import pairwise

from citeaudit.audit.readers.grids import GridEntry, Line, is_numeric
from citeaudit.audit.readers.pdf_page import Word, hull


def _columns(lines: list[list[Word]]) -> list[Word]:
    columns: list[Word] = []
    for run in sorted((run for line in lines for run in line), key=lambda run: run.left):
        columns.append(hull([columns.pop(), run]) if columns and columns[-1].overlap(run) > 0 else run)
    return columns


def _body_columns(lines: list[list[Word]]) -> list[Word]:
    """A long label may reach under the first column of values, and must not swallow it."""
    most = max(map(len, lines))
    labelled = [len(line) == most or not is_numeric(line[0].text) for line in lines]
    values = _columns([line[has_label:] for line, has_label in zip(lines, labelled, strict=True)])
    labels = hull([line[0] for line, has_label in zip(lines, labelled, strict=True) if has_label])
    return (
        [replace(labels, right=min(labels.right, values[0].left - 1)), *values]
        if labels.left < values[0].left
        else _columns(lines)
    )


def _nearest(run: Word, columns: list[Word]) -> int:
    return max(range(len(columns)), key=lambda number: columns[number].overlap(run))


def _spanned(run: Word, line: list[Word], columns: list[Word], rules: list[Word], widen: bool) -> list[int]:
    """The columns under a heading: those of the short rule beneath it, or else those that it is centred on."""
    beneath = [rule for rule in rules if -2 < rule.top - run.bottom < run.size and rule.overlap(run) > 0]
    for rule in (rule for rule in beneath if sum(rule.overlap(other) > 0 for other in line) == 1):
        if 0 < len(under := [n for n, one in enumerate(columns) if rule.overlap(one) > 0]) < len(columns):
            return under
    touched = [n for n, column in enumerate(columns) if column.overlap(run) > 0]
    if len(touched) == 1 and (not widen or touched == [0]):
        return touched
    free = [
        n for n, column in enumerate(columns) if n and not any(o is not run and o.overlap(column) > 0 for o in line)
    ]
    centred = [
        list(range(first, last + 1))
        for first in free
        for last in free
        if first <= last
        and set(touched) <= set(range(first, last + 1)) <= set(free)
        and abs(hull(columns[first : last + 1]).centre - run.centre) < 0.8 * run.size
    ]
    # Neighbouring headings share what lies between them.
    reach = min(
        (abs(other.centre - run.centre) for other in line if other is not run and other.left > columns[0].right),
        default=1e9,
    )
    fair = [span for span in centred if abs(columns[span[0]].centre - columns[span[-1]].centre) < reach]
    return max(fair, key=len, default=touched or [_nearest(run, columns)])


def as_lines(lines: list[list[Word]], rules: list[Word], place: str) -> list[Line]:
    boxes = list(map(hull, lines))
    whole = [rule for rule in rules if rule.overlap(hull(boxes)) > 0.85 * (hull(boxes).right - hull(boxes).left)]
    ruled = [False, *(any(a.middle < rule.middle < b.middle for rule in whole) for a, b in pairwise(boxes))]
    numeric = [n for n, line in enumerate(lines) if len(line) > 1 and any(is_numeric(run.text) for run in line[1:])]
    if not numeric:
        return [Line([GridEntry(run.text) for run in line], place) for line in lines]
    first = ruled.index(True) if True in ruled[: numeric[0] + 2] else numeric[0]
    columns = _body_columns([lines[n] for n in numeric if n >= first] or lines)
    last = lines[max(first - 1, 0)]
    # A column with no value still has its name.
    columns = _columns([columns, [run for run in last if len(last) > 2 and all(run.overlap(c) < -2 for c in columns)]])
    found = []
    for number, line in enumerate(lines):
        entries = [GridEntry() for _ in columns]
        for run in line:
            places = [_nearest(run, columns)]
            if number < first - 1:
                # A name that goes on in the next line, as "Train" does with "time" or "(%)", is one column's.
                goes_on = any(run.overlap(below) > 0 and re.match(r"[a-z(\[]", below.text) for below in last)
                places = _spanned(run, line, columns, rules, not goes_on or len({r.text for r in last}) < len(last))
            elif number >= first and len(line) == 1 and not is_numeric(run.text):
                places = [0]
            for at in places:
                entries[at] = GridEntry(f"{entries[at].text} {run.text}".strip(), entries[at].bold or run.bold)
        found.append(Line(entries, place, ruled[number]))
    return found
