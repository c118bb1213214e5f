"""Making study 1's cells."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast

from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import fetch
from citeaudit.engines import open_engine
from citeaudit.engines.backends.published_vocabularies import PUBLISHED, read_vocabulary
from citeaudit.engines.base import Engine, Runtime
from citeaudit.engines.canary import EngineFault, is_lost, prove
from citeaudit.errors import InputError
from citeaudit.own_code import is_own, load_own
from citeaudit.records import Record, VerdictsRecord
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.grid import VERDICTS, data_of
from citeaudit.rerun.cells.job import Job
from citeaudit.rerun.cells.reading import read_cell
from citeaudit.rerun.cells.shards import Batch, OpenCell
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.guided.design.experiment import Experiment, run_trials
from citeaudit.rerun.studies.guided.design.trials import id_characters, prepare
from citeaudit.rerun.studies.guided.grading import grading_pairs
from citeaudit.rerun.studies.guided.grid import CONFORMANCE, REPLIES
from citeaudit.rerun.studies.guided.settings import ConformanceJob, Guided, GuidedJob, ReplayJob, backend_of
from citeaudit.scoring.judges.loading import Remembering, load_judge
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import response_schema

_REPLIES_A_BATCH = 512
_TRIED_AGAIN = 3
_THINKING = " and cut off, as a thinking model's is; raise max_tokens"


def _experiments(settings: Settings, cells: list[Cell]) -> dict[str, Experiment]:
    """By name, for cells of one run, which all ask the same questions."""
    jobs = {cell.name: cast(GuidedJob, cell.settings) for cell in cells}
    first = jobs[cells[0].name]
    collection = read_collection(first.reading, *data_of(settings, cells[0]))
    trials = Experiment(first, collection).trials
    return {name: Experiment(job, collection, trials) for name, job in jobs.items()}


def _published_file(cell: Cell) -> Path | None:
    published = PUBLISHED.get(cell.labels.model)
    return fetch(published.source, cell.pins["data"][published.source]) if published else None


def check(settings: Settings, cells: list[Cell]) -> None:
    """Where the settings limit a model's context, no prompt may pass it."""
    if cells[0].of_kind == CONFORMANCE:
        for cell in cells:
            data_of(settings, cell)
            _published_file(cell)
        return
    for arm in filter(is_own, (cell.labels.backend for cell in cells)):
        load_own(arm)
    by_length = sorted(cells, key=lambda cell: (not cell.labels.timed, cell.labels.turns))
    for model, cell in {cell.labels.model: cell for cell in by_length}.items():
        experiment, serving = _experiments(settings, [cell])[cell.name], settings.serving_of(model)
        runtime = Runtime(revisions=cell.pins["models"], serving=settings.models)
        if serving.context_length and not serving.can.remote and (reasons := experiment.too_long(model, runtime)):
            raise InputError(
                f"{cell.labels.dataset} has prompts too long for {model}: {next(iter(reasons.values()))}. Raise its "
                f"context_length under `models`, or add to the run's `skip`: {list(reasons)}"
            )


def _refuse_shared_fault(engine: Engine, experiment: Experiment, records: list[GuidedRecord], arm: str) -> None:
    """When a whole batch is lost, the shortest questions tell a fault of the server from one of its prompts."""
    if records and all(is_lost(record.text, record.error) for record in records):
        requests = sorted(map(experiment.request, experiment.trials.tests), key=lambda one: len(str(one.messages)))
        if all(is_lost(reply.text, reply.error) for reply in engine.generate(requests[:_TRIED_AGAIN])):
            cause = records[0].error or "the reply is empty" + (records[0].finish == "length") * _THINKING
            raise EngineFault(f"every question that was tried fails under {arm}, so no cell is stored: {cause}")


def _generate(job: Job) -> None:
    experiments, model = _experiments(job.settings, job.cells), job.cells[0].labels.model
    backends = list(dict.fromkeys(backend_of(cell.labels.backend) for cell in job.cells))
    runtime = replace(job.runtime, progress=job.progress.advance)
    engine = open_engine(model, runtime, next(filter(None, backends), None))
    for backend in backends:
        prove(engine, backend)

    def opened(cell: Cell, experiment: Experiment) -> OpenCell:
        served = job.served(model) | engine.describe(backend_of(cell.labels.backend))
        return OpenCell(cell, experiment.trials.tests, experiment.details() | {"served": {model: served}})

    def make(batch: Batch) -> Sequence[Record]:
        records = run_trials(engine, [(experiments[owner.cell.name], question) for owner, question in batch])
        for cell in job.cells if runtime.serving_of(model).can.remote else ():
            own = [record for (owner, _), record in zip(batch, records, strict=True) if owner.cell is cell]
            _refuse_shared_fault(engine, experiments[cell.name], own, cell.labels.backend)
        return records

    size = runtime.batch
    if runtime.reuse and not runtime.serving_of(model).can.mix_backends:
        # Such a job has every turn count and seed, and a batch must end well within a cluster's wall time.
        size = max(1, min(size, _REPLIES_A_BATCH // len(job.cells)))
    # A timed cell has its batches to itself, so that no other arm's work is in its seconds.
    job.fill([opened(cell, experiments[cell.name]) for cell in job.cells], make, size, together=runtime.reuse)


def _explain(job: Job) -> None:
    from citeaudit.rerun.studies.guided.grammars.replay import Replay, Replayer

    [tokenizer] = job.cells[0].pins["models"]
    replayer = Replayer(tokenizer, job.runtime.revision(tokenizer), job.settings.of(Guided).conversation)
    opened, replays = [], {}
    for cell in job.cells:
        parents = {parent.labels.backend: read_cell(parent.path, GuidedRecord) for parent in cell.parents}
        header, records = next(iter(parents.values()))
        arms = {arm: own for arm, (_, own) in parents.items()}
        replays[cell.name] = Replay(replayer, header.details.get("enforced_schema", header.details["schema"]), arms)
        opened.append(OpenCell(cell, records))

    def explain(cell: Cell, question: str) -> Record:
        if isinstance(cell.settings, ReplayJob):
            return replays[cell.name].interventions(question, cell.settings.arms)
        return replays[cell.name].explain(question)

    job.fill(opened, lambda batch: [explain(owner.cell, record.id) for owner, record in batch])


def _pass_replies(job: Job) -> None:
    from citeaudit.engines.backends.vocabulary import load_vocabulary
    from citeaudit.rerun.studies.guided.grammars.conformance import ConformanceTest

    [cell] = job.cells
    asked = cast(ConformanceJob, cell.settings)
    collection = read_collection(asked.reading, *data_of(job.settings, cell))
    questions = prepare(collection, asked.conversation, asked.seed, asked.questions, [], "test").tests
    if path := _published_file(cell):
        vocabulary = read_vocabulary(path, PUBLISHED[asked.tokenizer])
    else:
        vocabulary = load_vocabulary(asked.tokenizer, job.runtime.revision(asked.tokenizer))
    test = ConformanceTest(asked, vocabulary, response_schema(asked.conversation.reply, id_characters(collection)))
    job.fill([OpenCell(cell, questions)], lambda batch: [test.record(question) for _, question in batch])


def _grade(job: Job) -> None:
    judge, form = load_judge(job.cells[0].labels.judge, job.runtime), job.settings.of(Guided).conversation.reply

    def graded(record: GuidedRecord) -> VerdictsRecord:
        asked = Remembering(judge)
        asked(grading_pairs(record, form))
        return VerdictsRecord(id=record.id, verdicts=asked.verdicts)

    def make(records: list[GuidedRecord]) -> list[VerdictsRecord]:
        judge([pair for record in records for pair in grading_pairs(record, form)])
        return list(map(graded, records))

    job.fill_from_parents(GuidedRecord, make)


def run(job: Job) -> None:
    {REPLIES: _generate, VERDICTS: _grade, CONFORMANCE: _pass_replies}.get(job.cells[0].of_kind, _explain)(job)
