"""The checks, one a file. A claim names one of CHECKS; `automatic` runs those that need no claim."""

from dataclasses import replace

from pydantic import Field

from citeaudit.audit.checks.agree import Agree
from citeaudit.audit.checks.base import Check, Finding
from citeaudit.audit.checks.control import BeatsControl
from citeaudit.audit.checks.denominators import Denominators
from citeaudit.audit.checks.difference import RateDifference
from citeaudit.audit.checks.extrapolation import Extrapolation
from citeaudit.audit.checks.formula import Formula
from citeaudit.audit.checks.gap import Gap
from citeaudit.audit.checks.implied_counts import ImpliedCounts
from citeaudit.audit.checks.mean_gap import MeanGap
from citeaudit.audit.checks.ranking import Ranking
from citeaudit.audit.checks.same_row import SameRow
from citeaudit.audit.checks.sample_size import SampleSize
from citeaudit.audit.checks.spread import Spread
from citeaudit.audit.checks.threshold import Threshold
from citeaudit.audit.checks.unmeasured import Unmeasured
from citeaudit.audit.ledger import Call, Ledger, known
from citeaudit.validation import Strict


class All(Check):
    """Several checks, every one of which must hold."""

    of: list[Call] = Field(min_length=1)

    def run(self, ledger: Ledger, name: str) -> Finding:
        parts = [finding(call, ledger, f"{name}-{number}") for number, call in enumerate(self.of, 1)]
        worst = min(
            parts, key=lambda one: ("contradicted", "untestable", "inconclusive", "supported").index(one.verdict)
        )
        reason = " ".join(f"({number}) {one.reason}" for number, one in enumerate(parts, 1))
        assumed = " ".join(dict.fromkeys(one.assumed for one in parts))
        return Finding(worst.verdict, reason, assumed, [exhibit for one in parts for exhibit in one.exhibits])


class _Part(Strict):
    table: str
    rows: list[str] | None = None
    columns: list[str] | None = None


CHECKS: dict[str, type[Check]] = {
    "ranking": Ranking,
    "spread": Spread,
    "threshold": Threshold,
    "control": BeatsControl,
    "denominators": Denominators,
    "implied-counts": ImpliedCounts,
    "difference": RateDifference,
    "sample-size": SampleSize,
    "mean-gap": MeanGap,
    "extrapolation": Extrapolation,
    "same-row": SameRow,
    "formula": Formula,
    "gap": Gap,
    "agree": Agree,
    "unmeasured": Unmeasured,
    "all": All,
}


def finding(call: Call, ledger: Ledger, name: str) -> Finding:
    """A check with no `rows` or `columns` of its own is shown only that part of its table."""
    check, arguments = CHECKS[known(call.check, CHECKS, "check named")], dict(call.arguments)
    given = [key for key in ("rows", "columns") if key in arguments and key not in check.model_fields]
    if given and "table" in arguments:
        part = _Part.model_validate({key: arguments.pop(key) for key in given} | {"table": arguments["table"]})
        narrowed = ledger.table(part.table).only(part.rows, part.columns)
        ledger = replace(ledger, tables=ledger.tables | {part.table: narrowed})
    return check.model_validate(arguments).run(ledger, name)
