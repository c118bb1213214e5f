"""Every metric of every system of a group, with its interval."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, cast

from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import Row
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.stats.intervals import estimate
from citeaudit.stats.samples import Scale

if TYPE_CHECKING:
    import pandas as pd

ESTIMATE_COLUMNS = ["metric", "value", "low", "high", "n"]
INTERVAL_NOTE = "Brackets are 95% intervals over questions; * marks a bootstrap on few events, which is approximate."


def with_interval(value: float, low: float, high: float, scale: Scale, sign: bool = False) -> str:
    return interval(value, low, high, *((1, 100.0) if scale.is_rate else (2, 1.0)), sign=sign)


def amount(value: Any, scale: Scale, unit_of_a_rate: str = " points") -> str:
    return number(value, 1, 100) + unit_of_a_rate if scale.is_rate else number(value, 2)


def long_table(rows: Iterable[Row], columns: Sequence[str] | None = None) -> "pd.DataFrame":
    """Of objects, so that a count stays whole beside an empty cell."""
    # Snakemake and every job import this module, and only the analysis needs pandas.
    import pandas as pd

    return pd.DataFrame(list(rows), columns=columns, dtype=object)


def records(table: "pd.DataFrame") -> list[Row]:
    return cast(list[Row], table.to_dict("records"))


class Estimates:
    """`table` has a row for each system and metric. `columns` name a system's arm there, and its turns."""

    def __init__(self, group: Group, *columns: str) -> None:
        self.group = group
        self.of = {(s, m): estimate(sample) for s, samples in group.systems.items() for m, sample in samples.items()}
        self.table = long_table(
            group.key
            | dict(zip(columns, (system.arm, system.turns), strict=False))
            | {"metric": metric, "interval": found.method}
            | found.row()
            for (system, metric), found in self.of.items()
        )

    def shown(self, system: System, metric: str) -> str:
        if (found := self.of.get((system, metric))) is None:
            return ""
        return with_interval(found.value, found.low, found.high, self.group.scale(metric)) + found.method.mark
