"""What a report says of how it was made."""

import os
import shlex
from collections import Counter
from pathlib import Path

from citeaudit.exhibits.numbers import span
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.files import PARAMS, gigabytes
from citeaudit.rerun.cells import provenance
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.plan.pins import entries_of
from citeaudit.rerun.plan.plan import Plan
from citeaudit.text import listed

_WITHOUT = {"temperature": "its server sampled every reply", "seed": "a sampled reply of it cannot be repeated"}


def without_folders(name: str) -> str:
    """A report is passed on, and a path that leads out of the project tells of its author's machine."""
    return Path(name).name if Path(name).is_absolute() or name.startswith("..") else name


def command_of(plan: Plan) -> str:
    config = [f"preset={plan.settings.preset}", *([f"limit={plan.limit}"] if plan.limit else [])]
    config += [] if plan.params == Path(PARAMS) else [f"params={os.path.relpath(plan.params)}"]
    return shlex.join(["citeaudit", "run", "--config", *config])


def _origins(cells: list[Cell]) -> list[Row]:
    tally = Counter[tuple[str, str | None, str]]()
    for header in (read_header(cell.path) for cell in cells):
        for machine in [header.hardware, *header.other_hardware]:
            described = ", ".join(f"{key} {value}" for key, value in machine.items() if key not in ("date", "peak_mb"))
            tally[header.kind, header.commit, described] += 1
    return [dict(zip(("kind", "commit", "hardware"), key, strict=True)) | {"cells": n} for key, n in tally.items()]


def _expense(cells: list[Cell]) -> list[str]:
    headers = [read_header(cell.path) for cell in cells]
    machines = [machine for header in headers for machine in [header.hardware, *header.other_hardware]]
    seconds = sum((header.details.get("job_seconds_a_question") or 0) * (header.records or 0) for header in headers)
    sentences = [f"Making the cells took about {seconds / 60:,.0f} minutes of jobs, apart from loading models."] * bool(
        seconds
    )
    if known := [machine for machine in machines if "date" in machine]:
        dates, processors = (sorted({machine[key] for machine in known}) for key in ("date", "processor"))
        which = "They" if len(known) == len(machines) else "Those that record it"
        sentences.append(
            f"{which} were made on {span(dates)}, on {listed(processors)}. A job took at most "
            f"{gigabytes(max(machine['peak_mb'] for machine in known))} GB of memory."
        )
    return sentences


def _not_sent(cells: list[Cell]) -> list[str]:
    served = (read_header(cell.path).details.get("served", {}) for cell in cells if cell.servers)
    refused = {(model, name) for own in served for model, how in own.items() for name in how.get("refused", [])}
    return [f"{model} took no {name}, so {_WITHOUT[name]}." for model, name in sorted(refused) if name in _WITHOUT]


def provenance_of(plan: Plan, stored: list[Cell]) -> Section:
    pins = [
        {"what": part, "name": without_folders(name), "pin": pin}
        for (part, name), pin in sorted(entries_of(plan.cells).items())
    ]
    made = f"The tables and figures were written by `{command_of(plan)}`"
    made += f", at commit {commit}." if (commit := provenance.commit()) else "."
    tables = [
        Table("pins", "The data's checksums, the models' revisions and the libraries' versions.", pins),
        Table("origins", "Where the cells were made.", _origins(stored)),
    ]
    return Section(
        "Provenance", [made, *_expense(stored), *_not_sent(stored)], [table for table in tables if table.rows]
    )
