"""Study 1's stored cells, scored."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import cast

from citeaudit.analysis.groups import Group, Samples
from citeaudit.config.guided import Extractor, GuidedJob
from citeaudit.guided.grading import judged_correct
from citeaudit.guided.scores import Scorer, metrics_for
from citeaudit.records.cells import read_cell
from citeaudit.records.plan import Cell
from citeaudit.records.types import CausesRecord, GuidedRecord, VerdictsRecord
from citeaudit.stats.samples import Scores, collect


@dataclass
class Replies:
    """One cell."""

    records: list[GuidedRecord]
    scorer: Scorer
    left_out: dict[str, int]
    judged: dict[str, bool] = field(default_factory=dict)

    def scores(self, extractor: Extractor) -> dict[str, Scores]:
        scores = {record.id: self.scorer.score(record, extractor) for record in self.records}
        for record in self.records:
            if record.answer and record.id in self.judged:
                scores[record.id]["judged_correct"] = self.judged[record.id]
        return scores


@dataclass
class GuidedRuns:
    """All of one data set, model and way of decoding: for each `arm@turns`, one cell a seed."""

    empty: Group
    cells: dict[str, list[Replies]] = field(default_factory=lambda: defaultdict(list))
    causes: dict[int, list[CausesRecord]] = field(default_factory=dict)

    @property
    def arms(self) -> list[str]:
        return list(dict.fromkeys(system.partition("@")[0] for system in self.cells))

    @property
    def turns(self) -> list[int]:
        return sorted({int(system.partition("@")[2]) for system in self.cells})

    def samples(self, cells: list[Replies], extractor: Extractor) -> Samples:
        return collect([cell.scores(extractor) for cell in cells], metrics_for(cells[0].records))

    def group(self, extractor: Extractor) -> Group:
        return replace(self.empty, systems={name: self.samples(cells, extractor) for name, cells in self.cells.items()})


def load_guided(cells: list[Cell]) -> list[GuidedRuns]:
    runs: dict[tuple[str, str, str], GuidedRuns] = {}
    loaded: dict[str, Replies] = {}
    for cell in cells:
        labels = cell.labels
        key = (labels["dataset"], labels["model"], "sampled" if "seed" in labels else "greedy")
        run = runs.setdefault(key, GuidedRuns(Group("guided", key[0], key[1], {}, key[2])))
        if cell.kind == "guided":
            header, records = read_cell(cell.path, GuidedRecord)
            scorer = Scorer(header.details["schema"], cast(GuidedJob, cell.settings).conversation.reply)
            loaded[cell.name] = Replies(records, scorer, header.details["left_out"])
            run.cells[f"{labels['backend']}@{labels['turns']}"].append(loaded[cell.name])
        elif cell.kind == "causes":
            run.causes[labels["turns"]] = read_cell(cell.path, CausesRecord)[1]
        else:
            verdicts = read_cell(cell.path, VerdictsRecord)[1]
            loaded[cell.parents[0].name].judged = {record.id: judged_correct(record) for record in verdicts}
    return list(runs.values())
