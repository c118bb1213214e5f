"""Every check that needs no claim, on one ledger."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from citeaudit.audit.checks.across_tables import check_across
from citeaudit.audit.checks.arithmetic import check_arithmetic
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.bold import check_bold
from citeaudit.audit.checks.exact_match import check_exact_match
from citeaudit.audit.checks.percentages import check_percentages
from citeaudit.audit.checks.prose import check_prose
from citeaudit.audit.ledger import Ledger

NOT_CHECKED = "This table was not checked."
_OF_ONE_TABLE = (check_arithmetic, check_percentages, check_exact_match, check_bold)


def _unread(where: str, reason: str, kind: str = "unread") -> Finding:
    return Finding("untestable", reason, "", kind=kind, says=NOT_CHECKED, where=where)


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
        yield from (("", one) for one in check_prose(passage, list(ledger.tables.values())))
    for entry in (table.entry for table in ledger.tables.values() if table.entry.misread):
        yield "", _unread(entry.where, f"{entry.where} seems misread, and was not checked: {entry.misread}.")
    for unread in ledger.unread:
        kind = "no-numbers" if unread.of_words else "unread"
        yield "", _unread(unread.where, f"{unread.where} was not read: {unread.why}.", kind)


def with_ids(findings: list[tuple[str, Finding]]) -> Iterator[tuple[str, Finding]]:
    """Each with an ID, such as `table-6-average-2`."""
    times = Counter[str]()
    for table, found in findings:
        times[name := f"{table}-{found.kind}".lstrip("-")] += 1
        yield f"{name}-{times[name]}", found
