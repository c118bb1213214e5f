"""The share of right replies that each backend lets through, by vocabulary and language."""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from typing import cast

from citeaudit.engines.backends import BACKENDS
from citeaudit.engines.backends.published_vocabularies import PUBLISHED
from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records
from citeaudit.rerun.compare.findings import NO_RUN
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.settings import Statistics
from citeaudit.rerun.studies.guided.records import ConformanceRecord
from citeaudit.rerun.studies.guided.settings import ConformanceJob
from citeaudit.stats.families import claim_verdict, decide_family
from citeaudit.stats.intervals import estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import RATE, Sample, collect
from citeaudit.text import listed

_RATES = dict.fromkeys(["accepted", "accepted_without_stop", "accepted_invalid"], RATE)
_USUALLY_ACCEPTED = 0.95
_COLUMNS = ["tokenizer", "backend", "language", "value", "low", "high", "n"]
_CAPTION = (
    "The percentage of right replies that each backend accepts in their usual tokens, with 95% intervals. No model is "
    "run. A right reply gives the gold sentence and its ID, under our schema. It is tried again without its final "
    "punctuation, and then with and without a field that is made optional. The control is an invalid reply, "
    "which none may accept. Where the cause is token boundaries, the "
    "backend allows the same text in other tokens."
)


def score_conformance(cell: Cell) -> Scored:
    job, records = cast(ConformanceJob, cell.settings), list(iter_records(cell.path, ConformanceRecord))
    rates = _RATES | ({"optional_field": RATE} if job.optional_field else {})
    views = {
        name: collect([{r.id: {rate: getattr(r.backends[name], rate) for rate in rates} for r in records}], rates)
        for name in job.backends
    }
    notes = {
        "language": job.language,
        "causes": {r.id: {name: one.cause for name, one in r.backends.items() if one.cause} for r in records},
        "mask_seconds": {name: median(r.backends[name].mask_seconds for r in records) for name in job.backends},
    }
    return Scored(cell.study, cell.kind, cell.labels, views, notes)


def _largest(cells: list[Scored]) -> dict[tuple[str, str, str], Scored]:
    """By tokenizer, language and backend. Fewer questions are the first few of more, so they add nothing."""
    largest: dict[tuple[str, str, str], Scored] = {}
    for cell in cells:
        for key in ((cell.labels.model, cell.notes["language"], backend) for backend in cell.views):
            largest[key] = max(largest.get(key, cell), cell, key=lambda one: len(one.questions))
    return largest


def _rows(cells: list[Scored]) -> Iterator[Row]:
    for (tokenizer, language, backend), cell in _largest(cells).items():
        samples = cell.views[backend]
        causes = Counter(own[backend] for own in cell.notes["causes"].values() if backend in own)
        accepted = estimate(samples["accepted"])
        yield (
            {"tokenizer": tokenizer, "backend": backend, "language": language}
            | {key: getattr(accepted, key) for key in _COLUMNS[3:]}
            | {"commonest_cause": max(causes, key=causes.__getitem__, default="")}
            | {"mask_ms": 1000 * cell.notes["mask_seconds"][backend]}
            | {"without_stop": samples["accepted_without_stop"].value, "invalid": samples["accepted_invalid"].value}
            | {"optional_field": samples["optional_field"].value if "optional_field" in samples else None}
        )


def _ruling(claim: str, pairs: list[tuple[Sample, Sample]], statistics: Statistics, what: str) -> Row:
    """The claim is that the second of some pair is accepted less often than the first."""
    found = decide_family([paired_difference(*pair) for pair in pairs], margin := statistics.margins.get("valid"))
    verdict = claim_verdict([one.verdict for one in found], "lower", "any")
    gaps = listed(list(dict.fromkeys(interval(one.difference, one.low, one.high, 1, 100, sign=True) for one in found)))
    passed = sum(int(second.numerators.sum()) for _, second in pairs)
    tries, within = sum(one.n for one in found), f", where the margin is {100 * margin:g}" if margin else ""
    reason = (
        f"With the paper's vocabularies, Outlines passes {passed:,} of {tries:,} tries of a right reply {what} by "
        f"{gaps} points{within}. This is of free strings in our schema, and of the pinned release of Outlines, which "
        "is later than the paper's."
    )
    where = {"run": "no model", "table": "conformance", "study": "guided", "reading": "a later release of Outlines"}
    return {"paper": None, "claim": claim, "evidence": "rerun", "verdict": verdict, "reason": reason} | where


def rerun_claims(cells: list[Scored], statistics: Statistics) -> list[Row]:
    """On what the paper says of Outlines. It must refuse the invalid reply, and accept the usual right ones."""
    sound = {
        (tokenizer, language): cell.views[backend]
        for (tokenizer, language, backend), cell in _largest(cells).items()
        if backend == "outlines" and tokenizer in PUBLISHED and not cell.views[backend]["accepted_invalid"].value
    }
    translated = []
    for (tokenizer, language), turkish in sound.items():
        if language == "Turkish" and (english := sound.get((tokenizer, "English"))):
            both = [name for name in turkish["accepted"].ids if name in english["accepted"].ids]
            translated += [(english["accepted"].only(both), turkish["accepted"].only(both))] if both else []
    tried = [own for own in sound.values() if "optional_field" in own]
    optional = [(own["accepted_without_stop"], own["optional_field"]) for own in tried]
    asked = {
        "outlines-non-ascii": (translated, "in Turkish. On the same questions, that differs from English"),
        "outlines-optional-fields": (optional, "with and without an optional field. That differs from a required one"),
    }
    return [
        _ruling(claim, pairs, statistics, what)
        for claim, (pairs, what) in asked.items()
        if pairs and all(usual.value >= _USUALLY_ACCEPTED for usual, _ in pairs)
    ]


def section(cells: list[Scored]) -> Section:
    rows = list(_rows(cells))
    shown = [
        {
            "vocabulary": row["tokenizer"].rpartition("/")[2],
            "language": row["language"],
            "backend": BACKENDS[row["backend"]].title,
            "replies": str(row["n"]),
            "accepted": interval(row["value"], row["low"], row["high"], 1, 100),
            "commonest cause of refusal": row["commonest_cause"],
            "without the stop": number(row["without_stop"], 1, 100),
            "invalid replies": number(row["invalid"], 1, 100),
            "optional field": number(row["optional_field"], 1, 100),
            "ms a mask": number(row["mask_ms"], 2),
        }
        for row in rows
    ]
    table = Table("conformance", _CAPTION, rows, shown, _COLUMNS)
    return Section("What each backend lets through", [], [table], NO_RUN)
