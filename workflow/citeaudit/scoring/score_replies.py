"""Scoring logged replies that cite passages by ID."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path

from citeaudit.datasets.own import own_collection
from citeaudit.datasets.rows import FileRow
from citeaudit.datasets.tags import CLOSE_TAG, OPEN_TAG
from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import percent
from citeaudit.scoring.replies.baselines import BASELINES, baseline_samples
from citeaudit.scoring.replies.logs import controls_of, layouts_in, score_logs
from citeaudit.scoring.results import FileScores, ScoredQuestion
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.stats.intervals import estimate
from citeaudit.text import listed


def _warnings(result: FileScores) -> Iterator[str]:
    def ever(metric: str) -> bool:
        return any(question.scores.get(metric) for question in result.questions)

    if not ever("cites_mention"):
        yield "No reply has an ID that we know how to read, so every one scores as citing nothing. See --pattern."
    elif not ever("id_recall_mention"):
        yield "No gold ID is ever cited. Check that the replies and the gold column spell IDs in the same way."
    if ever("cites_mention") and not ever("cites"):
        yield f"No reply writes an ID as {OPEN_TAG}ID{CLOSE_TAG}, so read the metrics that end in _mention."
    if "retrieval_recall" in result.metrics and not ever("retrieval_recall"):
        yield "No gold ID is ever among the passages. Check that both spell IDs in the same way."


def score_replies(path: Path, rows: list[FileRow], options: ScoringSetup) -> FileScores:
    collection = own_collection(path, rows, options.reading, options.corpus, need_texts=False)
    if not collection.own_ids or any(question.reply is None for question in collection.questions):
        raise InputError(
            f"{path}: to be scored, each row needs a `reply` and `gold_ids` (name yours with --column reply=NAME)"
        )
    if pattern := options.own_mark:
        tag = rf"{OPEN_TAG}\g<1>{CLOSE_TAG}"
        tagged = [replace(one, reply=pattern.sub(tag, one.reply or "")) for one in collection.questions]
        collection = replace(collection, questions=tagged)
    (scores, scales), layouts = score_logs(collection, options.form), layouts_in(collection)
    baselines = {
        name: {metric: asdict(estimate(sample)) for metric, sample in samples.items()}
        for name, samples in baseline_samples(layouts).items()
    }
    controls = [control.row() for control in controls_of(collection, scores, layouts)]
    extra = {"controls": controls, "baselines": baselines}
    found = [f"{percent(own['success']['value'])} ({BASELINES[name]})" for name, own in baselines.items()]
    notes = [
        "A metric with no suffix reads IDs by the tag; _json parses the reply strictly; _mention finds any ID in it.",
        f"With no model, citing one passage by rule has a success of {listed(found)}."
        if found
        else "With no gold among the log's `passages`, it cannot be told whether these replies beat chance.",
    ]
    questions = [
        ScoredQuestion(str(path), one.id, one.text, scores[one.id], state="answered" if one.reply else "empty")
        for one in collection.questions
    ]
    result = FileScores(questions, scales, notes=notes, extra=extra)
    result.warnings += _warnings(result)
    return result
