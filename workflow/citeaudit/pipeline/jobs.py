"""Making one cell of each kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Protocol, TypeVar, cast

from citeaudit.attribution.judges import Pair, Remembering, load_judge
from citeaudit.config.common import Task
from citeaudit.config.guided import Conversation, GuidedJob
from citeaudit.config.search import CalibrationJob, JudgeJob, SearchJob
from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import fetch
from citeaudit.datasets.wice import LabelledClaim, read_wice
from citeaudit.engines import open_engine
from citeaudit.engines.base import Runtime
from citeaudit.errors import InputError
from citeaudit.files import project_file, seed_from
from citeaudit.guided.experiment import Experiment
from citeaudit.guided.grading import grading_pairs
from citeaudit.pipeline import provenance
from citeaudit.pipeline.pins import version_mismatches
from citeaudit.pipeline.plan import Plan, pin_command
from citeaudit.pipeline.progress import Progress
from citeaudit.records.cells import CellWriter, Header, R, read_cell
from citeaudit.records.plan import CACHE, Cell
from citeaudit.records.types import CalibrationRecord, CausesRecord, GuidedRecord, SearchRecord, VerdictsRecord
from citeaudit.search.answering import Answerer
from citeaudit.search.problems import problems_for
from citeaudit.search.verdicts import judge_record


class _HasId(Protocol):
    @property
    def id(self) -> str: ...


Item = TypeVar("Item", bound=_HasId)


@dataclass
class Job:
    plan: Plan
    cell: Cell
    threads: int

    def run(self) -> None:
        if mismatches := version_mismatches(self.cell):
            raise InputError(
                f"{'; '.join(mismatches)}. Install what is pinned, or run `{pin_command(self.plan)}`, "
                "which gives the cells that use it new names"
            )
        getattr(self, f"_{self.cell.kind}")(self.cell.settings)

    @cached_property
    def _runtime(self) -> Runtime:
        settings, libraries = self.plan.settings, self.cell.pins["libraries"]
        shared = [libraries.get(name, "") for name in ("torch", "transformers", "tokenizers")]
        return Runtime(
            revisions=self.cell.pins["models"],
            dtype=settings.dtype,
            device=settings.resources.device,
            threads=self.threads,
            batch=settings.resources.batch,
            cache=CACHE,
            versions=" ".join([*shared, *(self.plan.pins["generation"].get(k, "1") for k in ("search", "verdicts"))]),
        )

    def _data(self) -> tuple[Path, Path | None]:
        dataset = self.plan.settings.datasets[self.cell.labels["dataset"]]
        path = fetch(dataset.source) if dataset.source else project_file(dataset.path or "")
        return path, Path(dataset.corpus) if dataset.corpus else None

    def _write(
        self, kind: type[R], items: Sequence[Item], make: Callable[[list[Item]], list[R]], **details: Any
    ) -> None:
        cell, writer = self.cell, CellWriter(self.cell.path, kind)
        todo, size = [item for item in items if item.id not in writer.done], self._runtime.batch
        self._progress = Progress(cell.name, len(items), len(items) - len(todo))
        for start in range(0, len(todo), size):
            writer.add(make(todo[start : start + size]))
            self._progress.reach(len(writer.done))
        header = Header(
            kind=cell.kind,
            labels=cell.labels,
            settings=cell.settings.model_dump(mode="json"),
            pins=cell.pins,
            parents=[parent.name for parent in cell.parents],
            hardware=provenance.hardware(self._runtime),
            commit=provenance.commit(),
            details=details,
        )
        writer.finish(header, [item.id for item in items])

    def _guided(self, job: GuidedJob) -> None:
        experiment = Experiment(job, read_collection(job.reading, *self._data()))
        # Study 1's calls are never shared, and its timings must be its own.
        runtime = replace(self._runtime, cache=None, progress=lambda replies: self._progress.advance(replies))
        run = partial(experiment.run, open_engine(job.model, runtime))
        trials = experiment.trials
        self._write(GuidedRecord, trials.tests, run, schema=experiment.schema, left_out=trials.left_out)

    def _causes(self, conversation: Conversation) -> None:
        from citeaudit.guided.replay import Replay

        cells = {parent.labels["backend"]: read_cell(parent.path, GuidedRecord) for parent in self.cell.parents}
        (header, first), model = next(iter(cells.values())), self.cell.labels["model"]
        arms = {arm: records for arm, (_, records) in cells.items()}
        replay = Replay(model, self._runtime.revision(model), conversation, header.details["schema"], arms)
        self._write(CausesRecord, first, lambda records: [replay.explain(record.id) for record in records])

    def _search(self, job: SearchJob) -> None:
        items = read_alce(self._data()[0], job.reading.encoding)
        problems = problems_for(job, cast(Task, job.reading.layout), items, self._runtime)
        answerer = Answerer.with_models(job.procedure, self._runtime)
        self._write(
            SearchRecord,
            problems,
            lambda batch: answerer.answer(batch, lambda: self._progress.advance(len(batch) / answerer.rounds)),
        )

    def _verdicts(self, job: JudgeJob) -> None:
        judge, [parent] = load_judge(job.judge, self._runtime), self.cell.parents
        judged = parent.settings
        if isinstance(judged, SearchJob):
            answers = read_cell(parent.path, SearchRecord)[1]
            self._write(
                VerdictsRecord, answers, lambda batch: [judge_record(r, judged.reading.layout, judge) for r in batch]
            )
            return

        def grade(record: GuidedRecord) -> VerdictsRecord:
            asked = Remembering(judge)
            asked(grading_pairs(record, cast(GuidedJob, judged).conversation.reply))
            return VerdictsRecord(id=record.id, verdicts=asked.verdicts)

        self._write(VerdictsRecord, read_cell(parent.path, GuidedRecord)[1], lambda batch: list(map(grade, batch)))

    def _calibration(self, job: CalibrationJob) -> None:
        judge = load_judge(job.judge, self._runtime)
        claims = sorted(read_wice(self._data()[0]), key=lambda claim: seed_from(job.seed, claim.id, "order"))

        def measure(claim: LabelledClaim) -> CalibrationRecord:
            verdicts = judge([Pair(chunk, claim.text) for chunk in claim.chunks])
            return CalibrationRecord(id=claim.id, label=claim.supported, verdicts=verdicts)

        self._write(CalibrationRecord, claims[: job.claims], lambda batch: list(map(measure, batch)))
