"""How much of a paper an audit reached."""

from dataclasses import dataclass

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.ledger import Ledger
from citeaudit.text import count

NO_TABLE = "The paper"


@dataclass(frozen=True)
class Coverage:
    """Numbers of tables. One is `checked` if any check gave a verdict on it. `unchecked` are the others read."""

    found: int
    of_words: int
    read: int
    checked: int
    unchecked: list[str]

    def __str__(self) -> str:
        words = f" ({self.of_words} with no numbers)" if self.of_words else ""
        return f"{count(self.found, 'table')} found{words}, {self.read} read, {self.checked} checked"


def coverage_of(ledger: Ledger, findings: list[tuple[str, Finding]]) -> Coverage:
    """Each finding comes with the table that it is of."""
    decided = [(table, one) for table, one in findings if one.verdict != "untestable"]
    checked = {table for table, _ in decided} | {cell[0] for _, one in decided for cell in one.cells}
    unread = [one for one in ledger.unread if one.where != NO_TABLE and not one.where.startswith("The input")]
    return Coverage(
        found=len(ledger.tables) + len(unread),
        of_words=sum(one.of_words for one in unread),
        read=sum(not table.entry.misread for table in ledger.tables.values()),
        checked=len(checked & ledger.tables.keys()),
        unchecked=[t.entry.where for t in ledger.tables.values() if t.name not in checked and not t.entry.misread],
    )
