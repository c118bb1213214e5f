"""Does an average, a total, a difference or an F1 follow from its cells?"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import permutations, product
from statistics import fmean, harmonic_mean

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.tolerance import Range, shows_the_rule, unrounded
from citeaudit.audit.checks.view import View, group_of, own_name
from citeaudit.audit.ledger import PrintedTable
from citeaudit.text import count, listed

_AVERAGE, _TOTAL = r"\b(?:avg|ave|average|mean|overall|all|m[ai]cro|weighted)\b", r"\b(?:total|sum|all|overall)\b"
DIFFERENCE = r"[Δ∆δ]|\b(?:delta|diff\w*|gains?|gap|improv\w*|change|drop)\b"
# Other names, such as Mean and Sum, are as often a method's.
_SURELY_DERIVED = r"\b(?:avg|average|total|overall)\b"
_NOT_ADDED = r"avg|average|mean|median|max|min|unique|distinct|vocab|types|class|labels|len|\bper\b|rat(?:e|io)|[%/]"
_PAIRS_AMONG = 12


def _named(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, name, re.IGNORECASE))


def _surely_derived(name: str) -> bool:
    """`Avg. (7 tasks)` is, and `GloVe (avg.)` is a system."""
    parts = re.sub(r"\(.*?\)", "", name).split(" / ")
    return any(
        len(part.split()) < 3 and _named(rf"^\W*(?:m[ai]cro\W)?{_SURELY_DERIVED}| {_SURELY_DERIVED}$", part)
        for part in parts
    )


@dataclass(frozen=True)
class _Rule:
    kind: str
    words: str
    compute: Callable[[list[float]], float]
    operands: tuple[str, ...]

    def reach(self, ranges: list[Range]) -> Range:
        corners = product(*ranges) if len(ranges) == 2 else zip(*ranges, strict=True)
        values = [self.compute(list(corner)) for corner in corners]
        return Range(min(values), max(values))


def _operand_sets(view: View, target: str) -> Iterator[tuple[str, ...]]:
    def derived(name: str) -> bool:
        return _surely_derived(name) or _named(DIFFERENCE, name)

    filled = [name for name in view.names if name == target or any(view.values(line, [name]) for line in view.lines)]
    at, plain = filled.index(target), [name for name in filled if name != target and not derived(name)]
    yield tuple(plain)
    yield tuple(name for name in plain if group_of(name) == group_of(target))
    yield tuple(name for name in plain if own_name(name) == own_name(target))
    yield tuple(name for name in filled if name != target and derived(name))
    for edge in range(len(filled)):
        yield tuple(name for name in (filled[edge:at] if edge < at else filled[at + 1 : edge + 1]) if name in plain)


def _rules(view: View, target: str) -> Iterator[_Rule]:
    kinds = [("average", "the mean", fmean, _AVERAGE), ("total", "the sum", sum, _TOTAL)]
    for kind, words, compute, pattern in kinds:
        if _named(pattern, target):
            sets = dict.fromkeys(names for names in _operand_sets(view, target) if len(names) > 1)
            yield from (_Rule(kind, words, compute, names) for names in sets)  # type: ignore[arg-type]
    at = view.names.index(target)
    if _named(DIFFERENCE, target):
        for pair in permutations(
            [name for name in view.names[max(0, at - _PAIRS_AMONG) : at + 3] if name != target], 2
        ):
            yield _Rule("difference", "the difference", lambda v: v[0] - v[1], pair)
            yield _Rule(
                "difference", "the change in percent", lambda v: 100 * (v[0] - v[1]) / (abs(v[1]) or 1e-12), pair
            )
    if _named(r"^f[ _-]?(?:1|score|measure)?(?:[ -]?score)?\b(?!\W*\d\.)", own_name(target)):
        near = sorted(
            (n for n in view.names if group_of(n) == group_of(target)), key=lambda n: abs(view.names.index(n) - at + 1)
        )
        pair_ = [
            next((n for n in near if _named(p, own_name(n))), "") for p in (r"^p(?:r|rec\w*)?\b", r"^r(?:e|ec\w*)?\b")
        ]
        if all(pair_):
            yield _Rule("f1", "the harmonic mean", lambda v: harmonic_mean([max(x, 0) for x in v]), tuple(pair_))


def _trial(view: View, target: str, rule: _Rule) -> tuple[list[str], list[str], int]:
    """The lines where it holds, those where it fails, and how many of the first could have shown it wrong."""
    holding, failing, telling = list[str](), list[str](), 0
    for line in view.lines:
        values = view.values(line, [*rule.operands, target])
        # A mean of F1s is not the F1 of the means, nor is a mean of changes in percent the change of the means.
        if len(values) > len(rule.operands) and (rule.kind in ("average", "total") or not _named(_AVERAGE, line)):
            *ranges, printed = map(unrounded, values.values())
            (holding if (reach := rule.reach(ranges)).meets(printed) else failing).append(line)
            spread = max(one.low for one in ranges) - min(one.low for one in ranges)
            scale = spread if rule.kind in ("average", "f1") else max(abs(one.low) for one in ranges)
            telling += line in holding[-1:] and scale > 3 * (reach.high - reach.low)
    return holding, failing, telling


def _is_excused(view: View, line: str, target: str, rule: _Rule) -> bool:
    """Whether this one cell may well have been computed otherwise."""
    *cells, printed = view.values(line, [*rule.operands, target]).values()
    marked = re.search("[*∗†‡§]", view.table.text(*view.key(line, target))) or re.search("[†‡§]|\\^", line)
    if rule.kind == "total":
        # Classes, lengths and vocabularies do not add up.
        return bool(marked or _named(_NOT_ADDED, line) or printed <= max(cells))
    if rule.kind == "difference":
        pairs = permutations([value for name, value in view.values(line, view.names).items() if name != target], 2)
        fits = any(rule.reach(list(map(unrounded, pair))).meets(unrounded(printed)) for pair in pairs)
        # Where lower is better, a gain has the other sign.
        return bool(marked or fits or rule.reach(list(map(unrounded, cells))).meets(unrounded(-printed)))
    return bool(marked)


def _of_target(view: View, target: str) -> Iterator[Finding]:
    trials = [(rule, *_trial(view, target, rule)) for rule in _rules(view, target)]
    if not (trials := [trial for trial in trials if trial[1] or trial[2]]):
        return
    rule, holding, failing, telling = max(trials, key=lambda trial: (len(trial[1]), -len(trial[2])))
    if not (_surely_derived(target) or rule.kind == "f1" or telling >= max(len(failing), 2)):
        return
    first, *_, last = rule.operands
    names = listed(list(rule.operands)) if len(rule.operands) < 4 else f"{len(rule.operands)} cells, {first} to {last}"
    says, shown = f"{target} is {rule.words} of {names}.", shows_the_rule(telling, len(failing))
    if not failing:
        keys = (view.key(line, name) for line in view.lines for name in [*rule.operands, target])
        texts = (view.table.entry.words.get(row, {}).get(column, "") for row, column in keys)
        unread = [text for text in texts if re.search(r"\d", text)]
        reason = f"It holds in {count(len(holding), view.noun)}, all that have these cells."
        reason += f" But {unread[0]} was not read as a number." if unread else ""
        yield Finding(
            "inconclusive" if unread else "supported", reason, kind=rule.kind, says=says, where=view.table.entry.where
        )
    for line in failing if shown else failing[:1]:
        *cells, printed = view.values(line, [*rule.operands, target]).values()
        digits, text = max(0, -int(printed.as_tuple().exponent)), view.table.text(*view.key(line, target))
        value = rule.compute(list(map(float, cells)))
        reason = (
            f"{view.where(line, target)} prints {text}, and {rule.words} of its cells is {value:.{digits}f}. "
            f"The rule holds in {len(holding)} of {count(len(holding) + len(failing), view.noun)}."
        )
        if shown and not _is_excused(view, line, target, rule):
            yield Finding("contradicted", reason, kind=rule.kind, says=says, where=view.where(line, target))
        else:
            doubt = "It may be weighted, or be over other cells or runs, so this is no error that we can show."
            yield Finding(
                "inconclusive", f"{reason} {doubt}", kind=rule.kind, says=says, where=view.where(line, target)
            )


def check_arithmetic(table: PrintedTable) -> Iterator[Finding]:
    for view in (View(table, False), View(table, True)):
        for target in view.names:
            yield from _of_target(view, target)
