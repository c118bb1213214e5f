"""A random sample of statements for people to label, and what their labels say of the judge's rate."""

import random
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from citeaudit.datasets.rows import as_text, read_rows
from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import interval, percent
from citeaudit.exhibits.tables import Table, as_csv
from citeaudit.files import digest, write_whole
from citeaudit.scoring.results import FileScores
from citeaudit.stats.agreement import agreement, kappa
from citeaudit.stats.prediction_powered import corrected_rate
from citeaudit.text import count

_LABELS = dict.fromkeys(("1", "1.0", "yes", "y", "true", "supported"), 1.0)
_LABELS |= dict.fromkeys(("0", "0.0", "no", "n", "false", "unsupported", "not supported"), 0.0)


def _cited(result: FileScores) -> dict[str, tuple[int, dict[str, Any]]]:
    """By an ID that follows its content, each statement that cites a passage, with its question's number."""
    found: dict[str, tuple[int, dict[str, Any]]] = {}
    for number, question in enumerate(result.questions):
        for place, one in enumerate(question.statements or []):
            if one["premise"]:
                key = f"s{digest(question.id, question.text, place, one['text'], one['premise'])[:12]}"
                found[f"{key}-{number}" if key in found else key] = (number, one)
    if not found:
        raise InputError("there is nothing to label: no statement cites a passage")
    return found


def write_sample(result: FileScores, path: Path, size: int, seed: int) -> str:
    """The judge's verdict is left out, so that it cannot lead whoever labels."""
    if path.exists() or path.suffix.lower() != ".csv":
        raise InputError(f"{path}: name a .csv file that is not there yet; one that is may hold labels")
    cited = _cited(result)
    rows = [
        {"statement_id": key, "question": result.questions[cited[key][0]].text}
        | {"statement": cited[key][1]["text"], "passages": cited[key][1]["premise"], "label": ""}
        for key in random.Random(seed).sample(sorted(cited), min(size, len(cited)))
    ]
    write_whole(path, as_csv(Table("labels", "", rows)))
    return (
        f"Wrote {count(len(rows), 'statement')} to {path}. Fill in each label as yes or no, then add --labels {path}."
    )


def _read_labels(path: Path, known: set[str], encoding: str) -> dict[str, float]:
    labels: dict[str, float] = {}
    for row in read_rows(path, {"statement_id", "label"}.issubset, "statement_id and label", encoding):
        key, label = (as_text(row.fields.get(name)).lower() for name in ("statement_id", "label"))
        if key not in known:
            raise InputError(f"{row.where}: no statement {key!r}; score the file and rules that the sample is from")
        if label and label not in _LABELS:
            raise InputError(f"{row.where}: a label is yes or no, not {label[:40]!r}")
        if label and labels.setdefault(key, _LABELS[label]) != _LABELS[label]:
            raise InputError(f"{row.where}: the statement {key!r} has two labels")
    if not labels:
        raise InputError(f"{path}: no label is filled in")
    return labels


def add_labels(result: FileScores, path: Path, encoding: str) -> None:
    """A statement that cites nothing is unsupported whoever is asked, so it counts without a label."""
    cited = _cited(result)
    given = _read_labels(path, set(cited), encoding)
    questions = np.array([number for number, _ in cited.values()])
    scores, verdicts = (np.array([float(one[key] or 0) for _, one in cited.values()]) for key in ("score", "supported"))
    labels = np.array([given.get(key, np.nan) for key in cited])
    sizes = np.array([len(question.statements or []) for question in result.questions])
    answers = sum(bool(one.statements) or "citation_recall" in one.scores for one in result.questions)
    even = np.full(len(cited), 1 / sizes.sum())
    people, alone = (corrected_rate(own, labels, questions, even) for own in (scores, 0 * scores))
    recall = corrected_rate(scores, labels, questions, 1 / (sizes[questions] * answers))
    read = np.array([one["supported"] is not None for _, one in cited.values()])
    both = read & ~np.isnan(labels)
    judge = verdicts.sum() / (sizes.sum() - (~read).sum())
    same, beyond_chance = np.mean(labels[both] == verdicts[both]), agreement(kappa, labels[both], verdicts[both])
    result.extra["labels"] = asdict(people) | {
        "judge_rate": float(judge),
        "agreement": float(same),
        "kappa": asdict(beyond_chance),
        "labels_alone": asdict(alone),
        "citation_recall": asdict(recall),
    }
    shown = [interval(one.value, one.low, one.high, 1, 100) for one in (people, alone, recall)]
    result.notes.append(
        f"From {count(len(given), 'label')}, people would call {shown[0]}% of these statements supported, where the "
        f"judge calls {percent(judge)}. The labels alone give {shown[1]}%. As citation recall, a mean over answers, it "
        f"is {shown[2]}%. The judge agrees with {percent(same)} of the labels (kappa {beyond_chance.value:.2f})."
    )
