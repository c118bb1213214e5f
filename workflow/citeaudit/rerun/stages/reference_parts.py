"""A run that is scored in parts, a preset each, so that it can be spread over days or computers."""

import json
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from citeaudit.errors import InputError
from citeaudit.exhibits.tables import Table
from citeaudit.files import PARAMS, write_whole, write_yaml
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.score_files import INDEX, read_scores, score_files, write_scores
from citeaudit.rerun.compare.scored import Scored, pooled
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.settings import EACH_OWN, Settings
from citeaudit.rerun.stages.origins import without_folders
from citeaudit.rerun.studies import STUDIES

_SCORES, _PROVENANCE, _PARTS = "scores", "provenance.json", "parts"


@dataclass(frozen=True)
class RunPart:
    settings: Settings
    scored: list[Scored]
    provenance: list[Table]

    def design(self, study: str) -> dict[str, Any]:
        """All that must be the same for its cells of that study to be compared with another part's."""
        settings, own = self.settings, self.settings.studies[study]
        free = own.choosing_cells | own.choosing_questions
        pins = [row for table in self.provenance if table.name == "pins" for row in table.rows]
        # Those of a user's own methods compare nothing that an earlier part could hold.
        families = {
            name: family.model_dump(exclude={"amended"})
            for name, family in settings.statistics.families_of(study).items()
            if family.pairs[0][1] != EACH_OWN
        }
        return (
            {f"{study}.{key}": value for key, value in own if key not in own.choosing_cells | own.suited_to_data}
            | {f"{study}.{key} on {run.dataset}": getattr(own, key) for key in own.suited_to_data for run in own.runs}
            | {"seed": settings.seed}
            | {f"dtype on {run.dataset}": settings.dtype for run in own.runs}
            | {"statistics.families": families}
            | {f"datasets.{run.dataset}": settings.datasets[run.dataset].reading() for run in own.runs}
            | {f"models.{run.model}": settings.serving_of(run.model).served() for run in own.runs}
            | {f"the questions of {run.dataset} for {run.model}": run.model_dump(exclude=free) for run in own.runs}
            | {f"the pin of {without_folders(row['name'])}": row["pin"] for row in pins}
        )


def _is_part(folder: Path) -> bool:
    return (folder / _SCORES / INDEX).is_file()


def _files_of(part: Path) -> set[Path]:
    return {*score_files(part / _SCORES), part / _PROVENANCE, part / PARAMS} if _is_part(part) else set()


def write_part(folder: Path, part: RunPart) -> None:
    """The new files are made apart, so that a full disk leaves an earlier part of this name whole."""
    own = folder / _PARTS / part.settings.preset
    own.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(".tmp", ".", folder) as scratch:
        write_scores(Path(scratch, _SCORES), part.scored)
        write_whole(Path(scratch, _PROVENANCE), json.dumps(list(map(asdict, part.provenance)), indent=1) + "\n")
        write_yaml(Path(scratch, PARAMS), part.settings.as_params(), "The settings of this part, as it was made.")
        moves = {own / path.relative_to(scratch): path for path in _files_of(Path(scratch))}
        old = _files_of(own)
        for path in sorted(moves.keys() - old):
            if path.exists() and path.read_bytes() != moves[path].read_bytes():
                raise InputError(f"{path}: citeaudit did not write it, and has a file of that name; move yours")
        (own / _SCORES).mkdir(parents=True, exist_ok=True)
        for target, path in moves.items():
            path.replace(target)
    for path in old - moves.keys():
        path.unlink(missing_ok=True)


def _folders(folder: Path) -> list[Path]:
    """A run that was not made in parts has its scores at the top."""
    return list(filter(_is_part, [folder, *sorted(folder.glob(f"{_PARTS}/*"))]))


def files_by_part(folder: Path) -> dict[str, list[Path]]:
    return {own.name: sorted(_files_of(own)) for own in _folders(folder)}


def remove_other_parts(folder: Path, presets: set[str]) -> None:
    for own in (own for own in _folders(folder) if own == folder or own.name not in presets):
        for path in _files_of(own):
            path.unlink(missing_ok=True)
        for emptied in (own / _SCORES, own):
            if not any(emptied.iterdir()):
                emptied.rmdir()


def read_parts(folder: Path) -> dict[str, RunPart]:
    """By preset."""
    parts = {}
    for own in _folders(folder):
        settings, tables = load_settings(own / PARAMS), json.loads((own / _PROVENANCE).read_bytes())
        parts[settings.preset] = RunPart(settings, read_scores(own / _SCORES), [Table(**table) for table in tables])
    return parts


def _require_fit(first: RunPart, second: RunPart) -> None:
    both = f"the parts {first.settings.preset} and {second.settings.preset}"
    held = {(cell.kind, cell.labels): cell for cell in first.scored}
    for cell in second.scored:
        if other := held.get((cell.kind, cell.labels)):
            divisible = cell.questions and second.settings.studies[cell.study].choosing_questions
            if not divisible or cell.questions & other.questions:
                raise InputError(f"{both} both hold the cell {cell.name}, on some of the same questions")
    for key, value in first.settings.statistics:
        if key != "families" and value != getattr(second.settings.statistics, key):
            raise InputError(f"{both} differ in statistics.{key}")
    for study, own in first.settings.studies.items():
        if own.runs and second.settings.studies[study].runs:
            theirs = second.design(study)
            for key, value in first.design(study).items():
                if theirs.get(key, value) != value:
                    raise InputError(f"{both} differ in {key}, so their scores cannot be compared")


def _whole_cells(parts: list[RunPart]) -> list[Scored]:
    pieces: dict[tuple[str, Labels], list[Scored]] = {}
    for cell in (cell for part in parts for cell in part.scored):
        pieces.setdefault((cell.kind, cell.labels), []).append(cell)
    cells = [pooled(own, STUDIES[own[0].study].tallies) if own[1:] else own[0] for own in pieces.values()]
    firsts: dict[tuple[str, str, str], Scored] = {}
    for cell in (cell for cell in cells if cell.labels.method and not cell.labels.timed):
        first = firsts.setdefault((cell.kind, cell.labels.dataset, cell.labels.model), cell)
        if cell.questions != first.questions:
            raise InputError(
                f"the parts hold {first.name} and {cell.name} on different questions ({len(first.questions)} "
                f"and {len(cell.questions)}), so their scores cannot be compared"
            )
    return cells


def joined(parts: list[RunPart]) -> RunPart:
    """Each study takes its settings and its families of comparisons from a part that ran it."""
    for first, second in combinations(parts, 2):
        _require_fit(first, second)
    settings, tables = parts[0].settings, dict[str, Table]()
    owners = {
        study: next((part.settings for part in parts if part.settings.studies[study].runs), settings)
        for study in settings.studies
    }
    families = {name: one for study, own in owners.items() for name, one in own.statistics.families_of(study).items()}
    settings = settings.model_copy(
        update={study: own.studies[study] for study, own in owners.items()}
        | {"statistics": settings.statistics.model_copy(update={"families": families})}
    )
    for part in parts:
        both = {key: getattr(settings, key) | getattr(part.settings, key) for key in ("datasets", "models")}
        settings = settings.model_copy(update=both)
        for table in part.provenance:
            rows = [{"part": part.settings.preset} | row for row in table.rows]
            tables[table.name] = replace(table, rows=tables[table.name].rows + rows if table.name in tables else rows)
    return RunPart(settings, _whole_cells(parts), list(tables.values()))
