"""Several files against the first, question by question, as one family of tests."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import interval, number, p_value
from citeaudit.exhibits.tables import Row, Table
from citeaudit.scoring.files import score_file
from citeaudit.scoring.results import FileScores, ScoredQuestion
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.stats.families import decide_family
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import Sample, collect

_LISTS = ("only_a", "only_b", "unscored")


def _text(question: ScoredQuestion) -> str:
    return " ".join((question.text or "").split())


def _pair_up(first: list[ScoredQuestion], second: list[ScoredQuestion]) -> list[dict[str, ScoredQuestion]]:
    """By the question's text. An ID stands in only where texts are missing, and is added where they repeat."""
    keys: list[Callable[[ScoredQuestion], str]] = [lambda one: one.id or ""]
    if all(map(_text, first + second)):
        keys = [_text, lambda one: f"{one.id}: {_text(one)}" if one.id else _text(one)]
    for key in keys:
        sides = [{key(one): one for one in side} for side in (first, second)]
        if list(map(len, sides)) == [len(first), len(second)] and not any("" in side for side in sides):
            for name in sides[0].keys() & sides[1].keys():
                if len({_text(side[name]) for side in sides} - {""}) > 1:
                    raise InputError(f"{sides[1][name].where}: the ID {name!r} is another question in the other file")
            return sides
    one = next(
        o for side, own in zip(sides, (first, second), strict=True) for o in own if not key(o) or side[key(o)] is not o
    )
    cause = f"{key(one)[:60]!r} stands twice" if key(one) else "has no `question`"
    raise InputError(f"{one.where}: {cause}, and no `id` in both files tells the answers apart")


def _paired(results: list[FileScores], names: list[str], metric: str) -> tuple[list[Sample], Row]:
    for name, result in zip(names, results, strict=True):
        if metric not in result.scales:
            raise InputError(f"--metric: unknown metric {metric!r}; allowed: {', '.join(result.scales)}")
        if not any(metric in question.scores for question in result.questions):
            raise InputError(f"{name}: its answers lack the fields that {metric} needs")
    sides = _pair_up(*(result.questions for result in results))
    only_a, only_b = ([key for key in ours if key not in theirs] for ours, theirs in (sides, sides[::-1]))
    shared = sorted(sides[0].keys() & sides[1].keys())
    if not (paired := [key for key in shared if all(metric in side[key].scores for side in sides)]):
        raise InputError(f"{' and '.join(names)} have no question in common that {metric} can be computed for")
    scale = min((result.scales[metric] for result in results), key=lambda one: (one.is_rate, -one.high))
    samples = [collect([{key: side[key].scores for key in paired}], {metric: scale})[metric] for side in sides]
    lists = dict(zip(_LISTS, (only_a, only_b, sorted(set(shared).difference(paired))), strict=True))
    values = {"a": samples[0].value, "b": samples[1].value, "is_rate": scale.is_rate}
    return samples, {"metric": metric, "file_a": names[0], "file_b": names[1]} | values | lists


@dataclass(frozen=True)
class Compared:
    rows: list[Row]
    warnings: list[str]

    def as_json(self) -> dict[str, Any]:
        return {"comparisons": self.rows, "warnings": self.warnings}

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
        methods = ", ".join(dict.fromkeys(row["method"] for row in self.rows))
        caption = (
            f"Paired differences from A, which is {self.rows[0]['file_a']}. Holm's correction is over all rows; the "
            f"intervals are not corrected. Method: {methods}."
        )
        return Table("compare", caption, [row | {name: len(row[name]) for name in _LISTS} for row in self.rows], shown)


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
    return Compared(rows, warnings)
