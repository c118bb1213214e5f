"""From a grid of printed text to a table of a ledger, with a name for each row and column."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from citeaudit.audit.ledger import MAX_CELLS
from citeaudit.audit.printed import is_printed
from citeaudit.audit.readers.grids import GridEntry, Line, PageBox, PrintedGrid, is_numeric
from citeaudit.audit.readers.misreading import sign_of_misreading
from citeaudit.audit.readers.notation import drop_shared_units, settle_commas

_HEADER_LINES = 4


class Unreadable(Exception):
    """Why a table is left out of the ledger."""


class NoNumbers(Unreadable):
    """It was read, and is of words."""


@dataclass
class _Row:
    label: str
    group: str
    block: int
    place: str
    cells: dict[str, GridEntry]


def _texts(line: Line) -> list[str]:
    return [entry.text for entry in line.entries]


def _is_number(text: str) -> bool:
    return is_printed(text) or is_printed(text, is_count=True)


def _has_numbers(line: Line) -> bool:
    return any(map(is_numeric, _texts(line)[1:]))


def _is_heading(line: Line) -> bool:
    texts = set(_texts(line)) - {""}
    return len(texts) == 1 and not _has_numbers(line)


def _heads_rows(line: Line) -> bool:
    """It is no line of the header, though it may stand over some columns only."""
    return _is_heading(line) and bool(_texts(line)[0] or line.ruled)


def _header_size(lines: list[Line]) -> int:
    """Down to the first rule, and past it while lines still name columns."""
    first = next((n for n, line in enumerate(lines) if n and _has_numbers(line)), 1)
    ruled = next((n for n, line in enumerate(lines[: _HEADER_LINES + 1]) if n and line.ruled), None)
    # Names may be numbers, as years and sizes are, but decimals under a line of names are values.
    decimals = [
        n
        for n, line in enumerate(lines)
        if n and line.entries[0].text and re.search(r"\d\.\d|^\.\d", " ".join(_texts(line)[1:]))
    ]
    unlabelled = all(_texts(line)[0] in ("", _texts(lines[0])[0]) for line in lines[1:ruled])
    values = min(decimals, default=first + 1)
    is_header = ruled and (ruled <= first or (ruled <= values and (unlabelled or values <= first + 1)))
    size = ruled if ruled and is_header else 1
    while size < min(first, _HEADER_LINES) and not _heads_rows(lines[size]):
        size += 1
    return size


def _distinct(names: list[str]) -> list[str]:
    seen = Counter[str]()
    return [f"{name} ({seen[name]})" if seen.update([name]) or seen[name] > 1 else name for name in names]


def _column_names(header: list[Line], width: int) -> list[str]:
    # A slash between spaces joins the lines of a header, so one within a line loses its own.
    stacks = [
        dict.fromkeys(filter(None, (_texts(line)[n].replace(" / ", "/") for line in header))) for n in range(width)
    ]
    return _distinct([" / ".join(stack) or f"column {number}" for number, stack in enumerate(stacks, 1)])


def _label_columns(body: list[Line]) -> int:
    """The first column, and those after it that hold no values, as far as they are needed to tell rows apart."""
    width = 1
    while width < len(body[0].entries) - 1:
        outer, texts = _outer_labels(body, width), [_texts(line)[width] for line in body]
        is_unique = len({tuple(outer[id(line)]) for line in body}) == len(body)
        if is_unique and all(_texts(line)[width - 1] for line in body):
            break
        # A setting, such as the number of shots, takes the same few values under each label.
        setting = all(re.fullmatch(r"\d+\D{0,2}|\D*", text) for text in texts) and 2 * len(set(texts)) <= len(texts)
        if 2 * sum(map(is_numeric, texts)) > len(texts) - texts.count("") and (is_unique or not setting):
            break
        width += 1
    return width


def _several_values(name: str, cells: list[GridEntry]) -> list[str]:
    """Names for the values of a column whose cells read as `61.2 / 70.4`."""
    counts = Counter(len(parts) for cell in cells if all(map(is_printed, parts := cell.text.split("/"))))
    size, most = next(iter(counts.most_common()), (1, 0))
    if size == 1 or 2 * most <= len(cells):
        return []
    prefix, _, own = name.rpartition(" / ")
    parts = [part.strip() for part in own.split("/")]
    parts = parts if len(parts) == size else [f"{own} ({number})" for number in range(1, size + 1)]
    return [f"{prefix} / {part}" if prefix else part for part in parts]


def _outer_labels(body: list[Line], columns: int) -> dict[int, list[str]]:
    """A label that stands once between two rules is that of all the lines there. Of several, each goes on down."""
    starts, found = [n for n, line in enumerate(body) if line.ruled or not n], {id(line): list[str]() for line in body}
    for start, end in pairwise([*starts, len(body)]):
        for column in range(columns):
            texts = [_texts(line)[column] for line in body[start:end]]
            # With a rule under every line, none of them parts two labels.
            above = found[id(body[start - 1])][column] if end - start == 1 and start - 1 in starts else ""
            only = set(texts) - {""}
            for line, text in zip(body[start:end], texts, strict=True):
                found[id(line)].append(above := max(only) if len(only) == 1 else text or above)
    return found


def _halves(lines: list[Line]) -> list[Line]:
    """A long table that is folded, with its header twice side by side."""
    names, half = _texts(lines[0]), len(lines[0].entries) // 2
    if not (names[0] and len(set(names)) > 1 and names[:half] == names[half:]):
        return lines
    left, right = (
        [replace(line, entries=line.entries[part]) for line in lines] for part in (slice(half), slice(half, None))
    )
    return left + [line for line in right[1:] if any(_texts(line))]


def _names_columns_anew(line: Line, labels: int, rows: list[_Row]) -> bool:
    """Words stand where the row above has decimals, or the line has no name."""
    above = [cell.text for cell in rows[-1].cells.values()] if rows else []
    pairs = zip(_texts(line)[labels:], above, strict=False)
    words = sum(bool(re.search("[A-Za-z]{2}", text)) and "." in value for text, value in pairs)
    unnamed = labels == 1 and not _texts(line)[0]
    return not _has_numbers(line) and (unnamed or 2 * words > len(above) > 0)


def _rows(lines: list[Line]) -> tuple[list[_Row], str]:
    """With the header of their names."""
    group = ""
    # A title across the whole table names no column.
    while len(lines) > 2 and _is_heading(lines[0]) and _texts(lines[0])[0] and not _has_numbers(lines[1]):
        group, lines = max(_texts(lines[0])), [replace(lines[1], ruled=False), *lines[2:]]
    size, width = _header_size(lines), len(lines[0].entries)
    if not (body := [line for line in lines[size:] if not _is_heading(line)]):
        raise NoNumbers("it holds no numbers")
    names, labels, rows, block = _column_names(lines[:size], width), _label_columns(body), list[_Row](), 0
    corner, outer = _texts(lines[size - 1])[0], _outer_labels(body, labels - 1)
    for line in lines[size:]:
        texts, block = _texts(line), block + line.ruled
        if _is_heading(line):
            group, block = max(texts), block + 1
        elif (texts[0] == corner and corner) or (line.ruled and _names_columns_anew(line, labels, rows)):
            # A table that is too wide goes on under a second header.
            names = _column_names([line], width)
        else:
            label = (
                " / ".join(dict.fromkeys(filter(None, [*outer[id(line)], texts[labels - 1]]))) or f"row {len(rows) + 1}"
            )
            cells = dict(zip(names[labels:], line.entries[labels:], strict=True))
            if twin := next((row for row in rows if row.label == label and not row.cells.keys() & cells.keys()), None):
                twin.cells |= cells
            else:
                rows.append(_Row(label, group, block, line.place, cells))
    return rows, " / ".join(dict.fromkeys(filter(None, _texts(lines[size - 1])[:labels])))


def _split_values(rows: list[_Row]) -> dict[str, str]:
    """Gives the printed column that each new one came from."""
    columns = dict.fromkeys(name for row in rows for name in row.cells)
    parts = {name: _several_values(name, [row.cells[name] for row in rows if name in row.cells]) for name in columns}
    parts = {name: [one if one not in columns else f"{name}: {one}" for one in own] for name, own in parts.items()}
    for row in rows:
        whole, row.cells = row.cells, {}
        for name, cell in whole.items():
            own, values = parts[name], [GridEntry(text.strip(), box=cell.box) for text in cell.text.split("/")]
            # Which of several values is bold is not known.
            row.cells |= dict(zip(own, values, strict=True)) if len(own) == len(values) else {name: cell}
    return {part: name for name, own in parts.items() for part in own}


def ledger_table(grid: PrintedGrid) -> tuple[dict[str, Any], dict[tuple[str, str], PageBox]]:
    """With the place of each cell, if it is from a PDF."""
    if len(grid.lines) < 2:
        raise Unreadable(grid.why or "it has fewer than two lines")
    width = max(len(line.entries) for line in grid.lines)
    if width * len(grid.lines) > MAX_CELLS:
        raise Unreadable(f"it has more than the limit of {MAX_CELLS:,} cells")
    for line in grid.lines:
        line.entries += [GridEntry()] * (width - len(line.entries))
    rows, corner = _rows(_halves(grid.lines))
    split_from = _split_values(rows)
    settle_commas([row.cells for row in rows])
    drop_shared_units([row.cells for row in rows])
    labels = Counter(row.label for row in rows)
    names = _distinct(
        [f"{row.group} / {row.label}" if row.group and labels[row.label] > 1 else row.label for row in rows]
    )
    named, every = dict(zip(names, rows, strict=True)), [cell for row in rows for cell in row.cells.values()]
    numbers = Counter(name for row in rows for name, cell in row.cells.items() if _is_number(cell.text))
    if max(numbers.values(), default=0) < min(2, len(rows) or 1):
        raise NoNumbers("it has no column of numbers")
    counts = all(is_printed(cell.text, is_count=True) for cell in every if _is_number(cell.text))
    columns = list(dict.fromkeys(name for row in rows for name in row.cells))
    texts = {name: {c: row.cells.get(c, GridEntry()).text for c in columns} for name, row in named.items()}
    blocks = list(dict.fromkeys(row.block for row in rows))
    extras: dict[str, dict[str, Any]] = {
        "bold": {name: [column for column, cell in row.cells.items() if cell.bold] for name, row in named.items()},
        "words": {
            name: {c: t for c, t in own.items() if t and not is_printed(t, counts)} for name, own in texts.items()
        },
        "groups": {name: row.group for name, row in named.items()},
        "blocks": {name: blocks.index(row.block) + 1 for name, row in named.items() if len(blocks) > 1},
        "split_from": split_from,
        "places": {name: row.place for name, row in named.items()},
    }
    table = {
        "where": f"{grid.label} ({grid.place})" if grid.place not in grid.label else grid.label,
        "seen": "first-hand",
        "about": grid.caption or "no caption",
        "unit": "count" if counts else "number",
        "rows": {
            name: {c: t if is_printed(t, counts) else None for c, t in own.items()} for name, own in texts.items()
        },
    }
    table |= {"corner": corner} if corner else {}
    table |= {"misread": why} if (why := grid.why or sign_of_misreading(texts)) else {}
    table |= {key: kept for key, values in extras.items() if (kept := {k: v for k, v in values.items() if v})}
    return table, {(name, c): cell.box for name, row in named.items() for c, cell in row.cells.items() if cell.box}
