"""Writing a preset's tables, figures and metrics."""

import json
import math
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError
from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.latex import as_latex
from citeaudit.exhibits.tables import Marked, Table, as_csv, as_markdown
from citeaudit.files import write_whole
from citeaudit.rerun.compare.estimates import ESTIMATE_COLUMNS
from citeaudit.rerun.compare.findings import COMPARISON_COLUMNS, Findings
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.report import claims
from citeaudit.rerun.report.folders import replacing_ours
from citeaudit.rerun.report.names import plain
from citeaudit.rerun.report.page import Page
from citeaudit.rerun.studies import STUDIES
from citeaudit.stats import controls


def _joined(tables: list[Table]) -> Table:
    """Tables of one name, from several runs, share a file."""
    if len(tables) == 1:
        return replace(tables[0], caption=tables[0].full_caption)
    shown = [{"run": table.run} | row for table in tables for row in table.shown or []]
    # A caption may hold a run's own counts.
    captions = {table.caption for table in tables}
    caption = tables[0].caption if len(captions) == 1 else " ".join(table.full_caption for table in tables)
    return replace(tables[0], caption=caption, rows=[row for table in tables for row in table.rows], shown=shown)


def _in_plain_names(table: Table) -> Table:
    names, rows = table.grid()
    cells = [[Marked(plain(cell)) if isinstance(cell, Marked) else plain(cell) for cell in row] for row in rows]
    shown = [dict(zip(map(plain, names), row, strict=True)) for row in cells]
    return table if table.quoted or table.name == "pins" else replace(table, caption=plain(table.caption), shown=shown)


def _write_table(table: Table, folder: Path) -> None:
    """Programs read the CSV, and people the other two."""
    readable = _in_plain_names(table)
    for suffix, text in (("csv", as_csv(table)), ("md", as_markdown(readable)), ("tex", as_latex(readable))):
        write_whole(folder / f"{table.name}.{suffix}", text)


def write_tables(folder: Path, page: Page) -> None:
    """The tables of the public surface are written even with no row."""
    always = {
        f"{name}_cells": ["dataset", "model", *study.columns, *ESTIMATE_COLUMNS] for name, study in STUDIES.items()
    }
    always |= {"comparisons": COMPARISON_COLUMNS, "claims": claims.COLUMNS, "controls": controls.COLUMNS}
    tables: dict[str, list[Table]] = {}
    for table in (e for section in page.sections for e in section.exhibits if isinstance(e, Table)):
        tables.setdefault(table.name, []).append(table)
    with replacing_ours(folder / "tables") as scratch:
        for name in always | tables:
            own = tables.get(name) or [Table(name, "Not run.", [])]
            _write_table(replace(_joined(own), columns=always.get(name, own[0].columns)), scratch)


def write_figures(folder: Path, page: Page, run: Runner) -> None:
    from citeaudit.rerun.report.figures import write_chart

    charts = [exhibit for section in page.sections for exhibit in section.exhibits if isinstance(exhibit, Chart)]
    with replacing_ours(folder / "figures") as scratch:
        run([partial(write_chart, chart, scratch) for chart in charts])


def require_no_other_metrics(folder: Path) -> None:
    """metrics.json is a common name. Ours has a key for each study, and no other."""
    if (path := folder / "metrics.json").exists():
        with suppress(ValueError):
            if isinstance(held := json.loads(path.read_bytes()), dict) and held.keys() <= STUDIES.keys():
                return
        raise InputError(f"{path}: citeaudit did not write it, and has a file of that name; move yours")


def write_metrics(folder: Path, studies: dict[str, Findings]) -> None:
    """Nested by study, data set, model, system and metric, which `dvc metrics` flattens."""
    metrics: dict[str, Any] = {}
    for run in (run for study in studies.values() for run in study.runs):
        for (system, metric), found in run.estimates.of.items():
            group, level = run.group, metrics
            for key in (group.study, group.dataset, group.model, f"{system}{'/sampled' if group.seeds else ''}"):
                level = level.setdefault(key, {})
            level[metric] = None if math.isnan(found.value) else round(found.value, 6)
    write_whole(folder / "metrics.json", json.dumps(metrics, indent=1) + "\n")
