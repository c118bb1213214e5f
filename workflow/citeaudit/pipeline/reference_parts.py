"""A run that is scored in parts, a preset each, so that it can be spread over days or computers."""

import json
import shutil
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from citeaudit.analysis.score_files import read_scores, write_scores
from citeaudit.analysis.scored import Scored
from citeaudit.errors import InputError
from citeaudit.exhibits.tables import Table
from citeaudit.files import PARAMS, write_whole, write_yaml
from citeaudit.planning.params import load_settings
from citeaudit.settings import Settings

_SCORES, _PROVENANCE, _PARTS = "scores", "provenance.json", "parts"


@dataclass(frozen=True)
class Part:
    settings: Settings
    scored: list[Scored]
    provenance: list[Table]

    def design(self, study: str) -> dict[str, Any]:
        """All that must be the same for its cells of that study to be compared with another part's."""
        settings, own = self.settings, self.settings.studies[study]
        families = {name: family for name, family in settings.statistics.families.items() if family.study == study}
        pins = [row for table in self.provenance if table.name == "pins" for row in table.rows]
        return (
            {f"{study}.{key}": value for key, value in own if key not in own.choosing_cells | own.suited_to_data}
            | {f"{study}.{key} on {run.dataset}": getattr(own, key) for key in own.suited_to_data for run in own.runs}
            | {"seed": settings.seed, "dtype": settings.dtype}
            | {"statistics.families": families}
            | {f"datasets.{run.dataset}": settings.datasets[run.dataset].reading() for run in own.runs}
            | {f"models.{run.model}": settings.serving_of(run.model).served() for run in own.runs}
            | {
                f"the questions of {r.dataset} for {r.model}": r.model_dump(exclude=own.choosing_cells)
                for r in own.runs
            }
            | {f"the pin of {row['name']}": row["pin"] for row in pins}
        )


def write_part(folder: Path, part: Part) -> None:
    preset = part.settings.preset
    shutil.rmtree(own := folder / _PARTS / preset, ignore_errors=True)
    write_scores(own / _SCORES, part.scored)
    write_whole(own / _PROVENANCE, json.dumps(list(map(asdict, part.provenance)), indent=1) + "\n")
    settings: dict[str, object] = part.settings.model_dump(mode="json") | {"presets": {preset: {}}}
    write_yaml(own / PARAMS, settings, "The settings of this part, as it was made.")


def _folders(folder: Path) -> list[Path]:
    """A run that was not made in parts has its scores at the top."""
    return [path for path in [folder, *sorted(folder.glob(f"{_PARTS}/*"))] if (path / _SCORES).is_dir()]


def remove_parts(folder: Path) -> None:
    for own in _folders(folder):
        shutil.rmtree(own / _SCORES)
        for name in (PARAMS, _PROVENANCE):
            (own / name).unlink(missing_ok=True)


def read_parts(folder: Path) -> dict[str, Part]:
    """By preset."""
    parts = {}
    for own in _folders(folder):
        settings, tables = load_settings(own / PARAMS), json.loads((own / _PROVENANCE).read_bytes())
        parts[settings.preset] = Part(settings, read_scores(own / _SCORES), [Table(**table) for table in tables])
    return parts


def _require_fit(first: Part, second: Part) -> None:
    both = f"the parts {first.settings.preset} and {second.settings.preset}"
    held = {(cell.kind, cell.labels) for cell in first.scored}
    for cell in second.scored:
        if (cell.kind, cell.labels) in held:
            raise InputError(f"{both} both hold the cell {' '.join(map(str, cell.labels.stored().values()))}")
    for key, value in first.settings.statistics:
        if key != "families" and value != getattr(second.settings.statistics, key):
            raise InputError(f"{both} differ in statistics.{key}")
    for study, own in first.settings.studies.items():
        if own.runs and second.settings.studies[study].runs:
            theirs = second.design(study)
            for key, value in first.design(study).items():
                if theirs.get(key, value) != value:
                    raise InputError(f"{both} differ in {key}, so their scores cannot be compared")


def joined(parts: list[Part]) -> Part:
    """Each study takes its settings and its families of comparisons from a part that ran it."""
    for first, second in combinations(parts, 2):
        _require_fit(first, second)
    settings, tables = parts[0].settings, dict[str, Table]()
    for study in settings.studies:
        own = next((part.settings for part in parts if part.settings.studies[study].runs), settings)
        families = {name: family for name, family in settings.statistics.families.items() if family.study != study}
        families |= {name: family for name, family in own.statistics.families.items() if family.study == study}
        statistics = settings.statistics.model_copy(update={"families": families})
        settings = settings.model_copy(update={study: own.studies[study], "statistics": statistics})
    for part in parts:
        both = {key: getattr(settings, key) | getattr(part.settings, key) for key in ("datasets", "models")}
        settings = settings.model_copy(update=both)
        for table in part.provenance:
            rows = [{"part": part.settings.preset} | row for row in table.rows]
            tables[table.name] = replace(table, rows=tables[table.name].rows + rows if table.name in tables else rows)
    return Part(settings, [cell for part in parts for cell in part.scored], list(tables.values()))
