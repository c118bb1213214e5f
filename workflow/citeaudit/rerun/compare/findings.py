"""What a study makes of its scores."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.estimates import Estimates, long_table
from citeaudit.rerun.compare.groups import Group

if TYPE_CHECKING:
    import pandas as pd

# The anchor of the section whose tables decide the verdicts that need no run.
NO_RUN = "no-model"
_WHAT_IS_COMPARED = ["study", "dataset", "model", "metric", "a", "b"]
COMPARISON_COLUMNS = [*_WHAT_IS_COMPARED, "difference", "low", "high", "p", "p_holm", "n", "verdict"]


@dataclass
class Subsection:
    """What one analysis of one group gives."""

    sentences: list[str] = field(default_factory=list)
    exhibits: list[Table | Chart] = field(default_factory=list)

    def __add__(self, other: "Subsection") -> "Subsection":
        return Subsection(self.sentences + other.sentences, self.exhibits + other.exhibits)


@dataclass
class RunFindings:
    """Of one group. `reruns` are its verdicts on claims, as rows of claims.csv, and `advice` is printed too."""

    group: Group
    estimates: Estimates
    compared: list[Row]
    reruns: list[Row]
    part: Subsection
    advice: list[Section] = field(default_factory=list)

    @property
    def comparisons(self) -> "pd.DataFrame":
        return long_table(self.compared, [*COMPARISON_COLUMNS, "decoding", "family", "withheld_by"])


@dataclass
class Findings:
    """Sections for the report's start and end, sentences for its limits, and verdicts that need no run."""

    runs: list[RunFindings] = field(default_factory=list)
    opening: list[Section] = field(default_factory=list)
    closing: list[Section] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)
    model_free: list[Row] = field(default_factory=list)

    @property
    def reruns(self) -> list[Row]:
        return [*(row for run in self.runs for row in run.reruns), *self.model_free]
