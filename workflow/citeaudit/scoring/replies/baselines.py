"""What a model that cannot read would score: it cites one passage, picked by a rule."""

from collections.abc import Mapping
from typing import NamedTuple

from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.stats.samples import RATE, Sample, Scores, collect

BASELINES = {
    "random": "a random passage",
    "first": "the first passage",
    "last": "the last passage",
    "bm25": "BM25's best",
}
BASELINE_METRICS = dict.fromkeys(("success", "hallucination", "reference_recall"), RATE)


class Layout(NamedTuple):
    """A question's context, without its text. Positions count from 0; a gold reference may be in none."""

    passages: int
    gold: list[int]
    references: int
    bm25: int | None = None

    @property
    def chance(self) -> float:
        return len(self.gold) / self.passages

    def right(self, baseline: str) -> float:
        """How likely the baseline is to cite a gold passage."""
        position = {"first": 0, "last": self.passages - 1, "bm25": self.bm25}.get(baseline)
        return self.chance if baseline == "random" else float(position in self.gold)


def layout_of(record: GuidedRecord, bm25_best: str | None = None) -> Layout:
    shown = record.context_ids
    gold = [position for position, name in enumerate(shown) if name in record.gold_ids]
    return Layout(len(shown), gold, len(record.gold_ids), shown.index(bm25_best) if bm25_best else None)


def baseline_samples(layouts: Mapping[str, Layout]) -> dict[str, dict[str, Sample]]:
    """The random one's scores are its expected ones. Cells that did not store BM25's choice go without it."""

    def scores(layout: Layout, baseline: str) -> Scores:
        right = layout.right(baseline)
        return {"success": right, "hallucination": 1 - right, "reference_recall": (right, layout.references)}

    return {
        baseline: collect([{name: scores(layout, baseline) for name, layout in layouts.items()}], BASELINE_METRICS)
        for baseline in BASELINES
        if layouts and (baseline != "bm25" or all(layout.bm25 is not None for layout in layouts.values()))
    }
