"""The rules by which one row or column of a table may follow from others."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations, product
from statistics import fmean

from citeaudit.audit.checks.tolerance import Range
from citeaudit.audit.checks.view import View, group_of, own_name

AVERAGE = r"\b(?:avg|ave|average|mean(?! (?:abs|squar))|overall|all|m[ai]cro|weighted|m(?:AP|IoU|Acc))\b"
DIFFERENCE = r"[Δ∆δ]|\b(?:delta|diff\w*|gains?|gap|improv\w*|change|drop|reduction)\b"
SIZE = r"n|size|total|count|support|#.*|(?:no\.? of |test )?(?:examples|questions|samples|items|instances)"
_TOTAL = r"\b(?:total|sum|all|overall)\b"
_RATIO = r"speed.?up|\bratio\b|\bfactor\b|×"
_SHARE = r"(?<!\d)%|\b(?:percent\w*|share|rate|proportion|fraction)\b"
_F_MEASURE = r"^(?:max ?)?f[ _-]?(?:1|score|measure)?(?:[ -]?score)?\b(?!\W*\d\.)"
# A mean lies near the mean of its quantiles, without being that.
_QUANTILE = r"^(?:min|max|median|std|sd|\d+ ?%|[pq]\d+)\.?$"
# Other names, such as Mean and Sum, are as often a method's.
_SURELY_DERIVED = r"\b(?:avg|average|total|overall)\b"
# How far back an operand may stand: of a name that says what it is, and of any other.
_NAMED_REACH, _REACH = 12, 5


def named(pattern: str, name: str) -> bool:
    return bool(re.search(pattern, name, re.IGNORECASE))


def surely_derived(name: str) -> bool:
    """`Avg. (7 tasks)` is, and `GloVe (avg.)` is a system."""
    parts = re.sub(r"\(.*?\)", "", name).split(" / ")
    return any(
        len(part.split()) < 3 and named(rf"^\W*(?:m[ai]cro\W)?{_SURELY_DERIVED}| {_SURELY_DERIVED}$", part)
        for part in parts
    )


@dataclass(frozen=True)
class Rule:
    """One that is `named` is what the target's name says. With a `base`, that line's cell is a further operand."""

    kind: str
    words: str
    compute: Callable[[list[float]], float]
    operands: tuple[str, ...]
    named: bool
    base: str = ""

    def reach(self, ranges: list[Range]) -> Range:
        corners = product(*ranges) if len(ranges) == 2 else zip(*ranges, strict=True)
        values = [self.compute(list(corner)) for corner in corners]
        return Range(min(values), max(values))


def _over(first: float, second: float) -> float:
    return first / (second or 1e-12)


def _harmonic(values: list[float]) -> float:
    first, second = (max(value, 0) for value in values)
    return _over(2 * first * second, first + second)


def _weighted(weights: list[float], values: list[float]) -> float:
    return fmean(values, weights)


# Each with the names that announce it.
_OF_TWO: list[tuple[str, str, Callable[[list[float]], float], str]] = [
    ("difference", "the difference", lambda v: v[0] - v[1], DIFFERENCE),
    ("difference", "the change in percent", lambda v: 100 * _over(v[0] - v[1], abs(v[1])), DIFFERENCE),
    ("difference", "the fall in percent", lambda v: 100 * _over(v[1] - v[0], abs(v[1])), DIFFERENCE),
    ("ratio", "the ratio", lambda v: _over(v[0], v[1]), _RATIO),
    ("ratio", "the inverse ratio", lambda v: _over(v[1], v[0]), _RATIO),
    ("share", "the percentage", lambda v: 100 * _over(v[0], v[1]), _SHARE),
]


def _operand_sets(view: View, target: str, filled: list[str], announced: bool) -> Iterator[tuple[str, ...]]:
    def derived(name: str) -> bool:
        return surely_derived(name) or named(DIFFERENCE, name) or named(_QUANTILE, own_name(name))

    at, plain = filled.index(target), [name for name in filled if name != target and not derived(name)]
    if announced:
        yield tuple(plain)
        yield tuple(name for name in plain if group_of(name) == group_of(target))
        yield tuple(name for name in plain if own_name(name) == own_name(target))
        yield tuple(name for name in filled if name != target and surely_derived(name))
        # Sizes and costs may stand between the scores and their mean.
        for start, stop in combinations(range(min(len(plain), _NAMED_REACH) + 1), 2):
            yield tuple(plain[start:stop])
    for edge in range(len(filled) if announced or not view.turned else 0):
        yield tuple(name for name in (filled[edge:at] if edge < at else filled[at + 1 : edge + 1]) if name in plain)


def _of_many(view: View, target: str, filled: list[str]) -> Iterator[Rule]:
    is_mean, is_sum = named(AVERAGE, target), named(_TOTAL, target)
    sizes = next((line for line in view.lines if re.fullmatch(SIZE, own_name(line), re.IGNORECASE)), None)
    for names in dict.fromkeys(_operand_sets(view, target, filled, is_mean or is_sum)):
        if len(names) < 2:
            continue
        yield Rule("average", "the mean", fmean, names, is_mean)
        yield Rule("total", "the sum", sum, names, is_sum)
        cells = [view.table.entry.split_from.get(name) or group_of(name) or name for name in names]
        if len(set((times := Counter(cells)).values())) > 1:
            once = partial(_weighted, [1 / times[cell] for cell in cells])
            yield Rule("average", "the mean, with each pair counted once,", once, names, is_mean)
        weights = [float(size) for size in view.values(sizes, names).values()] if sizes and is_mean else []
        if len(weights) == len(names) and min(weights) > 0:
            yield Rule("average", f"the mean, weighted by {sizes},", partial(_weighted, weights), names, True)


def _of_two(view: View, target: str, filled: list[str]) -> Iterator[Rule]:
    at = filled.index(target)
    for kind, words, compute, pattern in _OF_TWO:
        announced = named(pattern, own_name(target) if kind == "share" or surely_derived(own_name(target)) else target)
        reach = _NAMED_REACH if announced else 0 if view.turned else _REACH
        near = [name for name in filled[max(0, at - reach) : at + 3 * announced] if name != target]
        if "inverse" not in words:
            yield from (Rule(kind, words, compute, pair, announced) for pair in permutations(near, 2))
        if not announced:
            continue
        # A speed-up or a gain is often over one line: the first, the last, or one that has none.
        blank = [line for line in view.lines if view.values(line, [target]).get(target, 0) in (0, 1)]
        for base, name in product(dict.fromkeys([view.lines[0], view.lines[-1], *blank[:2]]), near[-_REACH:]):
            yield Rule(kind, f"{words} against {base}", compute, (name,), announced, base)


def _f_measures(view: View, target: str, filled: list[str]) -> Iterator[Rule]:
    at = filled.index(target)
    near = sorted((n for n in filled if group_of(n) == group_of(target)), key=lambda n: abs(filled.index(n) - at + 1))
    usual = [
        next((n for n in near if named(p, own_name(n))), "") for p in (r"^p(?:re?|rec\w*)?\b", r"^r(?:e|ec\w*)?\b")
    ]
    if all(usual) and target not in usual:
        yield Rule("f1", "the harmonic mean", _harmonic, tuple(usual), named(_F_MEASURE, own_name(target)))
    for pair in combinations(filled[max(0, at - _REACH) : at] * (not view.turned), 2):
        yield Rule("f1", "the harmonic mean", _harmonic, pair, False)


def rules_for(view: View, target: str, filled: list[str]) -> Iterator[Rule]:
    """`filled` are the names that have a number."""
    yield from _of_many(view, target, filled)
    yield from _of_two(view, target, filled)
    yield from _f_measures(view, target, filled)
