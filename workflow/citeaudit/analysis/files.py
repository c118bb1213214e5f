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
from citeaudit.report.page import Section
from citeaudit.report.tables import Row, Table, write_table


def _joined(tables: list[tuple[str, Table]]) -> Table:
    """Tables of one name, from several runs, share a file."""
    if len(tables) == 1:
        return replace(tables[0][1], caption=f"{tables[0][0]}. {tables[0][1].caption}".removeprefix(". "))
    shown = [{"run": run} | row for run, table in tables for row in table.shown or []]
    return replace(tables[0][1], rows=[row for _, table in tables for row in table.rows], shown=shown)


def write_exhibits(
    folder: Path, sections: list[Section], runs: dict[str, str], always: list[Table], run: Runner
) -> None:
    """`runs` names the run that a section is about. The tables of `always` are written even with no row."""
    for name in ("tables", "figures"):
        shutil.rmtree(folder / name, ignore_errors=True)
        (folder / name).mkdir(parents=True)
    tables: dict[str, list[tuple[str, Table]]] = {}
    calls: list[Callable[[], None]] = []
    for section in sections:
        for exhibit in section.exhibits:
            if isinstance(exhibit, Chart):
                calls.append(partial(write_chart, exhibit, folder / "figures"))
            else:
                tables.setdefault(exhibit.name, []).append((runs.get(section.title, ""), exhibit))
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
