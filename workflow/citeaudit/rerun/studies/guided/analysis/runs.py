"""Study 1's scored cells, by run."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

from citeaudit.rerun.compare.groups import Group, Samples, System
from citeaudit.rerun.compare.scored import Scored, refused_arguments
from citeaudit.scoring.replies.baselines import Layout
from citeaudit.scoring.replies.form import Extractor
from citeaudit.stats.samples import averaged


@dataclass
class GuidedRuns:
    """All of one data set, model and way of decoding: for each system, one cell a seed."""

    empty: Group
    cells: dict[System, list[Scored]] = field(default_factory=lambda: defaultdict(list))
    timed: dict[System, Scored] = field(default_factory=dict)
    causes: dict[int, Scored] = field(default_factory=dict)
    replays: dict[int, Scored] = field(default_factory=dict)

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(system.arm for system in self.cells))

    @property
    def turns(self) -> list[int]:
        return sorted({system.turns or 0 for system in self.cells})

    @cached_property
    def layouts(self) -> dict[str, Layout]:
        """Every cell of a run has the same contexts."""
        stored = next(iter(self.cells.values()))[0].notes["layouts"]
        return {name: Layout(*layout) for name, layout in stored.items()}

    def _samples(self, system: System, extractor: Extractor) -> Samples:
        seeds = [cell.views[extractor] for cell in self.cells[system]]
        samples = {metric: averaged([seed[metric] for seed in seeds]) for metric in seeds[0]}
        return samples | ({"seconds": self.timed[system].views[extractor]["seconds"]} if system in self.timed else {})

    def group(self, extractor: Extractor) -> Group:
        systems = {
            system: self._samples(system, extractor) for system in sorted(self.cells, key=lambda s: s.turns or 0)
        }
        seeds = len(next(iter(self.cells.values()))) if self.empty.decoding == "sampled" else 0
        return replace(self.empty, systems=systems, seeds=seeds)

    def share(self, system: System, note: str) -> float:
        """Of the replies that a cell's note counts: `empty` ones, or those with an answer `at_bound`."""
        cells = self.cells[system]
        return sum(cell.notes.get(note, 0) / len(cell.views["tag"]["valid"].ids) for cell in cells) / len(cells)

    def seconds(self, arm: str) -> float | None:
        """The mean seconds a sample over the arm's timed cells."""
        own = [cell.views["tag"]["seconds"].value for cell in self.timed.values() if cell.labels.backend == arm]
        return sum(own) / len(own) if own else None


def guided_runs(cells: list[Scored]) -> list[GuidedRuns]:
    """Those with the most systems come first."""
    runs: dict[tuple[str, str, str], GuidedRuns] = {}
    never_greedy = {cell.labels.model for cell in cells if "temperature" in refused_arguments(cell.notes)}
    for cell in cells:
        labels = cell.labels
        unseeded = "server-sampled" if labels.model in never_greedy else "greedy"
        key = (labels.dataset, labels.model, unseeded if labels.seed is None else "sampled")
        run = runs.setdefault(key, GuidedRuns(Group("guided", key[0], key[1], {}, key[2])))
        if cell.kind != "guided":
            (run.causes if cell.kind == "causes" else run.replays)[labels.turns or 0] = cell
        elif cell.labels.timed:
            run.timed[System(labels.backend, labels.turns)] = cell
        else:
            run.cells[System(labels.backend, labels.turns)].append(cell)
    return sorted(runs.values(), key=lambda run: -len(run.cells))
