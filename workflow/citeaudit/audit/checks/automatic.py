"""Every check that needs no claim, on one ledger."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from citeaudit.audit.checks.across_tables import check_across
from citeaudit.audit.checks.arithmetic import check_arithmetic
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.bold import check_bold
from citeaudit.audit.checks.percentages import check_percentages
from citeaudit.audit.checks.prose import check_prose
from citeaudit.audit.ledger import Ledger


def _observed(ledger: Ledger) -> Iterator[tuple[str, Finding]]:
    tables = list(ledger.tables.values())
    for table in tables:
        yield from (
            (table.name, one) for check in (check_arithmetic, check_percentages, check_bold) for one in check(table)
        )
    for first, second in combinations(tables, 2):
        # The parts of one table are of different settings.
        if first.name.partition("-part-")[0] != second.name.partition("-part-")[0]:
            yield from ((first.name, one) for one in check_across(first, second))
    for passage in ledger.prose:
        yield from (("", one) for one in check_prose(passage, tables))
    for table_ in ledger.unread:
        reason = f"{table_.where} was not read: {table_.why}."
        yield (
            "",
            Finding(
                "untestable", reason, "", kind="unread", says="Its numbers agree with each other.", where=table_.where
            ),
        )


def observations(ledger: Ledger) -> Iterator[tuple[str, Finding]]:
    """Each with an ID, such as `table-6-average-2`."""
    times = Counter[str]()
    for table, found in _observed(ledger):
        times[name := f"{table}-{found.kind}".lstrip("-")] += 1
        yield f"{name}-{times[name]}", found
