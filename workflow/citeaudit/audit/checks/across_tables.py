"""Has one system one value for one metric, across tables?"""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.tolerance import shows_the_rule, unrounded
from citeaudit.audit.ledger import PrintedTable

RowAndColumn = tuple[str, str]
_SETTING = re.compile(r"(?i)param|flop|size|layer|hidden|width|depth|heads|memory|throughput|latency|speed|#")


def plain_name(name: str) -> str:
    """Without citations, marks, spaces or case."""
    return re.sub(r"\([^)]*\d{4}\w?\)|\[[\d, ]+\]|\(ours\)|[^\w+./-]|_|\.$", "", name.lower())


def same_value(first: Decimal, second: Decimal) -> bool:
    return unrounded(first).meets(unrounded(second))


def _by_name(table: PrintedTable, empty_too: bool = False) -> dict[RowAndColumn, RowAndColumn]:
    names = [
        ((plain_name(row), plain_name(column)), (row, column))
        for (row, column), v in table.cells.items()
        if empty_too or v is not None
    ]
    times = Counter(plain for plain, _ in names)
    return {plain: key for plain, key in names if times[plain] == 1}


def shared_cells(
    first: PrintedTable, second: PrintedTable, empty_too: bool = False
) -> dict[RowAndColumn, RowAndColumn]:
    """By its row and column in the first table, each cell's in the second, which may be turned."""
    ours, theirs = _by_name(first, empty_too), _by_name(second)
    return {key: twin for plain, key in ours.items() if (twin := theirs.get(plain) or theirs.get(plain[::-1]))}


def check_across(first: PrintedTable, second: PrintedTable) -> Iterator[Finding]:
    shared = shared_cells(first, second)
    failing = [key for key, twin in shared.items() if not same_value(first.cell(*key), second.cell(*twin))]
    # Tables that mostly differ are of other settings, whatever their names.
    # Sizes and settings stay the same on another data set, so only scores show that it is the same one.
    scores = [key for key in shared if "." in str(first.cell(*key)) and not _SETTING.search(" ".join(key))]
    agreeing = [key for key in scores if key not in failing]
    if not shows_the_rule(len(agreeing), len(failing)):
        return
    says = "One system has one value in both tables."
    tally = f"{len(shared) - len(failing)} of {len(shared)} shared cells agree."
    if not failing:
        where = f"{first.entry.where} and {second.entry.where}"
        cells = [(second.name, *twin) for twin in shared.values()]
        yield Finding("supported", tally, kind="agreement", says=says, where=where, cells=cells)
    for key in failing:
        reason = f"{first.where(*key)} prints {first.text(*key)}, and "
        reason += f"{second.where(*shared[key])} prints {second.text(*shared[key])}. {tally}"
        cells = [(first.name, *key), (second.name, *shared[key])]
        verdict: ClaimVerdict = "contradicted"
        if any(sum(other[axis] == key[axis] for other in failing) > 1 for axis in (0, 1)):
            verdict, reason = "untestable", f"{reason} More of its row or column differs, so that may be another run."
        yield Finding(verdict, reason, kind="agreement", says=says, where=first.where(*key), cells=cells)
