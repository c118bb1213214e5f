"""Which cells share a job, and so a loaded model and its caches. No cell's name depends on it."""

from collections import defaultdict
from dataclasses import dataclass
from typing import cast

from citeaudit.config.guided import GuidedJob, backend_of
from citeaudit.config.settings import Settings
from citeaudit.files import digest
from citeaudit.records.plan import Cell, readable


@dataclass(frozen=True)
class Task:
    """One shard of some cells of one kind: every `shards`th question, from the number `shard` on."""

    name: str
    cells: list[Cell]
    shard: int = 0
    shards: int = 1

    @property
    def kind(self) -> str:
        return self.cells[0].kind

    @property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_missing]


def needs_weights(cell: Cell) -> bool:
    return cell.kind not in ("causes", "replay")


def gpus_of(cells: list[Cell], settings: Settings) -> dict[str, list[int]]:
    """By model, for the job that makes these cells."""
    return settings.gpus_for(name for cell in cells if needs_weights(cell) for name in cell.pins["models"])


def gpu_count(cells: list[Cell], settings: Settings) -> int:
    return len({number for numbers in gpus_of(cells, settings).values() for number in numbers})


def _sharing(cell: Cell) -> str:
    """What cells of one kind, data set and model must have in common to share a job."""
    if cell.kind != "guided":
        return cell.labels.get("judge", "")
    job = cast(GuidedJob, cell.settings)
    if job.served.engine == "torch":
        return "" if job.timed else f"turns{job.turns}"
    # A vLLM has one backend, and a large one is slow to start, so it serves every turn count and seed.
    return job.served.url or backend_of(job.arm) or "xgrammar"


def _shards(cell: Cell, settings: Settings) -> int:
    if cell.is_timed or cell.kind in ("causes", "replay", "calibration"):
        return 1
    return settings.guided.shards if cell.study == "guided" else settings.search.shards


def tasks_for(cells: list[Cell], settings: Settings) -> list[Task]:
    groups = defaultdict(list)
    for cell in cells:
        groups[cell.kind, cell.labels["dataset"], cell.labels.get("model"), cell.is_timed, _sharing(cell)].append(cell)
    tasks = []
    for (kind, dataset, model, timed, sharing), members in groups.items():
        parts = [dataset, model, "timed" if timed else ""]
        if kind == "guided":
            parts += [sharing] if sharing.startswith("turns") else []
            parts.append(".".join(dict.fromkeys(cell.labels["backend"] for cell in members)))
        else:
            parts.append(sharing)
        # A queued job reads the settings anew, and finds itself by this hash or not at all.
        shards, contents = _shards(members[0], settings), digest([cell.hash for cell in members])[:8]
        name = f"{readable(filter(None, parts), 60)}_{contents}"
        tasks += [Task(f"{name}_{shard + 1}of{shards}", members, shard, shards) for shard in range(shards)]
    return tasks
