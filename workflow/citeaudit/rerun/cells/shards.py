"""Filling in one shard of several cells, a batch of questions at a time, from where the last try stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from citeaudit.engines.base import Runtime
from citeaudit.engines.startup import seconds_starting
from citeaudit.records import Record
from citeaudit.rerun.cells import provenance
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.parts import Parts, as_line
from citeaudit.rerun.cells.progress import Progress
from citeaudit.rerun.cells.reading import Header
from citeaudit.rerun.cells.reuse import adoptable
from citeaudit.rerun.cells.tasks import Task


@dataclass
class OpenCell:
    """A cell being made. `items` are all of its questions, in order; each has an `id`."""

    cell: Cell
    items: Sequence[Any]
    details: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    made: int = 0

    def __post_init__(self) -> None:
        self.parts = Parts(self.cell.path)


# Items of some cells, and what makes a record for each.
Batch = list[tuple[OpenCell, Any]]
Maker = Callable[[Batch], Sequence[Record]]


class Shard:
    def __init__(self, task: Task, cells: list[OpenCell], progress: Progress) -> None:
        self._task, self._cells, self._progress = task, cells, progress
        for opened in cells:
            wanted = {item.id for item in self._own(opened)} - set(opened.parts.lines)
            if wanted and (taken := {name: line for name, line in adoptable(opened.cell).items() if name in wanted}):
                opened.parts.add(taken)
        progress.start(sum(len(self._own(opened)) for opened in cells), self._done())

    def _own(self, opened: OpenCell) -> Sequence[Any]:
        return opened.items[self._task.shard :: self._task.shards]

    def _done(self) -> int:
        return sum(item.id in opened.parts.lines for opened in self._cells for item in self._own(opened))

    def fill(self, make: Maker, size: int, together: bool = False) -> None:
        """With `together`, a batch's questions go to `make` for all the cells at once."""
        for start in range(0, max(len(self._own(opened)) for opened in self._cells), size):
            for cells in [self._cells] if together else [[opened] for opened in self._cells]:
                batch = [(opened, item) for opened in cells for item in self._own(opened)[start : start + size]]
                if todo := [(opened, item) for opened, item in batch if item.id not in opened.parts.lines]:
                    self._store(todo, make)
                    self._progress.reach(self._done())

    def _store(self, todo: Batch, make: Maker) -> None:
        started = perf_counter() - seconds_starting()
        records, each = make(todo), (perf_counter() - seconds_starting() - started) / len(todo)
        for opened in self._cells:
            if own := [record for (owner, _), record in zip(todo, records, strict=True) if owner is opened]:
                opened.parts.add({record.id: as_line(record.model_dump()) for record in own})
                opened.seconds, opened.made = opened.seconds + each * len(own), opened.made + len(own)

    def close(self, runtime: Runtime) -> None:
        hardware, commit = provenance.hardware(runtime), provenance.commit()
        for opened in self._cells:
            cell = opened.cell
            header = Header(
                kind=cell.kind,
                labels=cell.labels.stored(),
                settings=cell.settings.model_dump(mode="json"),
                pins=cell.pins,
                parents=[parent.name for parent in cell.parents],
                hardware=hardware,
                commit=commit,
                details=opened.details
                | {"job_seconds_a_question": opened.seconds / opened.made if opened.made else None},
            )
            order = [item.id for item in opened.items]
            opened.parts.close(self._task.shard, self._task.shards, header.model_dump(), order)
