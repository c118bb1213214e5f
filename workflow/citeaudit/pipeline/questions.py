"""The questions of a planned cell, read from its data. The preflight and the jobs read them alike."""

from pathlib import Path
from typing import cast

from citeaudit.config.common import Task
from citeaudit.config.guided import GuidedJob
from citeaudit.config.search import CalibrationJob, SearchJob
from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.wice import LabelledClaim, read_wice
from citeaudit.engines.base import Runtime
from citeaudit.files import project_file, seed_from
from citeaudit.guided.experiment import Experiment
from citeaudit.pipeline.plan import Plan
from citeaudit.records.plan import Cell
from citeaudit.search.problems import Problem, problems_for


def data_of(plan: Plan, cell: Cell) -> tuple[Path, Path | None]:
    """The file of questions, and the corpus beside it."""
    dataset = plan.settings.datasets[cell.labels["dataset"]]
    source = dataset.source
    path = fetch(source, cell.pins["data"][source]) if source else project_file(dataset.path or "")
    return path, Path(dataset.corpus) if dataset.corpus else None


def experiments_for(plan: Plan, cells: list[Cell]) -> dict[str, Experiment]:
    """By name, for cells of one run, which all ask the same questions."""
    jobs = {cell.name: cast(GuidedJob, cell.settings) for cell in cells}
    first = jobs[cells[0].name]
    collection = read_collection(first.reading, *data_of(plan, cells[0]))
    trials = Experiment(first, collection).trials
    return {name: Experiment(job, collection, trials) for name, job in jobs.items()}


def problems_of(plan: Plan, cell: Cell, runtime: Runtime) -> list[Problem]:
    """All of the cell's split, however many of them it asks."""
    job = cast(SearchJob, cell.settings.model_copy(update={"questions": None}))
    items = read_alce(data_of(plan, cell)[0], job.reading.encoding)
    return problems_for(job, cast(Task, job.reading.layout), items, runtime)


def claims_for(plan: Plan, cell: Cell) -> list[LabelledClaim]:
    job = cast(CalibrationJob, cell.settings)
    claims = sorted(read_wice(data_of(plan, cell)[0]), key=lambda claim: seed_from(job.seed, claim.id, "order"))
    return claims[: job.claims]
