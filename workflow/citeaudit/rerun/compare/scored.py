"""A cell's scores, a question at a time: all that the statistics need, and far smaller than the cell."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.groups import Samples
from citeaudit.stats.samples import concatenated


@dataclass
class Scored:
    """A view is one way to score the cell: an extractor, or a number of iterations.

    `quotes` may hold text of the sources, and `notes` never does.
    """

    study: str
    kind: str
    labels: Labels
    views: dict[str, Samples] = field(default_factory=dict)
    notes: dict[str, Any] = field(default_factory=dict)
    quotes: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return " ".join(map(str, self.labels.stored().values()))

    @property
    def questions(self) -> set[str]:
        return {name for samples in self.views.values() for sample in samples.values() for name in sample.ids}


def pooled(parts: list[Scored], tallies: Iterable[str]) -> Scored:
    """One cell from its scores on different questions, in the order that a single run would have asked them."""
    parts = sorted(parts, key=lambda part: part.notes.get("offset", 0))
    views: dict[str, Samples] = {}
    for view in dict.fromkeys(view for part in parts for view in part.views):
        own = [part.views.get(view, {}) for part in parts]
        metrics = dict.fromkeys(metric for samples in own for metric in samples)
        views[view] = {name: concatenated([samples[name] for samples in own if name in samples]) for name in metrics}
    totals = {key: sum(part.notes[key] for part in parts) for key in tallies}
    return replace(parts[0], views=views, notes=parts[0].notes | totals)


def size_notes(details: dict[str, Any]) -> dict[str, Any]:
    return {key: details.get(key) for key in ("available", "job_seconds_a_question")}


def refused_arguments(notes: dict[str, Any]) -> set[str]:
    """What was left out of the requests, since a server did not take it."""
    return {name for served in notes.get("served", {}).values() for name in served.get("refused", [])}
