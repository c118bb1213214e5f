"""What each backend costs."""

import numpy as np

from citeaudit.analysis.comparisons import rerun_row
from citeaudit.analysis.groups import Group, Part
from citeaudit.analysis.guided_runs import GuidedRuns
from citeaudit.report.numbers import number
from citeaudit.report.tables import Row, Table
from citeaudit.text import listed


def _costs(run: GuidedRuns, arm: str) -> Row:
    records = [record for turns in run.turns for cell in run.cells[f"{arm}@{turns}"] for record in cell.records]
    compiles = [record.compile_seconds for record in records if record.compile_seconds is not None]
    masks = [time for record in records for time in record.mask_microseconds]
    return {
        "backend": arm,
        "compile_ms": 1000 * float(np.median(compiles)) if compiles else None,
        "mask_median_ms": float(np.median(masks)) / 1000 if masks else None,
        "mask_p99_ms": float(np.quantile(masks, 0.99)) / 1000 if masks else None,
        "tokens_a_reply": float(np.mean([len(record.token_ids) for record in records])),
        "seconds_a_sample": float(np.mean([record.seconds for record in records])),
    }


def describe(run: GuidedRuns, group: Group) -> Part:
    rows = [_costs(run, arm) for arm in run.arms]
    shown = [{key: value if key == "backend" else number(value, 2) for key, value in row.items()} for row in rows]
    caption = (
        "Median time to compile a schema (grounded compiles one a question), time to mask a token, and each "
        "reply's share of its batch's time, over all turn counts. Each cell was timed once, beside other jobs."
    )
    masks = [f"{row['mask_median_ms']} ms ({row['backend']})" for row in shown if row["mask_median_ms"] != "n/a"]
    sentences = [f"What does it cost? The median time to mask a token is {listed(masks)}."] if masks else []
    return Part(sentences, [Table("guided_costs", caption, [group.key | row for row in rows], shown)])


def rerun_claims(run: GuidedRuns, group: Group) -> list[Row]:
    arms = [arm for arm in ("outlines", "xgrammar", "lmfe") if arm in run.arms]
    if len(arms) < 2:
        return []
    times = listed([f"{number(_costs(run, arm)['seconds_a_sample'], 2)} ({arm})" for arm in arms])
    reason = f"Seconds a sample are {times}. Each cell was timed once, so the noise between runs is not known."
    return [rerun_row(group, "times-comparable", "inconclusive", reason)]
