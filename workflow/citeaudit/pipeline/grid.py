"""Which cells a preset's settings ask for."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from pydantic import BaseModel

from citeaudit.config.common import OVERLAP, Dataset
from citeaudit.config.guided import ARMS, GuidedJob, GuidedRun, backend_of
from citeaudit.config.search import CalibrationJob, JudgeJob, Procedure, SearchJob, SearchRun
from citeaudit.config.settings import Settings
from citeaudit.records.plan import Cell, Pins
from citeaudit.search.methods import procedure_for, swept

UNPINNED = "unpinned"
_MODEL_LIBRARIES = ["torch", "transformers", "tokenizers"]
_BACKEND_LIBRARIES: dict[str | None, list[str]] = {
    None: [],
    "outlines": ["outlines", "outlines-core"],
    "xgrammar": ["xgrammar"],
    "lmfe": ["lm-format-enforcer"],
    "llguidance": ["llguidance"],
}


def files_of(dataset: Dataset) -> list[str]:
    return list(filter(None, [dataset.source or dataset.path, dataset.corpus]))


class Grid:
    def __init__(self, settings: Settings, pins: Pins) -> None:
        self._settings = settings
        self._pins = pins

    def cells(self) -> list[Cell]:
        guided, search = self._settings.guided, self._settings.search
        return [
            *(cell for run in guided.runs for cell in self._guided(run)),
            *(cell for run in search.runs for cell in self._search(run)),
            *self._calibration(),
        ]

    def _cell(
        self,
        kind: str,
        labels: dict[str, Any],
        settings: BaseModel,
        *,
        data: Dataset | None = None,
        models: Iterable[str | None] = (),
        libraries: Iterable[str] = (),
        parents: Iterable[Cell] = (),
    ) -> Cell:
        named = [model for model in models if model and model != OVERLAP]
        needs = {
            "generation": [kind],
            "data": files_of(data) if data else [],
            "models": named,
            "libraries": [*(_MODEL_LIBRARIES if named else []), *libraries],
        }
        pins = {part: {n: self._pins.get(part, {}).get(n, UNPINNED) for n in names} for part, names in needs.items()}
        return Cell(kind, labels, settings, pins, list(parents))

    def _verdicts(self, judge: str, parent: Cell) -> Cell:
        job = JudgeJob(judge=judge, dtype=self._settings.dtype)
        return self._cell("verdicts", parent.labels | {"judge": judge}, job, models=[judge], parents=[parent])

    def _guided(self, run: GuidedRun) -> Iterator[Cell]:
        settings, guided, data = self._settings, self._settings.guided, self._settings.datasets[run.dataset]
        where = {"dataset": run.dataset, "model": run.model}
        for seed, turns in product([None, *guided.seeds], guided.turns):
            arms = {}
            for arm in guided.arms:
                job = GuidedJob(
                    reading=data.reading(),
                    questions=run.questions,
                    skip=run.skip,
                    seed=settings.seed,
                    model=run.model,
                    dtype=settings.dtype,
                    arm=arm,
                    turns=turns,
                    temperature=0.0 if seed is None else guided.temperature,
                    sample_seed=seed,
                    conversation=guided.conversation,
                )
                labels = where | {"backend": arm, "turns": turns} | ({} if seed is None else {"seed": seed})
                libraries = ["bm25s", *_BACKEND_LIBRARIES[backend_of(arm)]]
                arms[arm] = self._cell("guided", labels, job, data=data, models=[run.model], libraries=libraries)
                yield arms[arm]
                if guided.judge:
                    yield self._verdicts(guided.judge, arms[arm])
            if seed is None and len(arms) > 1:
                parents = [arms[arm] for arm in ARMS if arm in arms]
                libraries = [name for arm in arms for name in _BACKEND_LIBRARIES[backend_of(arm)]]
                labels = where | {"turns": turns}
                yield self._cell(
                    "causes", labels, guided.conversation, models=[run.model], libraries=libraries, parents=parents
                )

    def _search(self, run: SearchRun) -> Iterator[Cell]:
        settings, search, data = self._settings, self._settings.search, self._settings.datasets[run.dataset]
        arguments = (search, run.model, settings.seed, settings.dtype)
        procedures: dict[str, Procedure] = {
            name: procedure_for(name, *arguments) for name in run.methods or search.methods
        }
        procedures |= swept(procedure_for("think-cite", *arguments), run.sweeps or search.sweeps)
        for method, procedure in procedures.items():
            job = SearchJob(
                reading=data.reading(),
                questions=run.questions,
                split=run.split,
                development=search.development,
                procedure=procedure,
            )
            libraries = ["bm25s" if procedure.retrieval.retriever == "bm25" else "sentence-transformers"]
            libraries += ["pysbd"] if procedure.kind == "copy-passage" else []
            labels = {"dataset": run.dataset, "model": run.model, "method": method}
            cell = self._cell("search", labels, job, data=data, models=procedure.models(), libraries=libraries)
            yield cell
            yield from (self._verdicts(judge, cell) for judge in (search.judge, search.independent_judge) if judge)

    def _calibration(self) -> Iterator[Cell]:
        settings = self._settings
        if calibration := settings.search.calibration:
            data = settings.datasets[calibration.dataset]
            for judge in calibration.judges:
                job = CalibrationJob(
                    judge=judge,
                    dtype=settings.dtype,
                    reading=data.reading(),
                    claims=calibration.claims,
                    seed=settings.seed,
                )
                labels = {"dataset": calibration.dataset, "judge": judge}
                yield self._cell("calibration", labels, job, data=data, models=[judge])
