"""Study 1's replies, a question at a time, for the reader who wants to see behind a number."""

import re
from collections.abc import Iterator
from typing import Any, cast

from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.fetch import DOWNLOADS
from citeaudit.datasets.tags import TAG
from citeaudit.errors import InputError
from citeaudit.files import project_file
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.grid import data_of
from citeaudit.rerun.cells.reading import iter_records, read_header
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.guided.analysis.divergences import refusing
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.records import CausesRecord
from citeaudit.rerun.studies.guided.settings import Guided, GuidedJob
from citeaudit.scoring.replies.extractors import extract
from citeaudit.scoring.replies.form import Extractor
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.scores import Scorer, kind_of

_FORMS = ("valid", "invalid", "truncated", "error")
OUTCOMES = ("success", "cites", "valid_success", "hallucination", *_FORMS, "fabricated", "fabricated_listed")


def id_marks(text: str, kinds: dict[str, str]) -> list[tuple[int, int, str]]:
    """Where each cited ID stands. One that has no place of its own, as when it is escaped, is only listed."""
    names = sorted(kinds, key=len, reverse=True)
    pattern = "|".join([TAG.pattern, *(rf"(?<!\w){re.escape(name)}(?!\w)" for name in names)])
    found = ((match, kinds.get((match[1] or match[0]).strip())) for match in re.finditer(pattern, text))
    return [(*match.span(), kind) for match, kind in found if kind]


class _Arm:
    def __init__(self, cell: Cell, extractor: Extractor) -> None:
        self._form, self._extractor = cast(GuidedJob, cell.settings).conversation.reply, extractor
        self._scorer = Scorer(read_header(cell.path).details["schema"], self._form)
        self._where = {"arm": cell.labels.backend, "turns": cell.labels.turns}

    def reply(self, record: GuidedRecord) -> dict[str, Any]:
        cited = extract(self._extractor, record.text, self._form, record.context_ids + record.example_ids) or []
        kinds: dict[str, str] = {name: kind_of(name, record) for name in cited}
        scores = self._scorer.score(record, self._extractor)
        return self._where | {
            "text": record.text,
            "error": record.error,
            "f1": scores.get("answer_f1"),
            "cited": list(kinds.items()),
            "marks": id_marks(record.text, kinds),
            "outcomes": [name for name in OUTCOMES if scores[name]],
        }


def _contexts(cell: Cell, settings: Settings) -> dict[str, list[tuple[str, str]]]:
    """A record holds no passage, so they are cut again from the data, if that is on disk."""
    dataset, job = settings.datasets[cell.labels.dataset], cast(GuidedJob, cell.settings)
    if not (DOWNLOADS / dataset.source if dataset.source else project_file(dataset.path or "")).exists():
        return {}
    try:
        tests = Experiment(job, read_collection(job.reading, *data_of(settings, cell))).trials.tests
    except InputError:
        return {}
    contexts = {question.id: [(passage.id, passage.shown) for passage in question.context] for question in tests}
    asked = {record.id: record.context_ids for record in iter_records(cell.path, GuidedRecord)}
    return {name: own for name, own in contexts.items() if [key for key, _ in own] == asked.get(name)}


def cases(group: Group, cells: list[Cell], scored: list[Scored], settings: Settings) -> Iterator[dict[str, Any]]:
    """The greedy replies and their causes, which all hold the same questions in one order."""
    cells, extractor = [c for c in cells if c.labels.seed is None], settings.of(Guided).extractor
    replies, causes = ([cell for cell in cells if cell.kind == kind] for kind in ("guided", "causes"))
    arms, explained = [_Arm(cell, extractor) for cell in replies], [iter_records(c.path, CausesRecord) for c in causes]
    contexts = _contexts(replies[0], settings)
    for records in zip(*(iter_records(cell.path, GuidedRecord) for cell in replies), strict=True):
        partings = [
            {"turns": cell.labels.turns, "after": len(found.shared_text.rstrip("\ufffd"))}
            | found.model_dump(include={"a", "b", "position", "token_a", "token_b", "cause"})
            | {"refused": refusing(found.model_dump())}
            for cell, stream in zip(causes, explained, strict=True)
            for found in next(stream).divergences
        ]
        yield records[0].model_dump(include={"id", "question", "answer", "gold_ids"}) | {
            "replies": [arm.reply(record) for arm, record in zip(arms, records, strict=True)],
            "partings": partings,
            "passages": contexts.get(records[0].id),
        }
