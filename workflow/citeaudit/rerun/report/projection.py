"""From a pilot to the full run: its hours, and the widths of its intervals."""

import math
from collections import defaultdict
from collections.abc import Sequence

from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.settings import Settings, fewest
from citeaudit.rerun.studies import STUDIES

RunKey = tuple[str, str, str]


def _full_sizes(scored: list[Scored], full: Settings) -> dict[RunKey, int]:
    asked = {(name, r.dataset, r.model): r.questions for name, study in full.studies.items() for r in study.runs}
    return {
        (key := (cell.study, cell.labels.dataset, cell.labels.model)): fewest(asked[key], cell.notes["available"])
        for cell in scored
        if cell.notes.get("available")
    }


def project(
    scored: list[Scored], work: Sequence[tuple[RunKey, float | None, int]], comparisons: list[Row], full: Settings
) -> Section:
    """`work` gives, for each cell, its run, its job's seconds a question, and the GPUs of that job."""
    sizes, totals = _full_sizes(scored, full), defaultdict[RunKey, list[float]](lambda: [0.0, 0.0, 0])
    for run, seconds, gpus in work:
        hours = (seconds or 0.0) * sizes.get(run, 0) / 3600
        totals[run] = [old + new for old, new in zip(totals[run], (hours, hours * gpus, seconds is None), strict=True)]
    hours_rows: list[Row] = [
        dict(zip(("study", "dataset", "model"), run, strict=True))
        | {"questions": sizes.get(run), "job_hours": hours, "gpu_hours": gpu_hours, "cells_not_timed": int(untimed)}
        for run, (hours, gpu_hours, untimed) in totals.items()
    ]
    widths: list[Row] = []
    for row in comparisons:
        if questions := sizes.get((row["study"], row["dataset"], row["model"])):
            width = row["high"] - row["low"]
            widths.append(
                {key: row[key] for key in ("study", "dataset", "model", "decoding", "family", "metric", "a", "b", "n")}
                | {"width": width, "full_n": questions, "full_width": width * math.sqrt(row["n"] / questions)}
            )
    shown = [
        {key: str(row[key]) for key in ("dataset", "model", "decoding", "metric", "a", "b", "n", "full_n")}
        | {
            key.replace("_", " "): number(
                row[key], 2, 100 if STUDIES[row["study"]].metrics[row["metric"]].is_rate else 1
            )
            for key in ("width", "full_width")
        }
        for row in widths
    ]
    job_hours, gpu_hours = (number(sum(row[key] for row in hours_rows), 2) for key in ("job_hours", "gpu_hours"))
    sentences = [
        f"At this pilot's pace the full run takes {job_hours} hours of jobs, and {gpu_hours} GPU hours. A pilot "
        "fills its batches less well, so this tends to be too high; waiting in a queue, starting an engine and the "
        "timed cells are not counted."
    ]
    if untimed_cells := sum(row["cells_not_timed"] for row in hours_rows):
        sentences.append(f"{untimed_cells} cells were taken whole from earlier work, and add no time to this.")
    hours_caption = "The pilot's seconds a question, times the full run's questions."
    widths_caption = (
        "The width of each comparison's 95% interval, in points for rates, scaled by the square root of the number of "
        "questions. It is rough where the pilot saw few events."
    )
    tables = (
        Table("projected_hours", hours_caption, hours_rows),
        Table("projected_widths", widths_caption, widths, shown),
    )
    return Section("The full run, projected", sentences, [*tables])
