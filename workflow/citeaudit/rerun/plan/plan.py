"""A preset's cells under its pins: all that the Snakefile knows."""

import sys
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from citeaudit.errors import InputError
from citeaudit.files import PARAMS
from citeaudit.rerun.cells.cell import CELLS, Cell, Pins
from citeaudit.rerun.cells.dvc_guard import restore_after_checkout
from citeaudit.rerun.cells.grid import UNPINNED, Grid
from citeaudit.rerun.cells.tasks import Task, tasks_for
from citeaudit.rerun.plan import pins as pinning
from citeaudit.rerun.plan import servers
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES


@dataclass(frozen=True)
class Plan:
    """With a `limit` it is a pilot of the `full` settings."""

    params: Path
    full: Settings
    pins: Pins
    limit: int | None = None
    store: Path = CELLS
    only_studies: tuple[str, ...] = ()

    @cached_property
    def settings(self) -> Settings:
        return self.full.limited(self.limit) if self.limit else self.full

    @cached_property
    def cells(self) -> list[Cell]:
        grids = (Grid(name, self.settings, self.pins, self.store) for name in self.only_studies or STUDIES)
        return [cell for grid in grids for cell in STUDIES[grid.study].cells(grid)]

    @cached_property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_missing]

    @cached_property
    def tasks(self) -> list[Task]:
        return tasks_for(self.cells, self.settings)

    @property
    def folder(self) -> Path:
        return Path("results", self.settings.preset + ("+pilot" if self.limit else ""))

    def with_pins(self, values: dict[pinning.PinKey, str]) -> "Plan":
        pins = {part: dict(entries) for part, entries in self.pins.items()}
        for (part, name), value in values.items():
            pins.setdefault(part, {})[name] = value
        return self if pins == self.pins else replace(self, pins=pins)

    def task(self, name: str) -> Task:
        for task in self.tasks:
            if task.name == name:
                return task
        raise InputError(f"the settings of {name} are gone: {self.params} or its data changed after the job was queued")

    @cached_property
    def finished(self) -> list[Cell]:
        """The cells of each study that has them all."""
        unfinished = {cell.study for cell in self.missing}
        return [cell for cell in self.cells if cell.study not in unfinished]


def plan_of(params: Path, settings: Settings, limit: int | None = None) -> Plan:
    """Changes nothing, but for putting back the cells that DVC has removed."""
    if settings.parts:
        raise InputError(f"{settings.preset} is made in parts; name one of {', '.join(settings.parts)}")
    restore_after_checkout()
    plan = Plan(params, settings, pinning.read_pins(settings.preset), limit)
    return plan.with_pins(pinning.on_disk(settings, plan.cells))


def load_plan(params: Path, preset: str | None, limit: int | None = None) -> Plan:
    return plan_of(params, load_settings(params, preset), limit)


def load_plans(params: Path, preset: str | None) -> list[Plan]:
    """The preset's own, or one for each of its parts."""
    settings = load_settings(params, preset)
    return [load_plan(params, part) for part in settings.parts] or [plan_of(params, settings)]


def pin(plan: Plan, everything: bool = False) -> Plan:
    """Pin what the missing cells need to what is here, and say what changed. Stored cells need nothing."""
    if everything:
        entries = {key: UNPINNED if key[0] == "models" else old for key, old in pinning.entries_of(plan.cells).items()}
        plan = plan.with_pins(pinning.current(entries))
    return saved(pinned_now(with_servers_now(plan)))


def with_servers_now(plan: Plan) -> Plan:
    return plan.with_pins(servers.moved_pins(plan.cells, plan.settings, plan.pins))


def ask_afresh(plan: Plan) -> Plan:
    if not (counts := servers.afresh_pins(plan.cells, plan.pins)):
        raise InputError(f"--afresh: {plan.settings.preset} asks no server")
    print("citeaudit: asking afresh. If the run is stopped, leave out --afresh to go on with it", file=sys.stderr)
    return saved(plan.with_pins(counts))


def save_pins_for_jobs(plan: Plan) -> None:
    """Before any job, since jobs take them from pins.yaml and may have no way to ask a server or a hub."""
    if plan.pins != load_plan(plan.params, plan.settings.preset, plan.limit).pins:
        saved(plan)


def pinned_now(plan: Plan, download: bool = True) -> Plan:
    # A new pin renames cells, and those may need more.
    while (pinned := plan.with_pins(pinning.current(pinning.entries_of(plan.missing), download))) is not plan:
        plan = pinned
    return plan


def with_automatic_pins(plan: Plan) -> Plan:
    """Those that a run here would start with. If they cannot be had, the preflight says why."""
    with suppress(InputError):
        return pinned_now(plan, download=False) if plan.settings.pin_automatically else plan
    return plan


def saved(plan: Plan) -> Plan:
    preset = plan.settings.preset
    before = pinning.read_pins(preset)
    changes = [
        f"{name} {value[:12]}" + (f" (was {old[:12]})" if old else "")
        for part, values in plan.pins.items()
        for name, value in values.items()
        if (old := before.get(part, {}).get(name)) != value
    ]
    if changes:
        pinning.write_pins(preset, plan.pins)
        print(f"citeaudit: pinned for {preset} in {pinning.PINS_FILE}: {', '.join(changes)}", file=sys.stderr)
    return plan


def require_pins(plan: Plan, cells: list[Cell]) -> None:
    if unpinned := [name for (_, name), value in pinning.entries_of(cells).items() if value == UNPINNED]:
        raise InputError(f"not pinned yet: {', '.join(unpinned)}. Run `{pin_command(plan)}`")


def require_pinned_versions(plan: Plan, cells: list[Cell]) -> None:
    if mismatches := pinning.version_mismatches(cells):
        raise InputError(
            f"{'; '.join(mismatches)}. Install what is pinned, or run `{pin_command(plan)}`, "
            "which gives the cells that use it new names"
        )


def pin_command(plan: Plan) -> str:
    params = "" if plan.params == Path(PARAMS) else f" --params {plan.params}"
    return f"citeaudit pin --preset {plan.settings.preset}{params}"
