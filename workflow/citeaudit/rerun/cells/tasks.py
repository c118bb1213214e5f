"""Which cells share a job, and so a loaded model and its caches. No cell's name depends on it."""

from collections import defaultdict
from dataclasses import dataclass

from citeaudit.files import digest
from citeaudit.rerun.cells.cell import Cell, readable
from citeaudit.rerun.settings import Settings


@dataclass(frozen=True)
class Task:
    """One shard of some cells of one kind: every `shards`th question, from the number `shard` on.

    With `only`, its cells hold just those questions, and no call is cached. Such cells have a store of their own.
    """

    name: str
    cells: list[Cell]
    shard: int = 0
    shards: int = 1
    only: frozenset[str] = frozenset()

    @property
    def rule(self) -> str:
        return self.cells[0].of_kind.rule

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_missing]


def gpus_of(cells: list[Cell], settings: Settings) -> dict[str, list[int]]:
    """By model, for the job that makes these cells."""
    return settings.gpus_for(name for cell in cells if cell.of_kind.needs_weights for name in cell.pins["models"])


def gpu_count(cells: list[Cell], settings: Settings) -> int:
    return len({number for numbers in gpus_of(cells, settings).values() for number in numbers})


def tasks_for(cells: list[Cell], settings: Settings) -> list[Task]:
    groups, tasks = defaultdict(list), []
    for cell in cells:
        labels = cell.labels
        groups[cell.study, cell.kind, labels.dataset, labels.model, labels.timed, cell.sharing].append(cell)
    for (study, _, *parts), members in groups.items():
        shards = settings.studies[study].shards if members[0].of_kind.sharded and not members[0].labels.timed else 1
        # A queued job reads the settings anew, and finds itself by this hash or not at all.
        name = f"{readable(filter(None, parts), 60)}_{digest([cell.hash for cell in members])[:8]}"
        tasks += [Task(f"{name}_{shard + 1}of{shards}", members, shard, shards) for shard in range(shards)]
    return tasks
