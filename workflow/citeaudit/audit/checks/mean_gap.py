"""`mean-gap`: a gap between two printed means is more than noise."""

import math
from typing import Annotated

import scipy
from pydantic import Field

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Check, Finding, Noise
from citeaudit.audit.ledger import Ledger
from citeaudit.audit.printed import Count
from citeaudit.errors import InputError
from citeaudit.exhibits.numbers import p_value, span
from citeaudit.stats.families import holm
from citeaudit.stats.intervals import ALPHA
from citeaudit.text import listed


def _decided(p_values: list[float], gaps: list[float], names: list[str], assumed: str) -> Finding:
    adjusted = holm(p_values)
    passed = [gap for gap, p in zip(gaps, adjusted, strict=True) if p < ALPHA]
    verdict: ClaimVerdict = (
        "contradicted" if min(passed, default=0) < 0 else "supported" if passed == gaps else "inconclusive"
    )
    found = listed([f"{p_value(p)} for {text}" for p, text in zip(adjusted, names, strict=True)])
    return Finding(verdict, f"After Holm, p is {found}.", assumed)


class MeanGap(Check):
    """`against` gives, for each rival's row, the column to compare. `deviations` names a table of SDs: of paired
    differences over questions or, with `seeds`, of each system over its runs. With `seeds` they may stand in the cells.
    """

    table: str
    winner: str
    against: dict[str, str] = Field(min_length=1)
    deviations: str | None = None
    noise: Noise | None = None
    seeds: Annotated[Count, Field(ge=2)] | None = None

    def _welch(self, ledger: Ledger, gap: float, row: str, column: str, seeds: int) -> float:
        table = ledger.table(self.deviations or self.table)
        found = [(table.seen if self.deviations else table.deviation)(one, column) for one in (self.winner, row)]
        if None in found:
            raise InputError(f"with `seeds`, {self.winner!r} and {row!r} each need a deviation in {column!r}")
        # A deviation printed as 0.00 is only below its last digit.
        unit = 10.0 ** int(ledger.table(self.table).cell(row, column).as_tuple().exponent)
        ours, theirs = (float(one or unit / 2) for one in found)
        return float(scipy.stats.ttest_ind_from_stats(gap, ours, seeds, 0, theirs, seeds, equal_var=False).pvalue)

    def run(self, ledger: Ledger, name: str) -> Finding:
        table = ledger.table(self.table)
        gaps = [table.sign * float(table.cell(self.winner, c) - table.cell(r, c)) for r, c in self.against.items()]
        names = [
            f"{gap:.1f} over {row} in {column}" for gap, (row, column) in zip(gaps, self.against.items(), strict=True)
        ]
        if self.seeds:
            tests = [
                self._welch(ledger, gap, *at, self.seeds) for gap, at in zip(gaps, self.against.items(), strict=True)
            ]
            return _decided(tests, gaps, names, f"Welch's test, with standard deviations over {self.seeds} runs each.")
        if not (self.deviations and self.noise):
            raise InputError("give `seeds` for deviations over runs, or `deviations` and `noise` for paired ones")
        spread = ledger.table(self.deviations)
        if any(spread.cells.get((self.winner, column)) for column in self.against.values()):
            reason = f"{self.winner} has deviations of its own, so they are not of paired differences. Give `seeds`."
            return Finding("inconclusive", reason, "")
        deviations = [spread.seen(row, column) for row, column in self.against.items()]
        questions = self.noise.questions
        if not all(deviations):
            errors = self.noise.standard_errors()
            sizes = [
                f"{text} is {span([f'{gap / error:.1f}' for error in reversed(errors)])} standard errors"
                for text, gap in zip(names, gaps, strict=True)
            ]
            reason = (
                "Not derivable from the tables: the ledger knows of no variance. For scale, at "
                f"{questions:,} questions the standard error would be {span([f'{e:.1f}' for e in errors])} points, "
                f"so {listed(sizes)} (noise reaches about 2)."
            )
            assumed = (
                f"The scale takes an SD of {span([f'{d:g}' for d in sorted(self.noise.deviations)])} points for "
                "paired differences, which is not the paper's."
            )
            return Finding("untestable", reason, assumed)
        scores = [gap * math.sqrt(questions) / abs(float(sd or 1)) for gap, sd in zip(gaps, deviations, strict=True)]
        tests = [2 * float(scipy.stats.norm.sf(abs(score))) for score in scores]
        return _decided(tests, gaps, names, f"A paired z-test on {questions:,} questions.")
