"""`make reference`: the committed run's tables and figures, from its scores, and taking new scores from a preset."""

import argparse
from pathlib import Path

from citeaudit.analysis.workers import runner
from citeaudit.audit.run import audit
from citeaudit.errors import InputError, reported
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Table
from citeaudit.files import PARAMS, ledger_paths
from citeaudit.pipeline.origins import provenance_of
from citeaudit.pipeline.reference_parts import Part, joined, read_parts, remove_other_parts, write_part
from citeaudit.pipeline.stages import analyse, score_cells
from citeaudit.planning.plan import Plan, load_plan
from citeaudit.report.composition import compose
from citeaudit.report.files import require_no_other_metrics, write_figures, write_metrics, write_tables

REFERENCE = Path("results/reference")
_WORKERS = 2


def take_scores(plan: Plan, folder: Path, add: bool = False, workers: int = _WORKERS) -> None:
    """They replace every stored part or, with `add`, only that of the same preset."""
    if plan.missing:
        raise InputError(f"{plan.settings.preset} has not run to its end: {len(plan.missing)} cells are missing")
    with runner(workers) as run:
        scored = score_cells(plan.cells, plan.settings, run)
    part = Part(
        plan.settings, scored, [one for one in provenance_of(plan, plan.cells).exhibits if isinstance(one, Table)]
    )
    if add:
        # A part that does not fit is refused before anything is written.
        joined(list((read_parts(folder) | {plan.settings.preset: part}).values()))
    write_part(folder, part)
    if not add:
        remove_other_parts(folder, plan.settings.preset)


def rebuild(folder: Path, workers: int = _WORKERS) -> None:
    if not (parts := read_parts(folder)):
        raise InputError(f"{folder} holds no scores; take those of a finished run with ADD=PRESET")
    require_no_other_metrics(folder)
    whole = joined(list(parts.values()))
    with runner(workers) as run:
        studies = analyse(whole.scored, whole.settings, run)
        provenance = Section("Provenance", [], [*whole.provenance])
        page = compose("reference", "make reference", whole.settings, studies, audit(ledger_paths()), [provenance])
        write_tables(folder, page)
        write_metrics(folder, studies)
        write_figures(folder, page, run)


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
