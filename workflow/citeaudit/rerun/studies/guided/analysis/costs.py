"""What each backend costs."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.compare.rulings import rerun_row
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.stats.controls import failing, in_words
from citeaudit.stats.families import decide_family
from citeaudit.stats.intervals import ALPHA
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import Sample, averaged
from citeaudit.text import count, listed

_PAPERS_BACKENDS = ("outlines", "xgrammar", "lmfe")


def _mask_milliseconds(cells: list[Scored], share: float) -> float | None:
    times, weights = (np.concatenate([cell.notes["mask_microseconds"][part] for cell in cells]) for part in (0, 1))
    return float(np.quantile(times, share, weights=weights, method="inverted_cdf")) / 1000 if len(times) else None


def _costs(run: GuidedRuns, arm: str) -> Row:
    cells = [cell for turns in run.turns for cell in run.cells[System(arm, turns)]]
    timed = [cell for cell in run.timed.values() if cell.labels.backend == arm]
    compiles = [seconds for cell in cells + timed for seconds in cell.notes["compile_seconds"]]
    return {
        "backend": arm,
        "compile_ms": 1000 * float(np.median(compiles)) if compiles else None,
        "mask_median_ms": _mask_milliseconds(cells, 0.5),
        "mask_p99_ms": _mask_milliseconds(cells, 0.99),
        "tokens_a_reply": float(np.mean([cell.views["tag"]["tokens"].value for cell in cells])),
        "seconds_a_sample": run.seconds(arm),
        "samples_timed": sum(len(cell.views["tag"]["seconds"].ids) for cell in timed),
    }


def describe(run: GuidedRuns, group: Group) -> Subsection:
    rows = [_costs(run, arm) for arm in run.arms]
    shown = [
        {key: str(value) if isinstance(value, str | int) else number(value, 2) for key, value in row.items()}
        for row in rows
    ]
    caption = (
        "Median time to compile a schema (grounded compiles one a question), and time to mask a token, where "
        "the engine shows them. Seconds a sample are from the first questions, asked again with reuse off and each "
        "arm in batches of its own; each was timed once, beside other jobs."
    )
    masks = [f"{row['mask_median_ms']} ms ({row['backend']})" for row in shown if row["mask_median_ms"] != "n/a"]
    sentences = [f"What does it cost? The median time to mask a token is {listed(masks)}."] if masks else []
    return Subsection(sentences, [Table("guided_costs", caption, [group.key | row for row in rows], shown)])


def rerun_claims(run: GuidedRuns, group: Group, margin: float) -> list[Row]:
    """The paper's three backends take the same time if each gap, as a share of the fastest's, is within the margin."""
    arms = [arm for arm in _PAPERS_BACKENDS if arm in run.arms]
    if len(arms) < 2 or not run.timed:
        return []
    fastest, turns = min(run.seconds(arm) or 0.0 for arm in arms), {system.turns or 0 for system in run.timed}

    def relative(arm: str) -> Sample:
        seconds = averaged([group.systems[System(arm, n)]["seconds"] for n in sorted(turns)])
        return replace(seconds, numerators=seconds.numerators / (fastest or 1.0))

    differences = [paired_difference(relative(a), relative(b)) for a, b in combinations(arms, 2)]
    gaps = decide_family(differences, None)
    timed = [System(arm, n) for arm in arms for n in turns]
    failed = failing(group.controls_of(*timed), "seconds")
    reaches = [difference.reach(ALPHA / len(gaps)) for difference in differences]
    verdict = "inconclusive"
    if not failed and any(gap.verdict != "inconclusive" and max(gap.low, -gap.high) > margin for gap in gaps):
        verdict = "contradicted"
    elif not failed and max(reaches) < margin and len(arms) == len(_PAPERS_BACKENDS):
        verdict = "supported"
    widest = max(gaps, key=lambda gap: abs(gap.difference))
    shown = interval(widest.difference, widest.low, widest.high, 1, 100, sign=True)
    reason = (
        f"Seconds a sample are {listed([f'{number(run.seconds(arm), 2)} ({arm})' for arm in arms])}. On "
        f"{count(widest.n, 'timed question')}, the widest gap is {shown}% "
        f"of the fastest's time, against a margin of {margin:.0%}. Each cell was timed once, so the interval leaves "
        "out the noise between runs." + (f" The verdict is withheld: {in_words(failed)}." if failed else "")
    )
    return [rerun_row(group, "times-comparable", verdict, reason, "guided_costs")]
