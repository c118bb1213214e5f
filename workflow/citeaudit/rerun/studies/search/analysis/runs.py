"""Study 2's scored cells, by run."""

from dataclasses import dataclass, field, replace

from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.search.analysis.scoring import FINAL


@dataclass
class SearchRuns:
    empty: Group
    task: str
    methods: dict[str, Scored] = field(default_factory=dict)
    timed: dict[str, Scored] = field(default_factory=dict)

    def group(self) -> Group:
        return replace(self.empty, systems={System(method): cell.views[FINAL] for method, cell in self.methods.items()})


def search_runs(cells: list[Scored]) -> list[SearchRuns]:
    runs: dict[tuple[str, str], SearchRuns] = {}
    for cell in cells:
        key = (cell.labels.dataset, cell.labels.model)
        run = runs.setdefault(key, SearchRuns(Group("search", *key, {}, "sampled"), cell.notes["task"]))
        (run.timed if cell.labels.timed else run.methods)[cell.labels.method] = cell
    return list(runs.values())
