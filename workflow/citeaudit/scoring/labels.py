"""A random sample of statements for people to label, and what their labels say of the judge's rate."""

import random
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from citeaudit.datasets.rows import as_text, read_rows
from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import percent
from citeaudit.exhibits.tables import Table, as_csv
from citeaudit.files import digest, write_whole
from citeaudit.scoring.results import FileScores, ScoredStatement, bounded_interval
from citeaudit.stats.agreement import agreement, kappa
from citeaudit.stats.prediction_powered import corrected_rate
from citeaudit.stats.samples import Values
from citeaudit.text import count

_LABELS = dict.fromkeys(("1", "1.0", "yes", "y", "true", "supported"), 1.0)
_LABELS |= dict.fromkeys(("0", "0.0", "no", "n", "false", "unsupported", "not supported"), 0.0)
Cited = dict[str, tuple[int, ScoredStatement]]


def _cited(result: FileScores) -> Cited:
    """By an ID that follows its content, each statement that cites a passage, with its question's number."""
    found: Cited = {}
    for number, question in enumerate(result.questions):
        for place, one in enumerate(question.statements or []):
            if one.premise:
                key = f"s{digest(question.id, question.text, place, one.text, one.premise)[:12]}"
                found[f"{key}-{number}" if key in found else key] = (number, one)
    if not found:
        raise InputError("there is nothing to label: no statement cites a passage")
    return found


def _drawn_from(result: FileScores, cited: Cited) -> str:
    """Names all the statements that a sample could have held. Its labels say nothing of others."""
    texts = sorted((result.questions[number].text or "", one.text) for number, one in cited.values())
    return f"set{digest(texts)[:8]}"


def write_sample(result: FileScores, path: Path, size: int, seed: int) -> str:
    """The judge's verdict is left out, so that it cannot lead whoever labels."""
    if path.exists() or path.suffix.lower() != ".csv":
        raise InputError(f"{path}: name a .csv file that is not there yet; one that is may hold labels")
    cited = _cited(result)
    drawn_from = _drawn_from(result, cited)
    rows = [
        {"statement_id": key, "question": result.questions[cited[key][0]].text}
        | {"statement": cited[key][1].text, "passages": cited[key][1].premise, "label": "", "drawn_from": drawn_from}
        for key in random.Random(seed).sample(sorted(cited), min(size, len(cited)))
    ]
    write_whole(path, as_csv(Table("labels", "", rows)))
    return (
        f"Wrote {count(len(rows), 'statement')} to {path}. Fill in each label as yes or no, then add --labels {path}."
    )


def _letters(*texts: Any) -> str:
    """What a spreadsheet leaves as it was, in any encoding. Of another script that is too little to go by."""
    letters = [letter for letter in "".join(map(as_text, texts)) if letter.isalnum()]
    plain = [letter for letter in letters if letter.isascii()]
    return "".join(plain if 4 * len(plain) >= 3 * len(letters) else letters)


def _read_labels(path: Path, result: FileScores, cited: Cited, encoding: str) -> dict[str, float]:
    """By statement, with NaN for a label that is left empty. A row whose ID is gone is found by its text."""
    labels: dict[str, float] = {}
    by_text = {_letters(result.questions[number].text, one.text): key for key, (number, one) in cited.items()}
    # The columns that are read are plain ASCII, whatever the others were saved in.
    rows = read_rows(path, {"statement_id", "label"}.issubset, "statement_id and label", f"{encoding}:replace")
    if {as_text(row.fields.get("drawn_from")).lower() for row in rows} - {"", _drawn_from(result, cited)}:
        raise InputError(f"{path}: it was drawn from other statements; score that file, with its --rules, or draw anew")
    for row in rows:
        key, label = (as_text(row.fields.get(name)).lower() for name in ("statement_id", "label"))
        if label and label not in _LABELS:
            raise InputError(f"{row.where}: a label is yes or no, not {label[:40]!r}")
        if key not in cited:
            if not (found := by_text.get(_letters(row.fields.get("question"), row.fields.get("statement")))):
                raise InputError(
                    f"{row.where}: no statement {key!r}; score the file that the sample is from, with its --rules"
                )
            # A label of other passages says nothing of these.
            key, label = (
                found,
                label if _letters(row.fields.get("passages")) == _letters(cited[found][1].premise) else "",
            )
        known = labels.get(key, np.nan)
        if label and known == 1 - _LABELS[label]:
            raise InputError(f"{row.where}: the statement {key!r} has two labels")
        labels[key] = _LABELS[label] if label else known
    if np.isnan(list(labels.values())).all():
        raise InputError(f"{path}: no label is filled in")
    return labels


def _bounded(scores: Values, labels: Values, drawn: Values, questions: Values, weights: Values) -> dict[str, Any]:
    """Empty labels count as no for the value and the lower end, and as yes for `at_most` and the upper end."""
    least, most = (
        corrected_rate(scores, np.where(drawn * np.isnan(labels), filling, labels), questions, weights)
        for filling in (0.0, 1.0)
    )
    found = asdict(replace(least, high=max(least.high, most.high), n=int((~np.isnan(labels)).sum())))
    return found | ({"at_most": most.value} if least != most else {})


def _weights_in_recall(result: FileScores) -> Values:
    """Each row's, in a mean over questions of the mean over their repeats."""
    units = [own for unit in result.units if (own := [id(one) for one in unit if "citation_recall" in one.scores])]
    weights = {row: 1 / (len(unit) * len(units)) for unit in units for row in unit}
    return np.array([weights.get(id(question), 0.0) for question in result.questions])


def add_labels(result: FileScores, path: Path, encoding: str) -> None:
    """A statement that cites nothing is unsupported whoever is asked, so it counts without a label."""
    cited = _cited(result)
    given = _read_labels(path, result, cited, encoding)
    questions = np.array([number for number, _ in cited.values()])
    scores = np.array([one.score or 0.0 for _, one in cited.values()])
    verdicts = np.array([float(one.supported or 0) for _, one in cited.values()])
    labels, drawn = np.array([given.get(key, np.nan) for key in cited]), np.array([key in given for key in cited])
    sizes = np.array([len(question.statements or []) for question in result.questions])
    even, weights = np.full(len(cited), 1 / sizes.sum()), _weights_in_recall(result)[questions] / sizes[questions]
    people, alone, recall = (
        _bounded(own, labels, drawn, questions, share)
        for own, share in ((scores, even), (0 * scores, even), (scores, weights))
    )
    both = np.array([one.supported is not None for _, one in cited.values()]) & ~np.isnan(labels)
    judge = verdicts.sum() / sizes.sum()
    same, beyond_chance = np.mean(labels[both] == verdicts[both]), agreement(kappa, labels[both], verdicts[both])
    result.extra["labels"] = people | {
        "judge_rate": float(judge),
        "agreement": float(same),
        "kappa": asdict(beyond_chance),
        "labels_alone": alone,
        "citation_recall": recall,
    }
    result.notes.insert(
        0,
        f"From {count(people['n'], 'label')}, people would call {bounded_interval(people, 1, 100)}% of these "
        f"statements supported, where the judge calls {percent(judge)}. The labels alone give "
        f"{bounded_interval(alone, 1, 100)}%. The judge agrees with {percent(same)} of the labels (kappa "
        f"{beyond_chance.value:.2f}).",
    )
    if empty := len(given) - people["n"]:
        result.warnings.append(
            f"No label is given for {empty:,} of the {len(given):,} statements drawn, so the rates are bounds. "
            "Fill them in. If you stopped early, delete the rows after the last that you read."
        )
