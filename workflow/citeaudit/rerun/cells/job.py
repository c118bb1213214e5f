"""One task at work: what a study's code is given to make its cells with."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from citeaudit.engines.base import Runtime
from citeaudit.files import digest
from citeaudit.records import Record
from citeaudit.rerun.cells.cell import CACHE, Cell
from citeaudit.rerun.cells.progress import Progress
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.cells.shards import Maker, OpenCell, Shard
from citeaudit.rerun.cells.tasks import Task, gpus_of
from citeaudit.rerun.settings import Settings

R = TypeVar("R", bound=Record)


class Job:
    """`cells` are those of the task that are not stored yet. `runtime` brings the threads, room and versions."""

    def __init__(self, settings: Settings, task: Task, runtime: Runtime, progress: Progress) -> None:
        self.settings, self.cells, self.progress, self._task = settings, task.missing, progress, task
        revisions = {name: pin for cell in self.cells for name, pin in cell.pins["models"].items()}
        # Calls are shared within a shard, so that no job reads those of all the others.
        calls = CACHE / "calls" / digest(task.cells[0].labels.dataset, task.shard, task.shards)[:16]
        self.runtime = replace(
            runtime,
            revisions=revisions,
            dtype=settings.dtype,
            serving=settings.models,
            gpus=gpus_of(self.cells, settings),
            batch=settings.resources.batch,
            reuse=not task.cells[0].labels.timed,
            cache=(runtime.ties.calls if runtime.ties else None) if task.only else calls,
        )

    def fill(self, cells: list[OpenCell], make: Maker, size: int | None = None, together: bool = False) -> None:
        for opened in cells if self._task.only else ():
            opened.details["asked"] = [item.id for item in opened.items]
            opened.items = [item for item in opened.items if item.id in self._task.only]
        if self.runtime.ties:
            # Those so far are of the canary.
            self.runtime.ties.met.clear()
        shard = Shard(self._task, cells, self.progress)
        shard.fill(make, size or self.runtime.batch, together)
        shard.close(self.runtime)

    def fill_from_parents(self, kind: type[R], make: Callable[[list[R]], Sequence[Record]]) -> None:
        """A record for each one of the cell's parent. Of other shards' records only the IDs are held."""

        def own(cell: Cell) -> list[Any]:
            records = enumerate(iter_records(cell.parents[0].path, kind))
            return [r if n % self._task.shards == self._task.shard else Record(id=r.id) for n, r in records]

        cells = [OpenCell(cell, own(cell)) for cell in self.cells]
        self.fill(cells, lambda batch: make([record for _, record in batch]), together=True)

    def served(self, model: str) -> dict[str, Any]:
        """For a cell's header."""
        serving = self.runtime.serving_of(model)
        return serving.model_dump(include={"engine", "context_length", "quantization"}) | {
            "gpus": self.runtime.gpus.get(model, []),
            "memory_share": serving.memory_share if serving.can.reserve_memory else None,
        }
