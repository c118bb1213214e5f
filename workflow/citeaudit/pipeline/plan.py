"""A preset's cells under its pins: all that the Snakefile knows."""

import re
import sys
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.analysis.names import check_names, ledger_paths
from citeaudit.config.settings import Settings, load_settings
from citeaudit.datasets.fetch import DOWNLOADS
from citeaudit.errors import InputError
from citeaudit.files import digest, file_digest, project_file
from citeaudit.pipeline import pins as pinning
from citeaudit.pipeline.grid import UNPINNED, Grid
from citeaudit.records.plan import Cell, Pins

PARAMS = "params.yaml"


@dataclass(frozen=True)
class Plan:
    params: Path
    settings: Settings
    pins: Pins

    @cached_property
    def cells(self) -> list[Cell]:
        return Grid(self.settings, self.pins).cells()

    @cached_property
    def missing(self) -> list[Cell]:
        return [cell for cell in self.cells if cell.is_missing]

    @property
    def folder(self) -> Path:
        return Path("results", self.settings.preset)

    def with_pins(self, values: dict[pinning.Entry, str]) -> "Plan":
        pins = {part: dict(entries) for part, entries in self.pins.items()}
        for (part, name), value in values.items():
            pins.setdefault(part, {})[name] = value
        return self if pins == self.pins else Plan(self.params, self.settings, pins)

    def find(self, kind: str, name: str) -> Cell:
        for cell in self.cells:
            if (cell.kind, cell.name) == (kind, name):
                return cell
        raise InputError(f"the settings of {name} are gone: {self.params} or its data changed after the job was queued")

    def missing_pattern(self, kind: str) -> str:
        """Matches only missing cells, so that no timestamp or edited rule can run a stored one again."""
        return "|".join(re.escape(cell.name) for cell in self.missing if cell.kind == kind) or r"[^\s\S]"

    def inputs_of(self, cell: Cell) -> list[str]:
        source = self.settings.datasets[cell.labels["dataset"]].source if cell.pins["data"] else None
        return [str(parent.path) for parent in cell.parents] + ([str(DOWNLOADS / source)] if source else [])

    def paths_for(self, *studies: str) -> list[str]:
        return [str(cell.path) for cell in self.cells if study_of(cell) in studies]

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that the tables, figures and report are made from."""
        package = Path(__file__).parent.parent
        code = sorted(path for path in package.rglob("*.*") if path.suffix in (".py", ".j2", ".css"))
        files = [*code, *ledger_paths(), project_file("data/judges.csv")]
        names = [cell.name for cell in self.cells]
        return digest(self.settings.model_dump_json(exclude={"resources"}), names, list(map(file_digest, files)))[:16]

    def stamp(self, target: str) -> Path:
        return self.folder / ".stamps" / f"{self.fingerprint}.{target}"


def study_of(cell: Cell) -> str:
    return study_of(cell.parents[0]) if cell.parents else "guided" if cell.kind == "guided" else "search"


def load_plan(params: Path, preset: str | None) -> Plan:
    """Reads, and changes nothing."""
    settings = load_settings(params, preset)
    check_names(settings, params)
    plan = Plan(params, settings, pinning.read_pins(settings.preset))
    return plan.with_pins(pinning.on_disk(settings, plan.cells))


def pin(plan: Plan, everything: bool = False) -> Plan:
    """Pin what the missing cells need to what is here, and say what changed. Stored cells need nothing."""
    if everything:
        entries = {key: UNPINNED if key[0] == "models" else old for key, old in pinning.entries_of(plan.cells).items()}
        plan = plan.with_pins(pinning.current(entries))
    # A new pin renames cells, and those may need more.
    while (pinned := plan.with_pins(pinning.current(pinning.entries_of(plan.missing)))) is not plan:
        plan = pinned
    return _saved(plan)


def _saved(plan: Plan) -> Plan:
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


def plan_for_snakemake(config: dict[str, Any], read_only: bool) -> Plan:
    for key in set(config) - {"preset", "params"}:
        raise InputError(f"--config: unknown key {key!r}; allowed: preset, params. The rest is set in {PARAMS}")
    plan = load_plan(Path(config.get("params", PARAMS)), config.get("preset"))
    if read_only:
        return plan
    if plan.settings.pin_automatically:
        return pin(plan)
    if unpinned := [name for (_, name), value in pinning.entries_of(plan.missing).items() if value == UNPINNED]:
        raise InputError(f"not pinned yet: {', '.join(unpinned)}. Run `{pin_command(plan)}`")
    return _saved(plan)


def pin_command(plan: Plan) -> str:
    params = "" if plan.params == Path(PARAMS) else f" --params {plan.params}"
    return f"citeaudit pin --preset {plan.settings.preset}{params}"
