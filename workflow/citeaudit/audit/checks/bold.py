"""Is the bold cell the best of its row, column or group?"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.arithmetic import DIFFERENCE
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.tolerance import shows_the_rule
from citeaudit.audit.checks.view import View, group_of, own_name
from citeaudit.audit.ledger import PrintedTable
from citeaudit.text import count

_HIGHER = re.compile(
    r"(?i)↑|higher is better|\b(?:acc|accuracy|accuracies|f1|f-score|bleu|rouge"
    r"|em|exact match|auc|precision|recall|mrr|ndcg|correlation)\b"
)
_LOWER = re.compile(
    r"(?i)↓|lower is better|\b(?:errors?|err|loss|ppl|perplexity|[wc]er"
    r"|r?mse|mae|fid|nll|time|seconds|latency|params|cost|size)\b"
)
_OUT_OF_CONTEST = re.compile(
    r"(?i)human|teacher|oracle|reference|full|upper|gold|ceiling|skyline|topline|\b(?:avg|average|total|overall)\b|[*∗†‡]"
)
_NOT_THE_BEST = re.compile(
    r"(?i)(?:bold|highlight)[^.]*\b(?:signific|ours?\b|default|chosen|used|improv|exclud|among|within)"
    r"|\b(?:signific|ours?\b|default|exclud)[^.]*(?:bold|highlight)"
)
_ASSUMED = "Bold marks the best value, as it does elsewhere in the table."


@dataclass(frozen=True)
class _Contest:
    line: str
    values: dict[str, Decimal]
    bold: list[str]

    def best(self, sign: int, names: list[str] | None = None) -> str:
        return max(names or self.values, key=lambda name: sign * self.values[name])

    def holds(self, sign: int) -> bool:
        return self.values[self.best(sign)] == self.values[self.best(sign, self.bold)]


def _stated(*texts: str) -> int:
    """The direction that the first text which names one gives, or 0."""
    for text in texts:
        arrow = ("↑" in text) - ("↓" in text)
        if (found := (bool(_HIGHER.search(text)), bool(_LOWER.search(text)))) != (False, False):
            return arrow or found[0] - found[1]
    return 0


def _contests(view: View, group: Callable[[str], object]) -> list[_Contest]:
    groups: dict[object, list[str]] = {}
    for name in (name for name in view.names if not re.match(f"(?i){DIFFERENCE}", own_name(name))):
        groups.setdefault(group(name), []).append(name)
    found = []
    for line in view.lines:
        for values in (view.values(line, names) for names in groups.values()):
            if 0 < len(bold := [name for name in values if view.table.is_bold(*view.key(line, name))]) < len(values):
                found.append(_Contest(line, values, bold))
    return found


def _readings(table: PrintedTable) -> Iterator[tuple[View, list[_Contest]]]:
    """Each way in which the table may be cut into contests."""
    for view in (View(table, True), View(table, False)):
        ways: list[Callable[[str], object]] = [lambda name: "", group_of, own_name]
        ways += [table.entry.groups.get, table.entry.blocks.get] if view.turned else []
        yield from ((view, contests) for way in ways if (contests := _contests(view, way)))


def check_bold(table: PrintedTable) -> Iterator[Finding]:
    def wrong(contests: list[_Contest], usual: int) -> list[_Contest]:
        return [one for one in contests if not one.holds(_stated(one.line) or usual)]

    readings = [(view, contests, sign) for view, contests in _readings(table) for sign in (1, -1)]
    if not readings:
        return
    view, contests, usual = max(readings, key=lambda one: len(one[1]) - 3 * len(wrong(*one[1:])))
    failing, where = wrong(contests, usual), table.entry.where
    says = f"A bold cell is the best of its {view.noun}, or of its group in it."
    tally = f"Bold is the best in {len(contests) - len(failing)} of {count(len(contests), 'contest')}."
    if not any(_stated(one.line) for one in contests):
        tally = tally.replace("best", "highest" if usual > 0 else "lowest")
        if _stated(table.entry.about) == -usual:
            reason = f"{tally} Its caption suggests the reverse."
            yield Finding("inconclusive", reason, _ASSUMED, kind="bold", says=says, where=where)
            return
    if not failing or not shows_the_rule(len(contests) - len(failing), len(failing)):
        reason = f"{tally} That does not show what bold means here." if failing else tally
        yield Finding("inconclusive" if failing else "supported", reason, _ASSUMED, kind="bold", says=says, where=where)
        return
    # A caption's metric is every line's only if it names no other, and no line is a metric of its own.
    same_metric = _stated(table.entry.about) == usual and not any(_stated(name) for name in view.lines)
    same_metric = same_metric and not re.search(r", and |\band (?:the |its )?[a-z]+[.;]", table.entry.about)
    ever_bold = {name for one in contests for name in one.bold}
    for one in failing:
        sign = _stated(one.line) or usual
        bold, rival = one.best(sign, one.bold), one.best(sign)
        wins = sum(other.best(sign) == rival for other in failing)
        # With a rule between them, the two may never have been compared.
        ruled_off = view.turned and table.entry.blocks.get(bold) != table.entry.blocks.get(rival)
        doubts = {
            "which direction is better is not stated": one.holds(-sign)
            and _stated(one.line) != sign
            and not same_metric,
            f"{rival} may stand outside the contest": rival not in ever_bold
            and (wins > 1 or ruled_off or _OUT_OF_CONTEST.search(rival) or rival in table.entry.about),
            "the caption may give bold another meaning": _NOT_THE_BEST.search(table.entry.about[:2000]),
            f"bold may only mark {bold}": ever_bold == {bold}
            and not re.search(r"(?i)\bbest|highest|lowest", table.entry.about),
        }
        doubt = next((f" But {why}." for why, applies in doubts.items() if applies), "")
        texts = [table.text(*view.key(one.line, name)) for name in (bold, rival)]
        reason = (
            f"{view.where(one.line, bold)} is bold at {texts[0]}, and {rival} is {'higher' if sign > 0 else 'lower'}, "
            f"at {texts[1]}. {tally}{doubt}"
        )
        verdict: ClaimVerdict = "inconclusive" if doubt else "contradicted"
        yield Finding(verdict, reason, _ASSUMED, kind="bold", says=says, where=view.where(one.line, bold))
