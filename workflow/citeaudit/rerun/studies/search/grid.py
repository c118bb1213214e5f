"""The cells that study 2's settings ask for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import cast

from citeaudit.engines.serving import Served
from citeaudit.rerun.cells.cell import Cell, Kind, Labels
from citeaudit.rerun.cells.grid import Grid
from citeaudit.rerun.settings import fewest
from citeaudit.rerun.studies.base import Work
from citeaudit.rerun.studies.search.methods import arguments_of
from citeaudit.rerun.studies.search.settings import (
    CalibrationJob,
    Procedure,
    RatingsJob,
    Search,
    SearchJob,
    SearchRun,
    Sweeps,
)
from citeaudit.scoring.judges import model_of
from citeaudit.validation import Dtype

ANSWERS = Kind("search", "generate_search", doing="generating the answers of study 2")
CALIBRATION = Kind("calibration", "calibrate_judges", sharded=False, doing="measuring the judges")
RATINGS = Kind("ratings", "reward_rated_answers", doing="rewarding the rated answers")


def procedure_for(method: str, search: Search, model: str, seed: int, dtype: Dtype) -> Procedure:
    common = {"seed": seed, "retrieval": search.retrieval, "model": model, "dtype": dtype, "writing": search.writing}
    return Procedure.model_validate(common | arguments_of(method, search))


def swept(full: Procedure, sweeps: Sweeps) -> dict[str, Procedure]:
    """One procedure for each swept value that differs from the full search's, as `think-cite:children=3`."""
    variants = {}
    for setting, values in sweeps:
        part = "generation_reward" if setting == "form" else "tree"
        for value in values:
            changed = full.model_copy(update={part: getattr(full, part).model_copy(update={setting: value})})
            if changed != full:
                variants[f"think-cite:{setting}={value}"] = changed
    return variants


def _served(grid: Grid, models: Iterable[str | None]) -> dict[str, Served]:
    served = {name: grid.settings.serving_of(name).served() for name in filter(None, models)}
    return {name: how for name, how in served.items() if how != Served()}


def _answers(grid: Grid, run: SearchRun) -> Iterator[Cell]:
    settings, search = grid.settings, grid.settings.of(Search)
    arguments = (search, run.model, settings.seed, settings.dtype)
    procedures = {name: procedure_for(name, *arguments) for name in run.methods or search.methods}
    procedures |= swept(procedure_for("think-cite", *arguments), run.sweeps or search.sweeps)
    for method, procedure in procedures.items():
        job = SearchJob(
            reading=settings.datasets[run.dataset].reading(),
            questions=run.questions,
            offset=run.offset,
            split=run.split,
            development=search.development,
            served=_served(grid, procedure.models()),
            procedure=procedure,
        )
        libraries = ["bm25s" if procedure.retrieval.retriever == "bm25" else "sentence-transformers"]
        libraries += ["pysbd"] if procedure.kind in ("copy-passage", "wrong-passage", "attribute-first") else []
        labels = Labels(run.dataset, run.model, method=method)
        yield (cell := grid.cell(ANSWERS, labels, job, models=procedure.models(), libraries=libraries, code=[method]))
        yield from (grid.verdicts(judge, cell) for judge in (search.judge, search.independent_judge) if judge)
        if search.timing.questions and method in (search.timing.methods or procedures):
            timed = job.model_copy(update={"questions": fewest(run.questions, search.timing.questions), "timed": True})
            yield replace(cell, labels=replace(labels, timed="timed"), settings=timed)


def cells(grid: Grid) -> Iterator[Cell]:
    settings, search = grid.settings, grid.settings.of(Search)
    for run in search.runs:
        yield from _answers(grid, run)
    if asked := search.calibration:
        reading = settings.datasets[asked.dataset].reading()
        for judge in asked.judges:
            job = CalibrationJob(
                judge=judge,
                dtype=settings.dtype,
                served=grid.server_of(judge),
                reading=reading,
                claims=asked.claims,
                seed=settings.seed,
            )
            yield grid.cell(CALIBRATION, Labels(asked.dataset, judge=judge), job, models=[judge], sharing=judge)
    if search.ratings:
        pair = search.generation_reward.model_dump(include={"tuned", "reference"})
        reading, served = settings.datasets[search.ratings].reading(), _served(grid, pair.values())
        rated = RatingsJob(reading=reading, dtype=settings.dtype, served=served, **pair)
        yield grid.cell(RATINGS, Labels(search.ratings), rated, models=pair.values(), libraries=["pysbd"])


def work(cells: list[Cell]) -> Work:
    """A passage is taken to have 150 tokens. The variants of the search share half their steps."""
    tokens, trees = defaultdict[str, float](float), 0
    for cell in cells:
        if cell.labels.judge:
            tokens[model_of(cell.labels.judge)] += 300
            continue
        if cell.of_kind == RATINGS:
            return Work(dict.fromkeys(cell.pins["models"], 800))
        procedure = cast(SearchJob, cell.settings).procedure
        steps, read = 3.0 * procedure.samples, 150.0 * (procedure.passages or 0)
        if tree := procedure.tree:
            steps = tree.iterations * tree.children * (0.5 if trees and not cell.labels.timed else 1)
            read, trees = 150 * tree.passages * steps / 2, trees + 1
        pair = procedure.generation_reward
        rewarding = [(pair.tuned, 40), (pair.reference, 40)] if pair else []
        for model, each in [(procedure.model, 120), (procedure.judge, 250), *rewarding]:
            if model:
                tokens[model_of(model)] += each * steps
        if procedure.model:
            tokens[procedure.model] += read
    return Work(tokens)
