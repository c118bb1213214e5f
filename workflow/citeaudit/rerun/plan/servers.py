"""The pins of served models. They follow what each server says now, as a folder's pin follows its files."""

import sys
from collections import defaultdict
from typing import Any

from citeaudit.engines.canary import EngineFault
from citeaudit.engines.identity import ModelChanged, ServedModel, pin_of, require_one_model
from citeaudit.engines.openai.listing import Listing
from citeaudit.rerun.cells.cell import Cell, Pins
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.plan.pins import PinKey
from citeaudit.rerun.settings import Settings

Report = dict[str, Any]
# Stored cells need no server, so one that does not answer at once is not waited for.
_IMPATIENT = {"retries": 0, "timeout": 10.0}


def _served_models(cells: list[Cell]) -> list[ServedModel]:
    return list(dict.fromkeys(ServedModel(*served) for cell in cells for served in cell.servers))


def _listing(served: ServedModel, settings: Settings, **options: Any) -> Listing:
    from citeaudit.engines.openai.server import Server

    server = Server(served.url, settings.serving_of(served.model).model_copy(update=options))
    return server.listing(served.model)


def _is_pinned(served: ServedModel, report: Report, cells: list[Cell], pins: Pins) -> bool:
    """Cells that were stored with no such pin keep their names for as long as their headers hold this report."""
    if pinned := pins.get("servers", {}).get(str(served)):
        return pinned == pin_of(report)
    stored = (read_header(cell.path) for cell in cells if served in cell.servers and not cell.is_missing)
    described = (header.details.get("served", {}).get(served.model, {}) for header in stored)
    then = [one["reported"] for one in described if "reported" in one]
    return bool(then) and all(one == report for one in then)


def moved_pins(cells: list[Cell], settings: Settings, pins: Pins) -> dict[PinKey, str]:
    """A server that does not answer keeps its pin."""
    moved = {}
    for served in _served_models(cells):
        try:
            listing = _listing(served, settings, **_IMPATIENT)
        except EngineFault as fault:
            print(f"citeaudit: {str(fault).rstrip('.')}. Its model is taken to be the pinned one", file=sys.stderr)
            continue
        # Such as another server at the same port, on the laptop that redoes the analysis.
        if listing.unlisted and str(served) in pins.get("servers", {}):
            continue
        if not _is_pinned(served, listing.reported, cells, pins):
            moved["servers", str(served)] = pin_of(listing.reported)
    return moved


def afresh_pins(cells: list[Cell], pins: Pins) -> dict[PinKey, str]:
    """A count for each served model, which gives its cells new names. The old cells stay."""
    counts = pins.get("afresh", {})
    return {("afresh", name): str(int(counts.get(name, 0)) + 1) for name in map(str, _served_models(cells))}


def require_pinned_servers(missing: list[Cell], cells: list[Cell], settings: Settings, pins: Pins) -> None:
    reports = defaultdict(list)
    for served in _served_models(missing):
        listing = _listing(served, settings)
        reports[served.model].append(listing.reported)
        if not _is_pinned(served, listing.reported, cells, pins):
            if listing.unlisted:
                raise ModelChanged(f"{served.url} no longer lists {served.model}; serve it there, or change `models`")
            raise ModelChanged(f"{served} is not the model that this run was planned for; run the same command again")
    for model, own in reports.items():
        require_one_model(model, own)


def require_unmixed(cells: list[Cell]) -> None:
    """Of stored cells. A hosted model's name may be an alias, whose target shows only in its replies."""
    reports = defaultdict(list)
    for cell in (cell for cell in cells if cell.servers):
        for model, described in read_header(cell.path).details.get("served", {}).items():
            answered = {"name": described["answered_as"]} if described.get("answered_as") else {}
            reports[model].append(described.get("reported", {}) | answered)
    for model, own in reports.items():
        require_one_model(model, own)
