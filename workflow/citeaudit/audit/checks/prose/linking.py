"""Does what a sentence states of a system agree with the cells that it names?"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

from citeaudit.audit.checks import direction
from citeaudit.audit.checks.bold import OUT_OF_CONTEST, reading_of
from citeaudit.audit.checks.prose.changes import gap_readings
from citeaudit.audit.checks.prose.names import Mention, with_mentions, words_of
from citeaudit.audit.checks.prose.statements import ProseClaim, statements_in
from citeaudit.audit.checks.rules import DIFFERENCE, SIZE, named, surely_derived
from citeaudit.audit.checks.tolerance import rounds_from, shows_the_rule, unrounded
from citeaudit.audit.checks.view import View, group_of, own_name
from citeaudit.audit.ledger import CellAddress, PrintedTable
from citeaudit.text import count

_SIGNS = {"highest": 1, "largest": 1, "lowest": -1, "fewest": -1, "smallest": -1}
_NO_SCORE = rf"^(?:{SIZE})$|\b(?:params?|parameters|year|layers)\b|{DIFFERENCE}"


@dataclass(frozen=True)
class Link:
    """A statement against one table. Where it `holds` is None, the link is too loose to say either."""

    statement: ProseClaim
    table: PrintedTable
    holds: bool | None
    reason: str = ""
    cells: tuple[CellAddress, ...] = ()


@dataclass(frozen=True)
class _Scope:
    """The cells that a statement may be about. It is `tight` if all its words are accounted for."""

    statement: ProseClaim
    view: View
    subjects: list[str]
    lines: list[str]
    lines_named: bool
    rivals: frozenset[str] | None
    tight: bool

    @property
    def cells(self) -> list[tuple[str, str]]:
        return [(line, name) for line in self.lines for name in self.view.values(line, self.subjects)]

    def value(self, line: str, name: str) -> Decimal:
        return self.view.table.cell(*self.view.key(line, name))

    def text(self, line: str, name: str) -> str:
        return self.view.table.text(*self.view.key(line, name))

    def link(self, holds: bool | None, reason: str = "", *keys: tuple[str, str]) -> Link:
        cells = tuple(self.view.cell(*key) for key in keys)
        return Link(self.statement, self.view.table, holds if holds or self.tight else None, reason, cells)

    def others(self, line: str, subject: str) -> list[str]:
        """Those that it is compared with: the named ones, or all but its own variants and any upper bound."""
        if self.rivals is not None:
            names = [name for name in self.view.names if name in self.rivals and name != subject]
        else:
            own = set(words_of(re.sub(r"\(.*?\)", "", own_name(subject))))
            names = [
                name
                for name in self.view.names
                if not (own <= set(words_of(name)) or OUT_OF_CONTEST.search(name) or surely_derived(name))
                and not named(rf"\bours\b|^\W*(?:\+|w/|with\b|without\b)|^[-−–]|{_NO_SCORE}", own_name(name))
            ]
        groups = self.view.table.entry.groups
        beside = [
            name for name in names if (group_of(name), groups.get(name)) == (group_of(subject), groups.get(subject))
        ]
        return list(self.view.values(line, beside or names))


def _narrowed(names: list[str], mentions: list[Mention]) -> list[str]:
    """Mentions of one level add up, and those of different levels narrow each other."""
    for level in {mention.level for mention in mentions}:
        names = [name for name in names if any(name in one.names for one in mentions if one.level == level)]
    return names


def _scope(statement: ProseClaim, mentions: list[list[Mention]], table: PrintedTable) -> _Scope | None:
    subject = mentions[statement.subject][0]
    view, context = View(table, subject.is_row), [mentions[number] for number in statement.context]
    across = [
        next(m for m in one if m.is_row != subject.is_row)
        for one in context
        if any(m.is_row != subject.is_row for m in one)
    ]
    along = [one[0] for one in context if all(m.is_row == subject.is_row for m in one)]
    rivals = None
    if statement.rival is not None:
        if not (rival := [one for one in mentions[statement.rival] if one.is_row == subject.is_row]):
            return None
        rivals = frozenset(_narrowed(view.names, [rival[0], *(one for one in along if one.level != rival[0].level)]))
    subjects = _narrowed(view.names, [subject, *(one for one in along if one.level != subject.level)])
    lines = (
        _narrowed(view.lines, across)
        if across
        else [line for line in view.lines if not named(_NO_SCORE, own_name(line))]
    )
    known = set(words_of(f"{table.entry.about} {table.entry.corner}"))
    known |= set() if known & {"dev", "development", "validation", "val", "training"} else {"test"}
    # A table that names no metric may be of any.
    any_metric = not direction.names_a_metric(" ".join([table.entry.about, *table.rows, *table.columns]))
    loose = [w for w in statement.unexplained if w not in known and not (any_metric and direction.names_a_metric(w))]
    exact = subject.exact and len(mentions[statement.subject]) == 1 and all(one.level != subject.level for one in along)
    return _Scope(statement, view, subjects, lines, bool(across), rivals, exact and not loose)


def _value(scope: _Scope) -> Link:
    quoted, view = Decimal(scope.statement.number.replace("−", "-")), scope.view
    for key in scope.cells:
        if rounds_from(quoted, scope.value(*key)) and (scope.lines_named or "." in scope.statement.number):
            return scope.link(True, f"The text gives {quoted}, as {view.where(*key)} does.", key)
    if len(scope.cells) != 1:
        return scope.link(None)
    [key] = scope.cells
    printed = scope.value(*key) * (100 if scope.value(*key) <= 1 < quoted else 1)
    comparable = quoted and printed and 0.5 < printed / quoted < 2
    return scope.link(
        False if comparable else None,
        f"The text gives {quoted}, and {view.where(*key)} prints {scope.text(*key)}.",
        key,
    )


def _sign(scope: _Scope, line: str) -> int:
    """1 where the statement needs a higher value, -1 where a lower one, and 0 where that is not known."""
    table, extreme = scope.view.table, scope.statement.extreme
    if extreme in _SIGNS:
        return _SIGNS[extreme]
    better = direction.of_name(line)
    if not (better or direction.is_unclear(line)):
        reading = reading_of(table)
        shown = reading and shows_the_rule(reading.holding, len(reading.failing))
        better = reading.usual if reading and shown else direction.of_caption(table.entry.about)
    return -better if extreme == "worst" else better


def _gain(scope: _Scope) -> Link:
    stated, view, pairs = Decimal(scope.statement.number.lstrip("−-")), scope.view, []
    for line, name in scope.cells:
        others = scope.others(line, name)
        if scope.rivals is None and others:
            others = [max(others, key=lambda other: (_sign(scope, line) or 1) * scope.value(line, other))]
        pairs += [(line, name, other) for other in others]
    in_points = bool(re.search("point|pp|absolute", scope.statement.unit))
    for line, name, other in pairs:
        ours, theirs, sign = scope.value(line, name), scope.value(line, other), _sign(scope, line)
        reason = f"The text gives a gain of {stated}. {view.where(line, name)} prints {ours}, and {other} has {theirs}"
        reason += f": a {'loss' if sign * (ours - theirs) < 0 else 'gap'} of {abs(ours - theirs)}."
        fits = any(unrounded(stated).meets(reading) for reading in gap_readings(theirs, ours, in_points))
        if fits and sign * (ours - theirs) >= 0 and (len(pairs) == 1 or "." in scope.statement.number):
            return scope.link(True, reason, (line, name), (line, other))
        if len(pairs) == 1 and (sign or scope.rivals is not None):
            return scope.link(False, reason, (line, name), (line, other))
    return scope.link(None)


def _rank(scope: _Scope) -> Link:
    view, lost, contests = scope.view, list[tuple[str, str, str]](), 0
    for line, name in scope.cells:
        if not (others := scope.others(line, name)):
            continue
        if not (sign := _sign(scope, line)):
            return scope.link(None)
        best = max(others, key=lambda other: sign * scope.value(line, other))
        contests += 1
        lost += [(line, name, best)] if sign * (scope.value(line, best) - scope.value(line, name)) > 0 else []
    if not contests or not scope.tight:
        return scope.link(None)
    if not lost:
        return scope.link(
            True, f"{view.table.entry.where} bears the ranking out, in {count(contests, view.noun)}.", *scope.cells
        )
    # "On Arbel and Brisk" means both, as "everywhere" does. "At one turn" may mean either of two models.
    each_named = scope.lines_named and len(scope.lines) <= len(scope.statement.context)
    if len(lost) < contests and (len(scope.subjects) > 1 or not (scope.statement.everywhere or each_named)):
        return scope.link(None)
    reason = " ".join(
        f"{view.where(line, name)} prints {scope.text(line, name)}, and {best} has {scope.text(line, best)}."
        for line, name, best in lost[:4]
    )
    cells = [(line, one) for line, *both in lost for one in both]
    return scope.link(False, f"The ranking fails in {len(lost)} of {count(contests, view.noun)}. {reason}", *cells)


def links_to(sentence: str, table: PrintedTable) -> Iterator[Link]:
    marked, mentions = with_mentions(words_of(sentence), table)
    for statement in statements_in(marked) if mentions else ():
        if (scope := _scope(statement, mentions, table)) and scope.cells:
            yield {"value": _value, "gain": _gain, "rank": _rank}[statement.kind](scope)
