"""Gates for CI. Each gives its reasons to fail, in words."""

import math
from collections.abc import Iterator
from typing import Literal

from citeaudit.errors import InputError
from citeaudit.scoring.comparing import Compared
from citeaudit.scoring.results import FileScores
from citeaudit.text import count


def comparison_failures(
    compared: Compared, fail_on: str | None, unless: Literal["no-lower", "no-higher"] | None, margin: float
) -> Iterator[str]:
    """Every row must pass `unless`, so its intervals need no correction. The margin is a share, so a count has none."""
    for row in compared.rows if fail_on or unless else ():
        on, allowed = f"{row['file_b']}, {row['metric']}", margin if row["is_rate"] else 0.0
        if row["lost"]:
            yield f"{on}: it lacks the answer to {count(len(row['lost']), 'question')} that {row['file_a']} answers"
        if row["verdict"] == fail_on:
            yield f"{on}: it is {fail_on}"
        if unless and not (row["low"] >= -allowed if unless == "no-lower" else row["high"] <= allowed):
            yield f"{on}: it is not shown to be {unless.replace('-', ' ')}, within a margin of {allowed:g}"


def floors_from(given: list[str]) -> list[tuple[str, float, bool]]:
    """From `0.8`, `80%` or `METRIC=0.8`: each metric, its floor, and whether it was written in percent."""
    floors = []
    for name, _, number in (one.rpartition("=") for one in given):
        try:
            floor = float(number.strip().removesuffix("%").replace(",", "."))
        except ValueError:
            floor = -1
        if not floor >= 0:
            raise InputError(f"--fail-under: write it as 0.8, or as citation_precision=0.8, not {number!r}")
        floors.append((name.strip().lower() or "citation_recall", floor, "%" in number or floor > 1))
    return floors


def floor_failures(result: FileScores, floors: list[tuple[str, float, bool]]) -> Iterator[str]:
    """With labels, citation recall is the corrected one."""
    for metric, floor, in_percent in floors:
        if metric not in result.metrics:
            if metric in result.scales and any(one.state == "refusal" for one in result.questions):
                yield f"every answer is a refusal, so there is no {metric}"
                continue
            raise InputError(f"--fail-under: this file has no {metric}; it has: {', '.join(result.metrics)}")
        value = result.extra.get("labels", {}).get(metric, {}).get("value", result.metrics[metric].value)
        floor = floor / 100 if in_percent and result.scales[metric].is_rate else floor
        if not (value >= floor or math.isclose(value, floor)):
            yield f"{metric} is {value:.4g}, under {floor:g}"
