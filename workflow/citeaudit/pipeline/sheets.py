"""Filling in one shard of several cells, a batch of questions at a time, from where the last try stopped."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

from citeaudit.engines.base import Runtime
from citeaudit.engines.starting import seconds_starting
from citeaudit.pipeline import provenance
from citeaudit.pipeline.adoption import adoptable
from citeaudit.pipeline.progress import Progress
from citeaudit.pipeline.tasks import Task
from citeaudit.records.cells import Header
from citeaudit.records.parts import Parts, as_line
from citeaudit.records.plan import Cell
from citeaudit.records.types import Record


@dataclass
class Sheet:
    """A cell being made. `items` are all of its questions, in order; each has an `id`."""

    cell: Cell
    items: Sequence[Any]
    details: dict[str, Any] = field(default_factory=dict)
    seconds: float = 0.0
    made: int = 0

    def __post_init__(self) -> None:
        self.parts = Parts(self.cell.path)


# Makes a record for each item of some sheets.
Maker = Callable[[list[tuple[Sheet, Any]]], Sequence[Record]]


class Filler:
    def __init__(self, task: Task, sheets: list[Sheet], progress: Progress) -> None:
        self._task, self._sheets, self._progress = task, sheets, progress
        for sheet in sheets:
            wanted = {item.id for item in self._own(sheet)} - set(sheet.parts.lines)
            if wanted and (taken := {name: line for name, line in adoptable(sheet.cell).items() if name in wanted}):
                sheet.parts.add(taken)
        progress.start(sum(len(self._own(sheet)) for sheet in sheets), self._done())

    def _own(self, sheet: Sheet) -> Sequence[Any]:
        return sheet.items[self._task.shard :: self._task.shards]

    def _done(self) -> int:
        return sum(item.id in sheet.parts.lines for sheet in self._sheets for item in self._own(sheet))

    def fill(self, make: Maker, size: int, together: bool = False) -> None:
        """With `together`, a batch's questions go to `make` for all the sheets at once."""
        for start in range(0, max(len(self._own(sheet)) for sheet in self._sheets), size):
            for sheets in [self._sheets] if together else [[sheet] for sheet in self._sheets]:
                batch = [(sheet, item) for sheet in sheets for item in self._own(sheet)[start : start + size]]
                if todo := [(sheet, item) for sheet, item in batch if item.id not in sheet.parts.lines]:
                    self._store(todo, make)
                    self._progress.reach(self._done())

    def _store(self, todo: list[tuple[Sheet, Any]], make: Maker) -> None:
        started = perf_counter() - seconds_starting()
        records, each = make(todo), (perf_counter() - seconds_starting() - started) / len(todo)
        for sheet in self._sheets:
            if own := [record for (owner, _), record in zip(todo, records, strict=True) if owner is sheet]:
                sheet.parts.add({record.id: as_line(record.model_dump()) for record in own})
                sheet.seconds, sheet.made = sheet.seconds + each * len(own), sheet.made + len(own)

    def close(self, runtime: Runtime) -> None:
        hardware, commit = provenance.hardware(runtime), provenance.commit()
        for sheet in self._sheets:
            cell = sheet.cell
            header = Header(
                kind=cell.kind,
                labels=cell.labels,
                settings=cell.settings.model_dump(mode="json"),
                pins=cell.pins,
                parents=[parent.name for parent in cell.parents],
                hardware=hardware,
                commit=commit,
                details=sheet.details | {"job_seconds_a_question": sheet.seconds / sheet.made if sheet.made else None},
            )
            order = [item.id for item in sheet.items]
            sheet.parts.close(self._task.shard, self._task.shards, header.model_dump(), order)
