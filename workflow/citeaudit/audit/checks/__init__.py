"""The checks that a claim can name. Each is general: what is particular to a paper stands in its ledger."""

from citeaudit.audit.checks.base import Check
from citeaudit.audit.checks.differences import Difference, MeanGap, SampleSize
from citeaudit.audit.checks.extrapolation import Extrapolation
from citeaudit.audit.checks.origins import Denominators, Formula, ImpliedCounts, SameRow
from citeaudit.audit.checks.readings import Control, Ranking, Spread, Threshold

CHECKS: dict[str, type[Check]] = {
    "ranking": Ranking,
    "spread": Spread,
    "threshold": Threshold,
    "control": Control,
    "denominators": Denominators,
    "implied-counts": ImpliedCounts,
    "difference": Difference,
    "sample-size": SampleSize,
    "mean-gap": MeanGap,
    "extrapolation": Extrapolation,
    "same-row": SameRow,
    "formula": Formula,
}
