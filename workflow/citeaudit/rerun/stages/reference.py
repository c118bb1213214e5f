"""`make reference`: the committed run's tables and figures, from its scores, and taking new scores from a preset."""

import argparse
from pathlib import Path
from typing import cast

from citeaudit.errors import InputError, reported
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Table
from citeaudit.files import PARAMS
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner, runner
from citeaudit.rerun.plan.plan import Plan, load_plan
from citeaudit.rerun.report.files import require_no_other_metrics
from citeaudit.rerun.stages.analysis import Stages
from citeaudit.rerun.stages.reference_parts import RunPart, joined, read_parts, remove_other_parts, write_part
from citeaudit.rerun.stages.sources import FinishedCells

REFERENCE = Path("results/reference")
_WORKERS = 2


def take_scores(plan: Plan, folder: Path, add: bool = False, workers: int = _WORKERS) -> None:
    """They replace every stored part or, with `add`, only that of the same preset."""
    if plan.missing:
        raise InputError(f"{plan.settings.preset} has not run to its end: {len(plan.missing)} cells are missing")
    source = FinishedCells(plan)
    with runner(workers) as run:
        tables = [one for one in source.provenance().exhibits if isinstance(one, Table)]
        part = RunPart(plan.settings, source.scores(run), tables)
    if add:
        # A part that does not fit is refused before anything is written.
        joined(list((read_parts(folder) | {plan.settings.preset: part}).values()))
    write_part(folder, part)
    if not add:
        remove_other_parts(folder, plan.settings.preset)


class StoredScores:
    def __init__(self, folder: Path) -> None:
        if not (parts := read_parts(folder)):
            raise InputError(f"{folder} holds no scores; take those of a finished run with ADD=PRESET")
        self._whole, self.cells, self.work = joined(list(parts.values())), list[Cell](), cast(Path | None, None)
        self.name, self.folder, self.command = "reference", folder, "make reference"
        self.settings = self._whole.settings.model_copy(update={"audit_papers": True})

    def scores(self, run: Runner) -> list[Scored]:
        return self._whole.scored

    def provenance(self) -> Section:
        return Section("Provenance", [], [*self._whole.provenance])

    def projection(self, scored: list[Scored], studies: dict[str, Findings]) -> list[Section]:
        return []


def rebuild(folder: Path, workers: int = _WORKERS) -> None:
    source = StoredScores(folder)
    require_no_other_metrics(folder)
    with runner(workers) as run:
        stages = Stages(source, run)
        stages.tables()
        stages.figures()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("presets", nargs="*", help="whose scores replace all that are stored")
    parser.add_argument("--add", nargs="*", default=[], help="presets whose scores join them")
    parser.add_argument("--into", type=Path, default=REFERENCE)
    options = parser.parse_args()
    with reported():
        for position, preset in enumerate([*options.presets, *options.add]):
            take_scores(load_plan(Path(PARAMS), preset), options.into, add=position > 0 or not options.presets)
        rebuild(options.into)
    print(f"Wrote the tables and figures of {options.into}")
