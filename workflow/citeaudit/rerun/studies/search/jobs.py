"""Making study 2's cells."""

from collections.abc import Sequence
from typing import cast

from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.ratings import RatedQuestion, read_ratings
from citeaudit.datasets.settings import AlceTask
from citeaudit.datasets.wice import LabelledClaim, read_wice
from citeaudit.engines.base import Runtime
from citeaudit.engines.canary import EngineFault, is_lost, prove_choices
from citeaudit.files import seed_from
from citeaudit.own_code import is_own, load_own
from citeaudit.records import CalibrationRecord, Record
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.grid import VERDICTS, data_of
from citeaudit.rerun.cells.job import Job
from citeaudit.rerun.cells.shards import Batch, OpenCell
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.search.answering import Answerer, models_for
from citeaudit.rerun.studies.search.grid import ANSWERS, CALIBRATION, RATINGS
from citeaudit.rerun.studies.search.ratings import rate
from citeaudit.rerun.studies.search.records import SearchRecord
from citeaudit.rerun.studies.search.settings import CalibrationJob, RatingsJob, Search, SearchJob
from citeaudit.rerun.studies.search.verdicts import judge_records
from citeaudit.rerun.studies.search.writing.problems import Problem, problems_for
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair


def _problems(settings: Settings, cell: Cell, runtime: Runtime) -> list[Problem]:
    """All of the cell's split, however many of them it asks."""
    job = cast(SearchJob, cell.settings.model_copy(update={"questions": None}))
    items = read_alce(data_of(settings, cell)[0], job.reading.encoding)
    return problems_for(job, cast(AlceTask, job.reading.layout), items, runtime)


def _claims(settings: Settings, cell: Cell) -> list[LabelledClaim]:
    job, claims = cast(CalibrationJob, cell.settings), read_wice(data_of(settings, cell)[0])
    return sorted(claims, key=lambda claim: seed_from(job.seed, claim.id, "order"))[: job.claims]


def _rated(settings: Settings, cell: Cell) -> list[RatedQuestion]:
    return read_ratings(data_of(settings, cell)[0])


def check(settings: Settings, cells: list[Cell]) -> None:
    if cells[0].of_kind == ANSWERS:
        _problems(settings, cells[0], Runtime())
        for procedure in (cast(SearchJob, cell.settings).procedure for cell in cells):
            procedure.require_current()
            if is_own(procedure.kind):
                load_own(procedure.kind)
        for policy in settings.of(Search).policies:
            load_own(policy)
    else:
        (_rated if cells[0].of_kind == RATINGS else _claims)(settings, cells[0])


def _lost(record: SearchRecord) -> bool:
    return is_lost(record.answers[-1].output, record.error)


def _answer(job: Job) -> None:
    problems, (engine, judge) = _problems(job.settings, job.cells[0], job.runtime), models_for(job.runtime)
    procedures = {cell.name: cast(SearchJob, cell.settings).procedure for cell in job.cells}
    for policy in {procedure.model for procedure in procedures.values()}:
        if policy and not job.runtime.serving_of(policy).can.mix_backends:
            prove_choices(engine(policy))

    def opened(cell: Cell) -> OpenCell:
        procedure = procedures[cell.name]
        served = {name: job.served(name) for name in filter(None, procedure.models())}
        if procedure.model:
            served[procedure.model] |= engine(procedure.model).describe(None)
        asked = problems[: cast(SearchJob, cell.settings).questions]
        return OpenCell(cell, asked, {"available": len(problems), "served": served})

    def make(batch: Batch) -> Sequence[Record]:
        answerer = Answerer(procedures[batch[0][0].cell.name], engine, judge)
        records = answerer.answer(
            [item for _, item in batch], lambda: job.progress.advance(len(batch) / answerer.rounds)
        )
        policy = procedures[batch[0][0].cell.name].model
        if policy and job.runtime.serving_of(policy).can.remote and all(map(_lost, records)):
            others = [problem for problem in problems if problem.id not in {record.id for record in records}]
            if all(map(_lost, answerer.answer(others[:2]))):
                cause = records[0].error or "the answer is empty"
                raise EngineFault(f"every question that was tried fails with {policy}, so no cell is stored: {cause}")
        return records

    job.fill(list(map(opened, job.cells)), make, max(1, job.runtime.batch // job.settings.of(Search).tree.children))


def _judge(job: Job) -> None:
    judge = load_judge(job.cells[0].labels.judge, job.runtime)
    task = cast(SearchJob, job.cells[0].parents[0].settings).reading.layout
    job.fill_from_parents(SearchRecord, lambda records: judge_records(records, task, judge))


def _calibrate(job: Job) -> None:
    [cell] = job.cells
    judge = load_judge(cell.labels.judge, job.runtime)

    def judged(claim: LabelledClaim) -> CalibrationRecord:
        verdicts = judge([Pair(chunk, claim.text) for chunk in claim.chunks])
        return CalibrationRecord(id=claim.id, label=claim.supported, verdicts=verdicts)

    job.fill([OpenCell(cell, _claims(job.settings, cell))], lambda batch: [judged(claim) for _, claim in batch])


def _rate(job: Job) -> None:
    [cell], (engine, _) = job.cells, models_for(job.runtime)
    pair = cast(RatingsJob, cell.settings)
    job.fill(
        [OpenCell(cell, _rated(job.settings, cell))],
        lambda batch: rate([asked for _, asked in batch], engine(pair.tuned), engine(pair.reference)),
        size=4,
    )


def run(job: Job) -> None:
    {ANSWERS: _answer, VERDICTS: _judge, CALIBRATION: _calibrate, RATINGS: _rate}[job.cells[0].of_kind](job)
