"""Does an average, a total, a difference, a ratio or an F-measure follow from its cells?

A name says which rule to expect. Without one, only a rule that the numbers obey far beyond chance counts.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import permutations

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.rules import AVERAGE, Rule, named, rules_for, surely_derived
from citeaudit.audit.checks.tolerance import SHOWN_BY, Range, shows_the_rule, unrounded
from citeaudit.audit.checks.view import View, leaves_something_out
from citeaudit.audit.ledger import PrintedTable
from citeaudit.text import count, listed

_NOT_ADDED = (
    r"avg|average|mean|median|max|min|unique|distinct|vocab|types|class|labels|len|\bper\b|rat(?:e|io)|[%/]"
    r"|speakers|authors|users|sites|subjects|annotators|languages|topics|domains|countries|entities|relations"
)
# How seldom the lines may obey a rule by luck, where no name announces it.
_BY_LUCK = 1e-5
Ranges = dict[str, dict[str, Range]]


@dataclass
class _Trial:
    """`chances` are those of each holding line to fit by luck. Lines with the same numbers count once."""

    rule: Rule
    holding: list[str] = field(default_factory=list)
    failing: list[str] = field(default_factory=list)
    near_misses: int = 0
    chances: dict[tuple[Range, ...], float] = field(default_factory=dict)

    @property
    def telling(self) -> int:
        """How many of the lines where it holds could have shown it wrong."""
        return sum(chance < 1 / 3 for chance in self.chances.values())

    @property
    def is_shown(self) -> bool:
        if self.rule.named:
            return shows_the_rule(self.telling, len(self.failing))
        # Numbers that only happen to lie near a rule miss it narrowly, and more than once.
        is_exact = len(self.failing) <= max(1, len(self.holding) // 10) and not self.near_misses
        sharp = [chance for chance in self.chances.values() if chance < 0.1]
        return is_exact and len(sharp) > SHOWN_BY and math.prod(sharp) < _BY_LUCK


def _operands(ranges: Ranges, line: str, rule: Rule) -> list[Range] | None:
    cells = [ranges[line].get(name) for name in rule.operands]
    cells += [ranges[rule.base].get(rule.operands[0])] if rule.base else []
    return None if None in cells or line == rule.base else [cell for cell in cells if cell]


def _room(rule: Rule, operands: list[Range], printed: Range, spread: float) -> float:
    """How widely the printed value could have lain, were the rule not so."""
    lows = sorted(one.low for one in operands)
    if rule.kind in ("average", "f1"):
        room = lows[-1] - lows[0]
    elif rule.kind in ("total", "difference") and "percent" not in rule.words:
        room = max(map(abs, lows)) if rule.named else sum(sorted(map(abs, lows))[:-1])
    else:
        room = abs(printed.high)
    return room if rule.named else min(room, spread)


def _trial(ranges: Ranges, target: str, rule: Rule, spread: float) -> _Trial | None:
    trial = _Trial(rule)
    for line, cells in ranges.items():
        if target not in cells or not (operands := _operands(ranges, line, rule)):
            continue
        reach, printed = rule.reach(operands), cells[target]
        if reach.meets(printed):
            width = reach.high - reach.low + (0 if rule.named else printed.high - printed.low)
            trial.holding.append(line)
            trial.chances[tuple(operands)] = min(1, width / (_room(rule, operands, printed, spread) or 1e-12))
        # A mean of F1s is not the F1 of the means, nor is a mean of changes in percent the change of the means.
        elif rule.kind in ("average", "total") or not named(AVERAGE, line):
            trial.failing.append(line)
            trial.near_misses += abs(printed.low - reach.low) < 3 * (
                reach.high - reach.low + printed.high - printed.low
            )
        if len(trial.failing) > len(trial.holding) + (3 if rule.named else 1):
            return None
    return trial if trial.telling else None


def _is_otherwise(view: View, ranges: Ranges, line: str, target: str, rule: Rule) -> bool:
    """Whether the rule was never meant for this line."""
    operands, printed = _operands(ranges, line, rule) or [], ranges[line][target]
    if rule.kind == "total":
        # Classes, lengths and vocabularies do not add up, and one speaker may be in every part.
        return named(_NOT_ADDED, line) or printed.low <= max(one.low for one in operands)
    if rule.kind == "average":
        # Beside means, a count is summed.
        return Range(sum(one.low for one in operands), sum(one.high for one in operands)).meets(printed)
    if rule.kind == "f1":
        return False
    if rule.base:
        # Each group of lines may have a base of its own.
        column = [cells[rule.operands[0]] for cells in ranges.values() if rule.operands[0] in cells]
        pairs = [[operands[0], other] for other in column]
    else:
        pairs = list(map(list, permutations([cell for name, cell in ranges[line].items() if name != target], 2)))
    # Where lower is better, a gain has the other sign.
    reversed_ = rule.reach(operands).meets(Range(-printed.high, -printed.low))
    return reversed_ or any(rule.reach(pair).meets(printed) for pair in pairs)


def _slip(view: View, line: str, target: str, trial: _Trial, says: str) -> Finding:
    rule, text = trial.rule, view.table.text(*view.key(line, target))
    *cells, printed = view.values(line, [*rule.operands, target]).values()
    cells += view.values(rule.base, rule.operands).values() if rule.base else []
    value, digits = rule.compute(list(map(float, cells))), max(0, -int(printed.as_tuple().exponent))
    reason = (
        f"{view.where(line, target)} prints {text}, and {rule.words}{' of its cells' * (not rule.base)} is "
        f"{value:.{digits}f}. "
        f"The rule holds in {len(trial.holding)} of {count(len(trial.holding) + len(trial.failing), view.noun)}."
    )
    verdict: ClaimVerdict = "contradicted"
    notes = "".join(view.table.text(*view.key(line, name)) for name in rule.operands) + line
    if re.search("[*∗†‡§]", text) or re.search("[†‡§^]", notes) or leaves_something_out(view.table):
        verdict, reason = "inconclusive", f"{reason} But a footnote or the caption may explain that."
    elif not trial.is_shown:
        verdict, reason = "inconclusive", f"{reason} Those are too few to show that the rule is meant."
    cell = view.cell(line, target)
    return Finding(verdict, reason, kind=rule.kind, says=says, where=view.where(line, target), cells=[cell])


def _findings(view: View, target: str, trial: _Trial) -> Iterator[Finding]:
    rule = trial.rule
    first, last = rule.operands[0], rule.operands[-1]
    names = listed(list(rule.operands)) if len(rule.operands) < 4 else f"{len(rule.operands)} cells, {first} to {last}"
    says = f"{target} is {rule.words} of {names}."
    yield from (_slip(view, line, target, trial, says) for line in trial.failing)
    if not trial.failing:
        keys = (view.key(line, name) for line in view.lines for name in [*rule.operands, target])
        texts = (view.table.entry.words.get(row, {}).get(column, "") for row, column in keys)
        unread = [text for text in texts if re.match(r"\W*\d", text)]
        reason = f"It holds in {count(len(trial.holding), view.noun)}, all that it applies to."
        reason += f" But {unread[0]} was not read as a number." if unread else ""
        verdict: ClaimVerdict = "untestable" if unread else "supported"
        yield Finding(verdict, reason, kind=rule.kind, says=says, where=view.table.entry.where)


def _best_trial(view: View, ranges: Ranges, target: str, filled: list[str]) -> _Trial | None:
    values = [cells[target].low for cells in ranges.values() if target in cells]
    rules = (rule for rule in rules_for(view, target, filled) if rule.named or len(values) > SHOWN_BY)
    trials = [trial for rule in rules if (trial := _trial(ranges, target, rule, max(values) - min(values)))]
    trials = [trial for trial in trials if trial.rule.named or trial.is_shown]
    if not (trial := max(trials, key=lambda t: (len(t.holding), -len(t.failing), t.rule.named), default=None)):
        return None
    trial.failing = [line for line in trial.failing if not _is_otherwise(view, ranges, line, target, trial.rule)]
    # Of many rules that were tried, one may fit a line or two by luck.
    sure = surely_derived(target) or trial.rule.kind == "f1"
    if trial.failing and not trial.is_shown:
        is_likely = len(trial.failing) <= min(2, trial.telling // 2) and math.prod(trial.chances.values()) < 0.05
        return trial if is_likely else None
    return trial if sure or trial.telling > 1 else None


def check_arithmetic(table: PrintedTable) -> Iterator[Finding]:
    for view in (View(table, False), View(table, True)):
        ranges = {line: {n: unrounded(v) for n, v in view.values(line, view.names).items()} for line in view.lines}
        filled = [name for name in view.names if any(name in cells for cells in ranges.values())]
        trials = {target: trial for target in filled if (trial := _best_trial(view, ranges, target, filled))}
        # A total can be solved for any of its parts. It is told once, for the name that announces it or else the last.
        told = list[set[str]]()
        for target in sorted(trials, key=lambda name: (not trials[name].rule.named, -filled.index(name))):
            if (related := {target, *trials[target].rule.operands}) in told and not trials[target].rule.named:
                del trials[target]
            told.append(related)
        for target, trial in trials.items():
            yield from _findings(view, target, trial)
