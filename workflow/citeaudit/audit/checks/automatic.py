"""Every check that needs no claim, on one ledger."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from citeaudit.audit.checks.across_tables import check_across
from citeaudit.audit.checks.arithmetic import check_arithmetic
from citeaudit.audit.checks.base import About, Finding
from citeaudit.audit.checks.bold import check_bold
from citeaudit.audit.checks.exact_match import check_exact_match
from citeaudit.audit.checks.percentages import check_percentages
from citeaudit.audit.checks.prose import check_prose
from citeaudit.audit.ledger import Ledger

_OF_ONE_TABLE = (check_arithmetic, check_percentages, check_exact_match, check_bold)


def _unread(where: str, reason: str, of_words: bool = False) -> Finding:
    kind, about = ("no-numbers", About.TABLE_OF_WORDS) if of_words else ("unread", About.UNREAD_TABLE)
    return Finding("untestable", reason, "", kind=kind, says="This table was not checked.", where=where, about=about)


def observed(ledger: Ledger) -> Iterator[tuple[str, Finding]]:
    """Each with the name of its table."""
    tables = [table for table in ledger.tables.values() if not table.entry.misread]
    for table in tables:
        yield from ((table.name, one) for check in _OF_ONE_TABLE for one in check(table))
    for first, second in combinations(tables, 2):
        # The parts of one table are of different settings.
        if first.name.partition("-part-")[0] != second.name.partition("-part-")[0]:
            yield from ((first.name, one) for one in check_across(first, second))
    for passage in ledger.prose:
        found = check_prose(passage, list(ledger.tables.values()))
        yield from (("", replace(one, about=About.SENTENCE)) for one in found)
    for entry in (table.entry for table in ledger.tables.values() if table.entry.misread):
        yield "", _unread(entry.where, f"{entry.where} seems misread, and was not checked: {entry.misread}.")
    for unread in ledger.unread:
        yield "", _unread(unread.where, f"{unread.where} was not read: {unread.why}.", unread.of_words)


def with_ids(findings: list[tuple[str, Finding]]) -> Iterator[tuple[str, Finding]]:
    """Each with an ID, such as `table-6-average-2`."""
    times = Counter[str]()
    for table, found in findings:
        times[name := f"{table}-{found.kind}".lstrip("-")] += 1
        yield f"{name}-{times[name]}", found
