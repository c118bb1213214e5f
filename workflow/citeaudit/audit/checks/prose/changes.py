"""Does "from 30.5 to 36.0, a gain of 5.5" agree with itself, and with the tables?"""

import re
from collections.abc import Iterator
from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.prose.names import with_mentions, words_of
from citeaudit.audit.checks.tolerance import Range, rounds_from, unrounded
from citeaudit.audit.ledger import PrintedTable, ProseExcerpt

_NUMBER = r"(?<![\d.,])(\d{1,9}(?:\.\d{1,6})?)(?![.,]?\d)"
_UNIT = r"(?: ?%| (?:percent|points?|BLEU|F1|EM))?"
_NO_RANGE = "".join(rf"(?<!{word} )" for word in ("range", "ranges", "ranged", "ranging", "vary", "varies", "varied"))
_SIZED = r"(?:(?:absolute|relative|net|total|overall|large|significant|substantial|clear|error|points?|BLEU|F1|EM) )"
_CHANGE = re.compile(rf"{_NO_RANGE}\bfrom {_NUMBER}{_UNIT}(?: \([^()]{{1,30}}\))? to {_NUMBER}{_UNIT}", re.IGNORECASE)
_KINDS = r"(?:gain|improvement|increase|rise|drop|decrease|reduction|difference|boost|jump|loss)"
_AFTER = re.compile(
    rf"[ ,;:(—–-]{{1,4}}(?:(?:which is|that is|i\.e\.),? )?"
    rf"(?:an? {_SIZED}?{_KINDS} of |by (?=[\d.]+ ?(?:%|per|point|abs|BLEU|F1))"
    rf"|an? (?=[^ ]+ {_SIZED}{{0,2}}{_KINDS})|[+−])"
    rf"\+?{_NUMBER}(?! ?(?:times|fold|[x×])|-fold)"
    r"(?=[ -]?(?:%|per ?cent|points?|pp|abs|BLEU|F1|EM|[.,;)]|$|on |in |over ))"
)
_BEFORE = re.compile(
    rf"(?:{_KINDS} of|\bby) \+?{_NUMBER}(?: ?%| (?:percent|percentage|absolute|points?|BLEU|F1|EM))*[ ,(]{{1,3}}$"
)
_SETTING = re.compile(
    r"(?i)\b(?:temperature|ratio|size|number|weight|threshold|dropout|sparsity|fraction|data|budget|scale|[α-ω])\b"
)
_OTHER_BASE = re.compile(r"[^.,;]{0,25}\b(?:over|compared|against|than|vs|on average|after|adjusted|per (?!cent))\b")


def states_a_change(sentence: str) -> bool:
    match list(_CHANGE.finditer(sentence)):
        case [only]:
            return bool(_stated_gap(sentence, only)) or "." in only[1] + only[2]
    return False


def _stated_gap(sentence: str, change: re.Match[str]) -> re.Match[str] | None:
    # In "by 50%, from 76.1 to 75.8 accuracy", the two numbers are given a quantity of their own.
    ends = re.match(r" ?(?:[.,;)]|$|on |in |for |with |and )", sentence[change.end() :])
    return _AFTER.match(sentence, change.end()) or (_BEFORE.search(sentence[: change.start()][-80:]) if ends else None)


def gap_readings(start: Decimal, end: Decimal, in_points: bool) -> Iterator[Range]:
    """In points, or a fraction's points; and as a percentage of either value, or of the errors left."""
    corners = [(a, b) for a in unrounded(start) for b in unrounded(end)]
    gaps = [abs(b - a) for a, b in corners]
    relative = [] if in_points else zip(*((a, b, 100 - a, 1 - a) for a, b in corners), strict=True)
    for bases in ([100] * 4, [1] * 4, *relative):
        if min(bases) > 0:
            values = [100 * gap / base for gap, base in zip(gaps, bases, strict=True)]
            yield Range(min(values), max(values))


def _with_itself(passage: ProseExcerpt, change: re.Match[str], stated: re.Match[str]) -> Finding:
    start, end, gap, text = Decimal(change[1]), Decimal(change[2]), Decimal(stated[1]), passage.says
    after = stated.string[stated.end(1) :][:40]
    in_points = bool(re.match(r"[ -]?(?:absolute |percentage )?(?:points?|pp)\b", after)) or "absolute" in stated[0]
    reason = (
        f"At {passage.where}, the text gives {gap} for the change from {start} to {end}, which is {abs(end - start)}"
    )
    reason += f", or {abs(end / start - 1):.1%} of the first." if start else "."
    verdict: ClaimVerdict = "supported"
    if not any(unrounded(gap).meets(one) for one in gap_readings(start, end, in_points)):
        # Scores are printed alike and with decimals. A setting that was changed, or a year, seldom is.
        scores = start.same_quantum(end) and (("." in change[1] and min(start, end) > gap) or "%" in change[0])
        if not scores or _SETTING.search(text[: change.start()][-60:]) or _OTHER_BASE.match(after):
            verdict, reason = "untestable", f"{reason} The two may be about different quantities."
        else:
            verdict = "contradicted"
    return Finding(verdict, reason, kind="prose", says=text, where=passage.where)


def _in_one_line(start: Decimal, end: Decimal, sentence: str, table: PrintedTable) -> list[tuple[str, str]]:
    """Two cells with these values that share a row or a column, and lie in all that the sentence names."""
    mentions = with_mentions(words_of(sentence), table)[1]
    named = [{name for each in mention for name in each.names} for mention in mentions]
    firsts, lasts = (
        [key for key, cell in table.cells.items() if cell is not None and rounds_from(value, cell)]
        for value in (start, end)
    )
    pairs = ([a, b] for a in firsts for b in lasts if set(a) & set(b))
    return next(([a, b] for a, b in pairs if named and all(names & {*a, *b} for names in named)), [])


def check_change(passage: ProseExcerpt, tables: list[PrintedTable]) -> Iterator[Finding]:
    if not states_a_change(passage.says) or not (change := _CHANGE.search(passage.says)):
        return
    start, end = Decimal(change[1]), Decimal(change[2])
    if stated := _stated_gap(passage.says, change):
        yield _with_itself(passage, change, stated)
    for table in tables if "." in change[1] and "." in change[2] else ():
        if pair := _in_one_line(start, end, passage.says, table):
            reason = f"{start} and {end} are at {' and '.join(table.where(*key) for key in pair)}."
            yield Finding("supported", reason, kind="prose-and-tables", says=passage.says, where=passage.where)
            return
