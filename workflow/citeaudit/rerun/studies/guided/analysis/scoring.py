"""From study 1's cells to their scores."""

from typing import cast

import numpy as np

from citeaudit.records import VerdictsRecord
from citeaudit.rerun.cells.cell import Cell
from citeaudit.rerun.cells.reading import iter_records, read_cell
from citeaudit.rerun.compare.scored import Scored, size_notes
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.guided.analysis.conformance import score_conformance
from citeaudit.rerun.studies.guided.grading import judged_correct, states_reference
from citeaudit.rerun.studies.guided.grid import CONFORMANCE
from citeaudit.rerun.studies.guided.records import CausesRecord
from citeaudit.rerun.studies.guided.settings import Guided, GuidedJob
from citeaudit.scoring.judges import OVERLAP
from citeaudit.scoring.replies.baselines import layout_of
from citeaudit.scoring.replies.extractors import reply_object
from citeaudit.scoring.replies.form import EXTRACTORS
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.scores import Scorer, metrics_for
from citeaudit.stats.samples import Scores, collect


def _answers_at_bound(records: list[GuidedRecord], job: GuidedJob) -> int:
    form, bound = job.conversation.reply, job.conversation.bounds.answer_characters
    if not bound or job.arm == "none" or form.json_schema is not None:
        return 0
    replies = (reply_object(record.text, form, cut_strings=True) or {} for record in records)
    return sum(len(str(reply.get(form.answer_field, ""))) >= bound for reply in replies)


def score_replies(cell: Cell, verdicts: list[Cell], judge: str | None) -> Scored:
    header, records = read_cell(cell.path, GuidedRecord)
    job = cast(GuidedJob, cell.settings)
    form = job.conversation.reply
    scorer = Scorer(header.details["schema"], form)
    judged = {r.id: judged_correct(r) for stored in verdicts for r in iter_records(stored.path, VerdictsRecord)}
    if judge == OVERLAP and not cell.labels.timed:
        judged = {record.id: states_reference(record, form) for record in records}
    shared: dict[str, Scores] = {}
    for record in records:
        shared[record.id] = scorer.reply_scores(record) | ({"seconds": record.seconds} if cell.labels.timed else {})
        if record.answer and record.id in judged:
            shared[record.id]["judged_correct"] = judged[record.id]
    metrics, views = metrics_for(records), {}
    same_for_all = collect([shared], metrics)
    for extractor in EXTRACTORS:
        cited = {r.id: scorer.citation_scores(r, extractor, bool(shared[r.id]["valid"])) for r in records}
        samples = same_for_all | collect([cited], metrics)
        views[str(extractor)] = {metric: samples[metric] for metric in metrics if metric in samples}
    masks = np.unique([time for record in records for time in record.mask_microseconds], return_counts=True)
    notes = size_notes(header.details) | {
        "empty": sum(not record.text.strip() and record.finish != "error" for record in records),
        "at_bound": _answers_at_bound(records, job),
        "left_out": header.details["left_out"],
        "layouts": {r.id: layout_of(r, header.details.get("bm25_best", {}).get(r.id)) for r in records},
        "digests": {record.id: record.digest for record in records},
        "served": header.details.get("served", {}),
        "compile_seconds": [record.compile_seconds for record in records if record.compile_seconds is not None],
        "mask_microseconds": [part.tolist() for part in masks],
    }
    quotes = {
        "invalid": next((record.text[-60:] for record in records if shared[record.id]["invalid"]), None),
        "error": next((record.error for record in records if record.finish == "error"), None),
    }
    return Scored(cell.study, cell.kind, cell.labels, views, notes, quotes)


def score_causes(cell: Cell) -> Scored:
    records = read_cell(cell.path, CausesRecord)[1]
    found = [(record.id, divergence) for record in records for divergence in record.divergences]
    notes = {
        "questions": [record.id for record in records],
        "arms": getattr(cell.settings, "arms", []),
        "divergences": [{"question": name} | one.model_dump(exclude={"shared_text"}) for name, one in found],
    }
    return Scored(cell.study, cell.kind, cell.labels, {}, notes, {"shared_text": [one.shared_text for _, one in found]})


def score(cell: Cell, verdicts: list[Cell], settings: Settings) -> Scored:
    if cell.of_kind == CONFORMANCE:
        return score_conformance(cell)
    return score_causes(cell) if cell.parents else score_replies(cell, verdicts, settings.of(Guided).judge)
