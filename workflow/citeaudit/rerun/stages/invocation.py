"""What `--config` asks for: a preset's run, and which presets' scores go into the published study."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError
from citeaudit.files import PARAMS, require_file
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.plan.plan import Plan, load_plan, plan_of
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.stages.expected import expected_files
from citeaudit.rerun.stages.publication import REFERENCE, Publication, is_bundled_only
from citeaudit.rerun.stages.sources import FinishedCells, ScoreSource

_KEYS = ("preset", "params", "limit", "add", "from", "into")


@dataclass(frozen=True)
class Invocation:
    config: dict[str, Any]

    def __post_init__(self) -> None:
        for key in set(self.config).difference(_KEYS):
            raise InputError(f"--config: unknown key {key!r}; allowed: {', '.join(_KEYS)}. The rest is set in {PARAMS}")
        limit = self.config.get("limit")
        if "limit" in self.config and not (str(limit).isdecimal() and int(str(limit))):
            raise InputError(f"--config: limit must be a number of questions, 1 or more, not {limit!r}")

        if self._presets("add") and not (self._replacing or "into" in self.config) and is_bundled_only():
            raise InputError("--config: the published study here is citeaudit's own; add into=FOLDER for your parts")
        for path in expected_files(self._settings):
            require_file(path)

    @property
    def as_argument(self) -> str:
        """What a job needs to come to the same plans."""
        return json.dumps(self.config)

    @property
    def _params(self) -> Path:
        return Path(str(self.config.get("params", PARAMS)))

    @cached_property
    def _settings(self) -> Settings:
        return load_settings(self._params, self.config.get("preset"))

    def _presets(self, key: str) -> list[str]:
        given = self.config.get(key) or []
        return list(map(str, given)) if isinstance(given, list) else str(given).replace(",", " ").split()

    @property
    def _replacing(self) -> list[str]:
        return [*self._settings.parts, *self._presets("from")]

    @cached_property
    def taken(self) -> list[str]:
        """The presets whose scores are to be stored."""
        return list(dict.fromkeys([*self._replacing, *self._presets("add")]))

    @cached_property
    def preset(self) -> str | None:
        """The one that gets a report of its own."""
        only_publishing = "preset" not in self.config and (self.taken or "into" in self.config)
        return None if self._settings.parts or only_publishing else self._settings.preset

    def plan(self, preset: str) -> Plan:
        limit = int(self.config.get("limit", 0)) or None
        if limit and self.taken:
            raise InputError("--config: a pilot's scores are not published; give limit with one part as the preset")
        if preset == self._settings.preset:
            return plan_of(self._params, self._settings, limit)
        return load_plan(self._params, preset)

    def plans(self) -> list[Plan]:
        return [self.plan(preset) for preset in dict.fromkeys(filter(None, [self.preset, *self.taken]))]

    def cells_of(self, plan: Plan) -> FinishedCells:
        return FinishedCells(plan, has_page=plan.settings.preset == self.preset)

    def publication(self, plans: Sequence[Plan] = ()) -> Publication:
        taken = [self.cells_of(plan) for plan in plans if plan.settings.preset in self.taken]
        folder = Path(str(self.config.get("into", REFERENCE)))
        return Publication(folder, taken, bool(self._replacing), self._settings)

    def source(self, analysis: str) -> ScoreSource:
        """`analysis` is its folder's name under results/."""
        preset = analysis.partition("+")[0]
        if preset == REFERENCE.name:
            return self.publication([self.plan(name) for name in self.taken])
        return self.cells_of(self.plan(preset))
