"""Naming a study's cells under a preset's settings and pins."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from citeaudit.datasets.fetch import fetch
from citeaudit.engines.identity import ServedModel
from citeaudit.engines.serving import Served
from citeaudit.files import project_file
from citeaudit.own_code import file_of, is_own
from citeaudit.rerun.cells.cell import CELLS, Cell, Kind, Labels, Pins
from citeaudit.rerun.settings import Settings
from citeaudit.scoring.judges import OVERLAP, model_of
from citeaudit.validation import Dtype, Strict

UNPINNED = "unpinned"
VERDICTS = Kind("verdicts", "judge", derived=True, doing="judging the answers")
_MODEL_LIBRARIES = ["torch", "transformers", "tokenizers"]


class JudgeJob(Strict):
    judge: str
    dtype: Dtype = "float32"
    served: Served = Served()


@dataclass(frozen=True)
class Grid:
    study: str
    settings: Settings
    pins: Pins
    store: Path = CELLS

    def cell(
        self,
        kind: Kind,
        labels: Labels,
        job: Strict,
        *,
        models: Iterable[str | None] = (),
        libraries: Iterable[str] = (),
        parents: Iterable[Cell] = (),
        sharing: str = "",
        backend: str | None = None,
        code: Iterable[str] = (),
        sources: Iterable[str] = (),
    ) -> Cell:
        """`sources` are the public files that it reads beside its data set."""
        serving, data = self.settings.serving_of, self.settings.datasets[labels.dataset]
        named = [model for model in map(model_of, filter(None, models)) if model != OVERLAP]
        urls = {model: serving(model).served(backend).url for model in named if kind.needs_weights}
        servers = tuple(ServedModel(model, url) for model, url in urls.items() if url)
        named = [model for model in named if not urls.get(model)]
        engines = [package for model in named if kind.needs_weights for package in serving(model).can.packages]
        needs = {
            "generation": [kind.name],
            "data": [] if kind.derived else list(filter(None, [data.source or data.path, data.corpus, *sources])),
            "models": named,
            "libraries": [*(_MODEL_LIBRARIES if named else []), *engines, *libraries],
        }
        if files := [str(file_of(name)) for name in code if is_own(name)]:
            needs["code"] = files
        pins = {part: {n: self.pins.get(part, {}).get(n, UNPINNED) for n in names} for part, names in needs.items()}
        for part in ("servers", "afresh"):
            if own := {name: pin for name, pin in self.pins.get(part, {}).items() if name in map(str, servers)}:
                pins[part] = own
        return Cell(self.study, kind, labels, job, pins, list(parents), sharing, servers, self.store)

    def server_of(self, judge: str) -> Served:
        return served if (served := self.settings.serving_of(judge).served()).can.remote else Served()

    def verdicts(self, judge: str, parent: Cell) -> Cell:
        job = JudgeJob(judge=judge, dtype=self.settings.dtype, served=self.server_of(judge))
        labels = replace(parent.labels, judge=judge)
        return self.cell(VERDICTS, labels, job, models=[judge], parents=[parent], sharing=judge)


def data_of(settings: Settings, cell: Cell) -> tuple[Path, Path | None]:
    """The file of questions, and the corpus beside it."""
    dataset = settings.datasets[cell.labels.dataset]
    source = dataset.source
    path = fetch(source, cell.pins["data"][source]) if source else project_file(dataset.path or "")
    return path, Path(dataset.corpus) if dataset.corpus else None
