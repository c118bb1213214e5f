"""The share of right replies that each backend lets through, by vocabulary and language."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import cast

from citeaudit.engines.backends import BACKENDS
from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.guided.records import ConformanceRecord
from citeaudit.rerun.studies.guided.settings import ConformanceJob
from citeaudit.stats.intervals import estimate
from citeaudit.stats.samples import RATE, collect

_RATES = dict.fromkeys(["accepted", "accepted_without_stop", "accepted_invalid"], RATE)
_COLUMNS = ["tokenizer", "backend", "language", "value", "low", "high", "n"]
_CAPTION = (
    "The percentage of right replies that each backend accepts in their usual tokens, with 95% intervals. No model is "
    "run. A right reply gives the gold sentence and its ID, under our schema. It is tried again without its final "
    "punctuation. The control is an invalid reply, which none may accept. Where the cause is token boundaries, the "
    "backend allows the same text in other tokens."
)


def score_conformance(cell: Cell) -> Scored:
    job, records = cast(ConformanceJob, cell.settings), list(iter_records(cell.path, ConformanceRecord))
    views = {
        name: collect([{r.id: {rate: getattr(r.backends[name], rate) for rate in _RATES} for r in records}], _RATES)
        for name in job.backends
    }
    notes = {
        "language": job.language,
        "causes": {r.id: {name: one.cause for name, one in r.backends.items() if one.cause} for r in records},
        "mask_seconds": {name: median(r.backends[name].mask_seconds for r in records) for name in job.backends},
    }
    return Scored(cell.study, cell.kind, cell.labels, views, notes)


def _rows(cell: Scored) -> Iterator[Row]:
    for backend, samples in cell.views.items():
        causes = Counter(own[backend] for own in cell.notes["causes"].values() if backend in own)
        accepted = estimate(samples["accepted"])
        yield (
            {"tokenizer": cell.labels.model, "backend": backend, "language": cell.notes["language"]}
            | {key: getattr(accepted, key) for key in _COLUMNS[3:]}
            | {"commonest_cause": max(causes, key=causes.__getitem__, default="")}
            | {"mask_ms": 1000 * cell.notes["mask_seconds"][backend]}
            | {"without_stop": samples["accepted_without_stop"].value, "invalid": samples["accepted_invalid"].value}
        )


def section(cells: list[Scored]) -> Section:
    rows = [row for cell in cells for row in _rows(cell)]
    shown = [
        {
            "vocabulary": row["tokenizer"].rpartition("/")[2],
            "language": row["language"],
            "backend": BACKENDS[row["backend"]].title,
            "accepted": interval(row["value"], row["low"], row["high"], 1, 100),
            "commonest cause of refusal": row["commonest_cause"],
            "without the stop": number(row["without_stop"], 1, 100),
            "invalid replies": number(row["invalid"], 1, 100),
            "ms a mask": number(row["mask_ms"], 2),
        }
        for row in rows
    ]
    return Section("What each backend lets through", [], [Table("conformance", _CAPTION, rows, shown, _COLUMNS)])
