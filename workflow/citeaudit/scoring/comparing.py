"""Several files against the first, question by question, as one family of tests."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import interval, number, p_value
from citeaudit.exhibits.tables import Row, Table
from citeaudit.scoring.answers.metrics import CITATION_METRICS
from citeaudit.scoring.files import score_file
from citeaudit.scoring.results import FileScores, ScoredQuestion, mean_scores
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.stats.families import decide_family
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import Sample, Scores, collect
from citeaudit.text import count

_LISTS = ("only_a", "only_b", "unscored", "lost")
_NAMED_AT_MOST = 5
Repeats = list[ScoredQuestion]


def _pair_up(first: list[ScoredQuestion], second: list[ScoredQuestion]) -> list[dict[str, Repeats]]:
    """By the question's text. An ID stands in only where texts are missing."""
    by_text, sides = all(one.wording for one in first + second), [dict[str, Repeats](), dict[str, Repeats]()]
    texts: dict[str, str] = {}
    for side, questions in zip(sides, (first, second), strict=True):
        for one in questions:
            if not (key := one.wording if by_text else one.id):
                raise InputError(f"{one.where}: has no `question`, and no `id` in both files tells the answers apart")
            if one.wording and texts.setdefault(key, one.wording) != one.wording:
                raise InputError(f"{one.where}: the ID {key!r} is another question elsewhere")
            side.setdefault(key, []).append(one)
    return sides


def _scores(repeats: Repeats, metric: str, everyone_refused: bool) -> Scores:
    """A refusal is left out only where the other system refused too. Otherwise refusing would be a way to win."""
    floor: Scores = {} if everyone_refused or metric not in CITATION_METRICS else {metric: 0.0}
    return mean_scores([floor | one.scores if one.state == "refusal" else one.scores for one in repeats])


def _share_answered(repeats: Repeats, metric: str) -> float:
    return sum(one.state == "refusal" or (one.state == "answered" and metric in one.scores) for one in repeats) / len(
        repeats
    )


def _paired(results: list[FileScores], names: list[str], metric: str) -> tuple[list[Sample], Row]:
    for name, result in zip(names, results, strict=True):
        if metric not in result.scales:
            raise InputError(f"--metric: unknown metric {metric!r}; allowed: {', '.join(result.scales)}")
        if not any(metric in one.scores or one.state == "refusal" for one in result.questions):
            raise InputError(f"{name}: its answers lack the fields that {metric} needs")
        if metric in result.ceilings:
            raise InputError(f"{name}: the judge gave no verdict on some statements, so {metric} cannot be compared")
    a, b = sides = _pair_up(*(result.questions for result in results))
    only_a, only_b = ([key for key in ours if key not in theirs] for ours, theirs in (sides, sides[::-1]))
    shared = sorted(a.keys() & b.keys())
    refused = {key for key in shared if all(one.state == "refusal" for one in a[key] + b[key])}
    scores = [{key: _scores(side[key], metric, key in refused) for key in shared} for side in sides]
    if not (paired := [key for key in shared if all(metric in side[key] for side in scores)]):
        raise InputError(f"{' and '.join(names)} have no question in common that {metric} can be computed for")
    scale = min((result.scales[metric] for result in results), key=lambda one: (one.is_rate, -one.high))
    samples = [collect([{key: side[key] for key in paired}], {metric: scale})[metric] for side in scores]
    lost = [key for key in a if _share_answered(a[key], metric) > (_share_answered(b[key], metric) if key in b else 0)]
    lists = dict(zip(_LISTS, (only_a, only_b, sorted(set(shared).difference(paired)), lost), strict=True))
    values = {"a": samples[0].value, "b": samples[1].value, "is_rate": scale.is_rate}
    return samples, {"metric": metric, "file_a": names[0], "file_b": names[1]} | values | lists


@dataclass(frozen=True)
class Compared:
    rows: list[Row]
    warnings: list[str]
    notes: list[str]

    def left_out(self, named: bool = False) -> list[str]:
        sentences = []
        for row in self.rows:
            for what, why, keys in (
                ("Left out", f"only in {row['file_a']}", row["only_a"]),
                ("Left out", f"only in {row['file_b']}", row["only_b"]),
                ("Left out", "with no score in one file, or refused in both", row["unscored"]),
                ("Lost", f"that {row['file_a']} answers and {row['file_b']} does not", row["lost"]),
            ):
                more = "; ... (--json lists all)" if len(keys) > _NAMED_AT_MOST else ""
                which = f": {'; '.join(keys[:_NAMED_AT_MOST])}{more}" if named else "."
                sentences += [f"{what}, {count(len(keys), 'question')} {why}{which}"] if keys else []
        return list(dict.fromkeys(sentences))

    def as_json(self) -> dict[str, Any]:
        return {"comparisons": self.rows, "warnings": self.warnings}

    @property
    def method(self) -> str:
        methods = ", ".join(dict.fromkeys(row["method"] for row in self.rows))
        return (
            f"Paired differences from A, which is {self.rows[0]['file_a']}. Holm's correction is over "
            f"{count(len(self.rows), 'comparison')}; the intervals are not corrected. Method: {methods}."
        )

    def table(self) -> Table:
        shown = []
        for row in self.rows:
            factor = 100 if row["is_rate"] else 1
            shown.append(
                {
                    "B": row["file_b"],
                    "metric": row["metric"] + (", %" if row["is_rate"] else ""),
                    "A's": number(row["a"], 2, factor),
                    "B's": number(row["b"], 2, factor),
                    "B - A [95% interval]": interval(row["difference"], row["low"], row["high"], 2, factor, sign=True),
                    "p": p_value(row["p"]),
                    "Holm": p_value(row["p_holm"]),
                    "n": str(row["n"]),
                    "verdict": row["verdict"],
                }
            )
        caption = " ".join([self.method, *self.left_out()])
        return Table("compare", caption, [row | {name: len(row[name]) for name in _LISTS} for row in self.rows], shown)

    def tables_by_file(self) -> list[Table]:
        """Each names its B in the caption, which leaves a printed page the room for the verdicts."""
        whole, by_file = self.table(), dict[str, list[dict[str, str]]]()
        for row in whole.shown or []:
            by_file.setdefault(row.pop("B"), []).append(row)
        return [Table(whole.name, f"B is {name}. {whole.caption}", [], shown) for name, shown in by_file.items()]


def compare_files(
    paths: list[Path], metrics: list[str], margin: float, options: ScoringSetup, names: list[str]
) -> Compared:
    if len(paths) < 2 or not metrics:
        raise InputError("compare needs at least two files and a metric")
    metrics = list(dict.fromkeys(metric.strip().lower() for given in metrics for metric in given.split(",")))
    results = [score_file(path, options, metrics) for path in paths]
    pairs = [
        _paired([results[0], result], [names[0], name], metric)
        for result, name in zip(results[1:], names[1:], strict=True)
        for metric in metrics
    ]
    # The margin is a share, so it says nothing of a count.
    differences = [
        found if row["is_rate"] else replace(found, reach=lambda alpha: float("inf"))
        for found, row in ((paired_difference(*samples), row) for samples, row in pairs)
    ]
    rows = [row | asdict(found) for (_, row), found in zip(pairs, decide_family(differences, margin), strict=True)]
    warnings = [
        f"{name}: {warning}" for name, result in zip(names, results, strict=True) for warning in result.warnings
    ]
    warnings += [
        f"{metric} lies from 0 to 1 in some files only. If the others are in percent, divide them by 100."
        for metric in metrics
        if len({result.scales[metric].is_rate for result in results}) > 1
    ]
    notes = [f"{name}: {note}" for name, result in zip(names, results, strict=True) if (note := result.repeats)]
    if any(one.state == "refusal" for result in results for one in result.questions):
        notes.append("A refusal scores 0 on citations where the other file answers, and is left out where both refuse.")
    return Compared(rows, warnings, notes)
