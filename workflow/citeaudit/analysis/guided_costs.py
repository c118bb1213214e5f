"""What each backend costs."""

import numpy as np

from citeaudit.analysis.comparisons import rerun_row
from citeaudit.analysis.groups import Group, Part
from citeaudit.analysis.guided_runs import GuidedRuns
from citeaudit.analysis.scored import Scored
from citeaudit.report.numbers import number
from citeaudit.report.tables import Row, Table
from citeaudit.text import listed


def _mask_milliseconds(cells: list[Scored], share: float) -> float | None:
    times, weights = (np.concatenate([cell.notes["mask_microseconds"][part] for cell in cells]) for part in (0, 1))
    return float(np.quantile(times, share, weights=weights, method="inverted_cdf")) / 1000 if len(times) else None


def _costs(run: GuidedRuns, arm: str) -> Row:
    cells = [cell for turns in run.turns for cell in run.cells[f"{arm}@{turns}"]]
    timed = [cell for cell in run.timed.values() if cell.labels["backend"] == arm]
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


def describe(run: GuidedRuns, group: Group) -> Part:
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
    return Part(sentences, [Table("guided_costs", caption, [group.key | row for row in rows], shown)])


def rerun_claims(run: GuidedRuns, group: Group) -> list[Row]:
    arms = [arm for arm in ("outlines", "xgrammar", "lmfe") if arm in run.arms]
    if len(arms) < 2 or not run.timed:
        return []
    times = listed([f"{number(run.seconds(arm), 2)} ({arm})" for arm in arms])
    reason = f"Seconds a sample are {times}. Each cell was timed once, so the noise between runs is not known."
    return [rerun_row(group, "times-comparable", "inconclusive", reason, "guided_costs")]
