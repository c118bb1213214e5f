"""Study 2's stored cells, scored."""

from dataclasses import dataclass, field, replace
from typing import cast

from citeaudit.analysis.groups import Group, Samples
from citeaudit.analysis.names import INDEPENDENT, SEARCH_METRICS
from citeaudit.attribution.metrics import JUDGED
from citeaudit.config.search import Rules, Search, SearchJob
from citeaudit.records.cells import read_cell
from citeaudit.records.plan import Cell
from citeaudit.records.types import SearchRecord, VerdictsRecord
from citeaudit.search.verdicts import stored_scores
from citeaudit.stats.samples import Scores, collect


@dataclass
class Answers:
    """One method's cell, with each judge's verdicts under the suffix that its metrics get."""

    job: SearchJob
    records: list[SearchRecord]
    rules: Rules
    verdicts: dict[str, dict[str, VerdictsRecord]] = field(default_factory=dict)

    def scores(self, iteration: int = -1) -> dict[str, Scores]:
        scores: dict[str, Scores] = {}
        for record in self.records:
            answer = record.answers[iteration]
            own = scores[record.id] = {"failed": answer.error is not None, "empty": not answer.output.strip()}
            for suffix, verdicts in self.verdicts.items():
                found = stored_scores(record, answer, verdicts[record.id], self.job.reading.layout, self.rules)
                own |= {name + suffix: value for name, value in found.items() if not suffix or name in JUDGED}
        return scores

    def samples(self, iteration: int = -1) -> Samples:
        return collect([self.scores(iteration)], SEARCH_METRICS)


@dataclass
class SearchRuns:
    empty: Group
    task: str
    methods: dict[str, Answers] = field(default_factory=dict)

    def group(self) -> Group:
        return replace(self.empty, systems={method: answers.samples() for method, answers in self.methods.items()})


def load_search(cells: list[Cell], search: Search) -> list[SearchRuns]:
    runs: dict[tuple[str, str], SearchRuns] = {}
    for cell in cells:
        if cell.kind == "search":
            key, job = (cell.labels["dataset"], cell.labels["model"]), cast(SearchJob, cell.settings)
            run = runs.setdefault(key, SearchRuns(Group("search", *key, {}, "sampled"), job.reading.layout))
            run.methods[cell.labels["method"]] = Answers(job, read_cell(cell.path, SearchRecord)[1], search.rules)
        elif cell.kind == "verdicts":
            answers = runs[cell.labels["dataset"], cell.labels["model"]].methods[cell.labels["method"]]
            suffix = "" if cell.labels["judge"] == search.judge else INDEPENDENT
            answers.verdicts[suffix] = {record.id: record for record in read_cell(cell.path, VerdictsRecord)[1]}
    return list(runs.values())
