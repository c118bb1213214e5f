"""A paper's sentences, held against its tables and against themselves."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from decimal import Decimal

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.prose.changes import check_change, states_a_change
from citeaudit.audit.checks.prose.linking import Link, links_to
from citeaudit.audit.checks.tolerance import rounds_from
from citeaudit.audit.ledger import PrintedTable, ProseExcerpt
from citeaudit.sentences import sentence_starts

_MAY_STATE = re.compile(
    r"\d\.\d|\d ?%|\d point|from \d|\b(?:best|\w+est|worst|outperform\w*|beats?|surpass\w*|better|exceed\w*)\b"
)
_TABLE = re.compile(r"\b(?:Tables?|Tab\.|TABLE) ?((?:[A-Z]\.?)?\d+(?:\.\d+)?|[IVX]+\b)")
# Characters: the longest sentence that is read.
_REACH = 600
_ASSUMED = "The sentence is about the cells whose row and column it names."


def _is_worth_keeping(sentence: str, tables: list[PrintedTable]) -> bool:
    is_linked = (any(links_to(sentence, table)) for table in tables)
    return not sentence.endswith("?") and (states_a_change(sentence) or any(is_linked))


def sentences_to_check(text: str, tables: list[PrintedTable]) -> Iterator[str]:
    """Splitting well is slow, so only the pieces that seem to state something are split so."""
    for paragraph in text.split("\n\n"):
        last = ""
        for piece in re.finditer(r"(?:[^.!?]|[.!?](?! [A-Z]))+[.!?]?", paragraph):
            figure = _MAY_STATE.search(piece[0])
            if figure and len(piece[0]) < _REACH and _is_worth_keeping(piece[0], tables):
                start = max(piece.start() - _REACH // 3, 0)
                around = paragraph[start : piece.end() + _REACH // 3]
                bounds = [*sentence_starts(around, "en"), len(around)]
                number = bisect_right(bounds, piece.start() + figure.start() - start)
                if last != (last := around[bounds[number - 1] : bounds[number]].strip()):
                    yield last


def _number_of(table: PrintedTable) -> str:
    return next(iter(_TABLE.findall(table.entry.where)), "")


def _is_printed_elsewhere(link: Link, tables: list[PrintedTable]) -> bool:
    """A number that another table prints may be about that one."""
    if not link.statement.number:
        return False
    quoted = Decimal(link.statement.number.replace("−", "-"))
    others = (table for table in tables if table is not link.table)
    return any(value is not None and rounds_from(quoted, value) for table in others for value in table.cells.values())


def check_prose(passage: ProseExcerpt, tables: list[PrintedTable]) -> Iterator[Finding]:
    yield from check_change(passage, [table for table in tables if not table.entry.misread])
    numbers = _TABLE.findall(passage.says)
    meant = [table for table in tables if _number_of(table) in numbers] if numbers else tables
    by_statement: dict[tuple[str, str, str], list[Link]] = {}
    for link in (link for table in meant for link in links_to(passage.says, table)):
        by_statement.setdefault((link.statement.kind, link.statement.number, link.statement.extreme), []).append(link)
    for links in by_statement.values():
        only_table = len({link.table for link in links}) == 1
        for link in links if only_table else [link for link in links if link.holds][:1]:
            if link.holds is None or link.table.entry.misread:
                continue
            if link.holds or numbers or not _is_printed_elsewhere(link, tables):
                yield Finding(
                    "supported" if link.holds else "contradicted",
                    link.reason,
                    _ASSUMED,
                    kind=f"prose-{link.statement.kind}",
                    says=passage.says,
                    where=passage.where,
                    cells=list(link.cells),
                )
