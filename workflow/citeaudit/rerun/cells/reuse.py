"""Taking over the records of a stored cell that differs only in how many questions it asks, such as a pilot's."""

from dataclasses import replace

from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import read_header, read_lines


def _asking(cell: Cell, questions: int | None) -> Cell:
    if cell.parents:
        return replace(cell, parents=[_asking(parent, questions) for parent in cell.parents])
    return replace(cell, settings=cell.settings.model_copy(update={"questions": questions}))


def _sizes(cell: Cell) -> set[int | None]:
    if cell.parents:
        return _sizes(cell.parents[0])
    alike = cell.path.parent.glob(f"{cell.name.removesuffix(cell.hash)}{'?' * len(cell.hash)}.jsonl")
    return {read_header(path).settings.get("questions") for path in alike}


def adoptable(cell: Cell) -> dict[str, str]:
    """Stored lines by question. A record made from another is taken only where that other is the same."""
    found: dict[str, str] = {}
    # A timed cell's seconds are those of one batch on one machine.
    for size in () if not cell.labels.model or cell.labels.timed else sorted(_sizes(cell), key=str):
        if (other := _asking(cell, size)).is_missing:
            continue
        lines = read_lines(other.path)
        for ours, theirs in zip(cell.parents, other.parents, strict=True):
            now, then = read_lines(ours.path), read_lines(theirs.path)
            lines = {name: line for name, line in lines.items() if now.get(name) == then[name]}
        found = lines | found
    return found
