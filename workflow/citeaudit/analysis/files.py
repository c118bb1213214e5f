"""Writing a preset's tables, figures and metrics."""

import json
import math
import shutil
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from citeaudit.analysis.studies import Runner
from citeaudit.files import write_whole
from citeaudit.report.charts import Chart
from citeaudit.report.figures import write_chart
from citeaudit.report.tables import Row, Table, write_table


def _joined(tables: list[Table]) -> Table:
    """Tables of one name, from several runs, share a file."""
    if len(tables) == 1:
        return replace(tables[0], caption=tables[0].full_caption)
    shown = [{"run": table.run} | row for table in tables for row in table.shown or []]
    # A caption may hold a run's own counts.
    captions = {table.caption for table in tables}
    caption = tables[0].caption if len(captions) == 1 else " ".join(table.full_caption for table in tables)
    return replace(tables[0], caption=caption, rows=[row for table in tables for row in table.rows], shown=shown)


def write_exhibits(folder: Path, exhibits: list[Table | Chart], always: list[Table], run: Runner) -> None:
    """The tables of `always` are written even with no row."""
    for name in ("tables", "figures"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir(parents=True)
    tables: dict[str, list[Table]] = {}
    calls: list[Callable[[], None]] = []
    for exhibit in exhibits:
        if isinstance(exhibit, Chart):
            calls.append(partial(write_chart, exhibit, folder / "figures"))
        else:
            tables.setdefault(exhibit.name, []).append(exhibit)
    for table in [*(table for table in always if table.name not in tables), *map(_joined, tables.values())]:
        calls.insert(0, partial(write_table, table, folder / "tables"))
    run(calls)


def write_metrics(folder: Path, estimates: dict[str, list[Row]]) -> None:
    """Nested by study, data set, model, system and metric, which `dvc metrics` flattens."""
    metrics: dict[str, Any] = {}
    for study, rows in estimates.items():
        for row in rows:
            sampled = "/sampled" if row["decoding"] == "sampled" else ""
            system = row["method"] if study == "search" else f"{row['backend']}@{row['turns']}{sampled}"
            level = metrics
            for key in (study, row["dataset"], row["model"], system):
                level = level.setdefault(key, {})
            level[row["metric"]] = None if math.isnan(row["value"]) else round(row["value"], 6)
    write_whole(folder / "metrics.json", json.dumps(metrics, indent=1) + "\n")
