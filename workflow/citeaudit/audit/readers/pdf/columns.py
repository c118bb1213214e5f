"""From the rows of a table in a PDF to its columns, and to the columns that each heading stands over."""

import re
from functools import cache, reduce
from itertools import pairwise

from citeaudit.audit.readers.grids import GridEntry, Line, is_numeric
from citeaudit.audit.readers.pdf.layout import Box, TextRun, extended, hull, joined
from citeaudit.audit.readers.pdf.regions import Region
from citeaudit.audit.readers.pdf.rows import DrawnRow, rows_of

# In ems: how far off centre a heading may be for each further column that it then names.
_WORTH_OF_A_COLUMN = 0.9
_MOST_COLUMNS = 60


def _under(box: Box, columns: list[Box]) -> list[int]:
    return [number for number, column in enumerate(columns) if column.overlap(box) > 0]


def _columns(rows: list[DrawnRow]) -> list[Box]:
    """The fullest rows set them. A cell that lies over two is then one that spans."""
    columns: list[Box] = []
    for row in sorted(rows, key=lambda row: -len(row.cells)):
        for cell in row.cells:
            match _under(cell, columns):
                case []:
                    columns = sorted([*columns, cell], key=lambda column: column.left)
                case [only]:
                    columns[only] = hull([columns[only], cell])
    number = 0
    while number < len(columns) - 1:
        pair, apart, across = columns[number : number + 2], list[DrawnRow](), 0
        for row in rows:
            found = [_under(cell, pair) for cell in row.cells]
            apart += [row] if [0] in found and [1] in found else []
            across += [0, 1] in found
        numbers = any(is_numeric(cell.text) for row in apart for cell in row.cells if _under(cell, pair) == [1])
        if across >= max(len(apart), 1) * (2 if numbers else 1):
            # The wide spaces of a justified line part no columns.
            columns[number : number + 2] = [hull(pair)]
        else:
            number += 1
    return [column for number, column in enumerate(columns) if not _is_a_gap(number, columns, rows)]


def _is_a_gap(number: int, columns: list[Box], rows: list[DrawnRow]) -> bool:
    """What is centred on two columns may touch neither."""
    if not 1 < number < len(columns) - 1:
        return False
    filled = [{at for cell in row.cells for at in _under(cell, columns)} for row in rows]
    own = [one for one in filled if number in one]
    return 2 * len(own) < len(rows) and not any(one & {number - 1, number + 1} for one in own)


def _unfused(cell: TextRun, columns: list[Box]) -> list[TextRun]:
    """Where columns are close, the names or values of two may have been taken for one run."""
    words = cell.words
    if len(_under(cell, columns)) < 2 or any(b.left < a.left for a, b in pairwise(words)):
        return [cell]
    gaps = [b.left - a.right for a, b in pairwise(words)]
    pieces = [[words[0]]]
    for gap, word in zip(gaps, words[1:], strict=True):
        parted = not set(_under(hull(pieces[-1]), columns)) & set(_under(word, columns))
        if parted and gap > 0.36 * cell.size:
            pieces.append([])
        pieces[-1].append(word)
    runs = [reduce(extended, piece) for piece in pieces]
    return runs if all(len(_under(run, columns)) == 1 for run in runs) else [cell]


def _with_named(columns: list[Box], names: list[TextRun]) -> list[Box]:
    """A column is as wide as its name, and one with no value still has that."""
    for name in names:
        under = _under(name, columns)
        before = sum(column.centre < name.centre for column in columns)
        beside = columns[max(before - 1, 0) : before + 1]
        if not under and all(any(other.overlap(column) > 0 for other in names) for column in beside):
            columns = [*columns[:before], name, *columns[before:]]
        elif len(under) == 1:
            columns = [hull([column, name]) if [n] == under else column for n, column in enumerate(columns)]
    return columns


def _ruled_span(cell: TextRun, row: DrawnRow, columns: list[Box], rules: list[Box]) -> list[int]:
    """The columns of a short rule that this heading has to itself."""
    for rule in rules:
        if 0 < rule.middle - cell.middle < (cell.bottom - cell.top) / 2 + cell.size and rule.overlap(cell) > 0:
            under = [n for n, column in enumerate(columns) if rule.overlap(column) > column.width / 3]
            if sum(rule.overlap(other) > 0 for other in row.cells) == 1 and 0 < len(under) < len(columns):
                return under
    return []


def _spans(row: DrawnRow, below: list[DrawnRow], columns: list[Box], labels: int, region: Region) -> list[range]:
    """The columns of each heading in a row: side by side, and each as near to centred on its own as can be."""
    ruled = [_ruled_span(cell, row, columns, region.rules) for cell in row.cells]
    names = [cell for other in below for cell in other.cells]
    named = {n for cell in names for n in _under(cell, columns) if n >= labels}
    taken = {n for cell in row.spanning for n in _under(cell, columns)}
    walls = [rule.centre for rule in region.page.uprights if rule.top < row.middle < rule.bottom]
    repeated = len({cell.text for cell in names}) < len(names)

    def is_single(cell: TextRun) -> bool:
        """It has nothing beneath it, or it goes on in the next line, as "Train" does with "time" or "(%)"."""
        under, beneath = _under(cell, columns), [name for name in names if name.overlap(cell) > 0]
        goes_on = not repeated and any(re.match(r"[a-z]{3}|[(\[]", name.text) for name in beneath)
        reaches_down = any(cell in other.spanning for other in below)
        return len(under) == 1 and (under[0] not in named or reaches_down or (goes_on and len(row.cells) > 1))

    def cost(number: int, span: range) -> float:
        cell, box = row.cells[number], hull(columns[span.start : span.stop])
        if ruled[number]:
            return -10 if list(span) == ruled[number] else 50
        missed = sum(column.overlap(cell) > cell.size / 2 for n, column in enumerate(columns) if n not in span)
        crossed = any(columns[span.start].centre < wall < columns[span[-1]].centre for wall in walls)
        wrong = len(span) > 1 and (crossed or is_single(cell) or not taken.isdisjoint(span))
        off = min(abs(box.centre - cell.centre), abs(box.left - cell.left) + cell.size) / cell.size
        worth = sum(_WORTH_OF_A_COLUMN if n in named else -0.1 for n in span)
        return off + 5 * missed + 20 * wrong - (worth if below else 0.2 * len(span))

    @cache
    def best(number: int, first: int) -> tuple[float, tuple[range, ...]]:
        if number == len(row.cells):
            return 0, ()
        last = len(columns) - (len(row.cells) - number - 1)
        options = [best(number, first + 1)] if first + 1 < last else []
        for stop in range(first + 1, last + 1):
            rest, spans = best(number + 1, stop)
            options.append((cost(number, range(first, stop)) + rest, (range(first, stop), *spans)))
        return min(options, key=lambda option: option[0])

    return list(best(0, 0)[1])


def _body_span(cell: TextRun, row: DrawnRow, columns: list[Box]) -> list[int]:
    if len(row.cells) == 1 and not row.spanning and not is_numeric(cell.text):
        return [0]
    own = [n for n in _under(cell, columns) if not any(o is not cell and _under(o, columns) == [n] for o in row.cells)]
    if own := own or _under(cell, columns)[:1]:
        return own
    before = sum(column.centre < cell.centre for column in columns)
    return list(range(max(before - 1, 0), min(before + 1, len(columns))))


def _header_size(rows: list[DrawnRow], ruled: list[bool]) -> int:
    first = next((n for n, row in enumerate(rows) if row.has_numbers), 0)
    # Names may be numbers, and the first rows may have none.
    rule = next((n for n in range(1, min(first + 3, len(rows))) if ruled[n] and len(rows[n - 1].cells) > 1), 0)
    size = rule if rule > first and not any(re.search(r"\d\.\d\d", c.text) for c in rows[first].cells) else first
    while size > 1 and len(rows[size - 1].cells) == 1 and ruled[size - 1]:
        size -= 1
    return size


def lines_in(region: Region) -> list[Line]:
    rows, page = rows_of(region), region.page
    whole = [rule for rule in region.rules if rule.overlap(region.box) > 0.9 * region.box.width]
    ruled = [False, *(any(a.middle < rule.middle < b.middle for rule in whole) for a, b in pairwise(rows))]
    size = _header_size(rows, ruled)
    body = [row for row in rows[size:] if len(row.cells) > 1] or rows
    columns = _columns(body)
    for row in rows[max(size - 1, 0) :]:
        row.cells = [piece for cell in row.cells for piece in _unfused(cell, columns)] if row.cells[1:] else row.cells
    columns = _columns(body)
    if size:
        columns = _with_named(columns, rows[size - 1].cells + rows[size - 1].spanning)
    numeric = [n for row in body for cell in row.cells[1:] if is_numeric(cell.text) for n in _under(cell, columns)]
    lines = []
    for number, row in enumerate(rows):
        if number < size and len(row.cells) <= len(columns) <= _MOST_COLUMNS:
            spans = list(map(list, _spans(row, rows[number + 1 : size], columns, min(numeric, default=1), region)))
        else:
            spans = [_body_span(cell, row, columns) for cell in row.cells]
        placed: list[list[TextRun]] = [[] for _ in columns]
        for cell, span in zip(row.cells, spans, strict=True):
            for at in span:
                placed[at].append(cell)
        for cell in row.spanning:
            for at in _under(cell, columns):
                placed[at] = placed[at] or [cell]
        cells = [joined(one, " ".join(cell.text for cell in one)) if one else None for one in placed]
        entries = [GridEntry(c.text, c.bold, page.box_on_page(c)) if c else GridEntry() for c in cells]
        lines.append(Line(entries, page.place, ruled[number]))
    return lines
