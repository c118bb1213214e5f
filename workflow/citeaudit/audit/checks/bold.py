"""Is the bold cell the best of its row, column or group?"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks import direction
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.leads import Lead, check_leads
from citeaudit.audit.checks.rules import DIFFERENCE, surely_derived
from citeaudit.audit.checks.tolerance import SHOWN_BY, shows_the_rule
from citeaudit.audit.checks.view import View, group_of, own_name
from citeaudit.audit.ledger import PrintedTable
from citeaudit.text import count

OUT_OF_CONTEST = re.compile(r"(?i)human|teacher|oracle|reference|full|upper|gold|ceiling|skyline|topline|optim|[*∗†‡]")
_NOT_THE_BEST = re.compile(
    r"(?i)(?:bold|highlight)[^.]*\b(?:signific|ours?\b|default|chosen|used|improv|exclud|among|within|two|second|top)"
    r"|\b(?:signific|ours?\b|default|exclud|two best|top[- ]\w+)[^.]*(?:bold|highlight)"
)
_THE_BEST = re.compile(r"(?i)\bbold[^.]{0,40}\b(?:best|highest|lowest)|\b(?:best|highest|lowest)\b[^.]{0,50}\bbold")
_ASSUMED = "Bold marks the best value, as it does elsewhere in the table."


@dataclass(frozen=True)
class _Contest:
    line: str
    values: dict[str, Decimal]
    bold: list[str]

    def rival(self, sign: int) -> str:
        """The best that is not bold."""
        return max((name for name in self.values if name not in self.bold), key=lambda name: sign * self.values[name])

    def beaten(self, sign: int) -> list[str]:
        return [name for name in self.bold if sign * (self.values[self.rival(sign)] - self.values[name]) > 0]


@dataclass(frozen=True)
class BoldReading:
    """One way to cut a table into contests. `usual` is the better direction of a line whose name gives none."""

    view: View
    contests: list[_Contest]
    usual: int

    def sign(self, line: str) -> int:
        return direction.of_name(line) or self.usual

    @property
    def failing(self) -> list[_Contest]:
        return [one for one in self.contests if one.beaten(self.sign(one.line))]

    @property
    def holding(self) -> int:
        return len(self.contests) - len(self.failing)


def is_summary(name: str) -> bool:
    return surely_derived(name) or name.lower() in ("summary", "all")


def _contests(view: View, group: Callable[[str], object]) -> list[_Contest]:
    groups: dict[object, list[str]] = {}
    for name in view.names:
        if not (re.match(f"(?i){DIFFERENCE}", own_name(name)) or is_summary(own_name(name))):
            groups.setdefault(group(name), []).append(name)
    found = []
    for line in view.lines:
        for values in (view.values(line, names) for names in groups.values()):
            if 0 < len(bold := [name for name in values if view.table.is_bold(*view.key(line, name))]) < len(values):
                found.append(_Contest(line, values, bold))
    return found


def reading_of(table: PrintedTable) -> BoldReading | None:
    """The one under which bold is most often the best."""
    readings = []
    for view in (View(table, True), View(table, False)):
        ways: list[Callable[[str], object]] = [lambda name: "", group_of, own_name]
        ways += [table.entry.groups.get, table.entry.blocks.get] if view.turned else []
        readings += [
            BoldReading(view, found, sign) for way in ways if (found := _contests(view, way)) for sign in (1, -1)
        ]
    return max(readings, key=lambda one: one.holding - 2 * len(one.failing), default=None)


def _excuse(reading: BoldReading, one: _Contest, bold: str) -> str:
    """Why this bold cell may not have been meant to be the best of these."""
    view, entry, sign = reading.view, reading.view.table.entry, reading.sign(one.line)
    rival, ever_bold = one.rival(sign), {name for other in reading.contests for name in other.bold}
    # A caption's metric is every line's only if it names no other, and no line is a metric of its own.
    same_metric = direction.of_caption(entry.about) == sign and not any(map(direction.of_name, view.lines))
    same_metric = same_metric and not re.search(r", and |\band (?:the |its )?[a-z]+[.;]", entry.about)
    wins = sum(other.rival(sign) == rival for other in reading.failing)
    # With a rule between them, the two may never have been compared.
    ruled_off = view.turned and entry.blocks.get(bold) != entry.blocks.get(rival)
    is_other_end = not one.beaten(-sign) and direction.of_name(one.line) != sign and not same_metric
    if is_other_end or direction.is_unclear(one.line):
        return "which direction is better is not stated"
    if rival not in ever_bold and (wins > 1 or ruled_off or OUT_OF_CONTEST.search(rival) or rival in entry.about):
        return f"{rival} may stand outside the contest"
    if _NOT_THE_BEST.search(entry.about[:2000]):
        return "the caption may give bold another meaning"
    if ever_bold == {bold} and not re.search(r"(?i)\bbest|highest|lowest", entry.about):
        return f"bold may only mark {bold}"
    return ""


def _beaten(reading: BoldReading, says: str, tally: str) -> Iterator[Finding]:
    view, table = reading.view, reading.view.table
    stated = _THE_BEST.search(table.entry.about[:2000]) and reading.holding >= SHOWN_BY
    shown = stated or shows_the_rule(reading.holding, len(reading.failing))
    for one in reading.failing:
        sign = reading.sign(one.line)
        for bold in one.beaten(sign):
            rival, excuse = one.rival(sign), _excuse(reading, one, bold)
            texts = [table.text(*view.key(one.line, name)) for name in (bold, rival)]
            reason = (
                f"{view.where(one.line, bold)} is bold at {texts[0]}, and {rival} is "
                f"{'higher' if sign > 0 else 'lower'}, at {texts[1]}. {tally}"
            )
            verdict: ClaimVerdict = "contradicted"
            if excuse:
                verdict, reason = "untestable", f"{reason} But {excuse}."
            elif not shown or len(one.beaten(sign)) < len(one.bold):
                verdict, reason = "inconclusive", f"{reason} But bold may mean more than that here."
            where, cells = view.where(one.line, bold), [view.cell(one.line, name) for name in (bold, rival)]
            yield Finding(verdict, reason, _ASSUMED, kind="bold", says=says, where=where, cells=cells)


def check_bold(table: PrintedTable) -> Iterator[Finding]:
    if not (reading := reading_of(table)):
        return
    view, where, holding = reading.view, table.entry.where, reading.holding
    says = f"A bold cell is the best of its {view.noun}, or of its group in it."
    tally = f"Bold is the best in {holding} of {count(len(reading.contests), 'contest')}."
    reversed_ = False
    if not any(direction.of_name(one.line) for one in reading.contests):
        tally = tally.replace("best", "highest" if reading.usual > 0 else "lowest")
        reversed_ = direction.of_caption(table.entry.about) == -reading.usual
    if reversed_ or (reading.failing and holding <= max(len(reading.failing), 1)):
        reason = f"{tally} {'Its caption suggests the reverse' if reversed_ else 'That does not show what it means'}."
        yield Finding("untestable", reason, _ASSUMED, kind="bold", says=says, where=where)
        return
    if not reading.failing:
        yield Finding("supported", tally, _ASSUMED, kind="bold", says=says, where=where)
    yield from _beaten(reading, says, tally)
    won = (one for one in reading.contests if one not in reading.failing and len(one.bold) == 1)
    yield from check_leads(view, [Lead(one.line, one.bold[0], one.rival(reading.sign(one.line))) for one in won])
