"""Can a percentage have come from a whole count, where the table or its caption gives the size?"""

import math
import re
from collections.abc import Iterator
from decimal import Decimal

from citeaudit.audit import ClaimVerdict
from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.rules import SIZE
from citeaudit.audit.checks.tolerance import Range, shows_the_rule, unrounded
from citeaudit.audit.checks.view import View, leaves_something_out, own_name
from citeaudit.audit.ledger import PrintedTable
from citeaudit.audit.printed import FRACTION
from citeaudit.text import count

_IN_CAPTION = re.compile(
    r"\b[nN] ?= ?(\d[\d,]*\d)|\b(\d[\d,]*\d) (?:\w+ )?(?:examples|questions|samples|items|instances|problems)"
)
# How seldom so many cells may fit by luck, for them to show the rule.
_BY_LUCK = 0.001


def _of_cells(view: View, name: str, sizes: dict[str, int]) -> Iterator[Finding]:
    cells: dict[str, Decimal] = {line: v for line in sizes for v in view.values(line, [name]).values()}
    if not cells or not 0 <= min(cells.values()) <= max(cells.values()) <= 100:
        return
    whole, luck, holding, failing = 1 if max(cells.values()) <= 1 else 100, 1.0, 0, []
    for line, printed in cells.items():
        low, high = (edge * sizes[line] / whole for edge in unrounded(printed))
        if math.ceil(low - 1e-9) > high + 1e-9:
            failing.append(line)
        elif high - low < 0.5:
            holding, luck = holding + 1, luck * (high - low)
    if luck > _BY_LUCK or not shows_the_rule(holding, len(failing)):
        return
    says = f"{name} is a whole count out of the size given."
    if not failing:
        yield Finding(
            "supported", f"All {len(cells)} of its cells can be.", kind="count", says=says, where=view.table.entry.where
        )
    for line in failing:
        nearest = round(cells[line] * sizes[line] / whole)
        reason = (
            f"{view.where(line, name)} prints {cells[line]}, which no count of {sizes[line]} gives: the nearest, "
            f"{nearest}, gives {whole * nearest / sizes[line]:.4g}. {holding} other cells fit."
        )
        # A mean over runs, or over other lines, is no count.
        mean = view.table.deviation(*view.key(line, name)) or re.search(r"(?i)\b(?:avg|average|mean|overall)", line)
        verdict: ClaimVerdict = "untestable" if mean or leaves_something_out(view.table) else "contradicted"
        where, cell = view.where(line, name), view.cell(line, name)
        yield Finding(verdict, reason, kind="count", says=says, where=where, cells=[cell])


def size_in_caption(table: PrintedTable) -> int:
    """0 where it gives none, or several."""
    stated = {int((a or b).replace(",", "")[:12]) for a, b in _IN_CAPTION.findall(table.entry.about[:5000])}
    return min(stated) if len(stated) == 1 else 0


def _of_fractions(table: PrintedTable) -> Iterator[Finding]:
    """Cells such as `76.0% (38/50)`."""
    says, exact = "A percentage is the count beside it.", dict[tuple[str, str], float]()
    for key, value in table.cells.items():
        if value is not None and (match := FRACTION.fullmatch(table.text(*key))) and float(match[3]):
            exact[key] = (1 if value <= 1 and "%" not in match[1] else 100) * float(match[2]) / float(match[3])
    failing = [key for key, value in exact.items() if not unrounded(table.cell(*key)).meets(Range(value, value))]
    tally = f"It is in {len(exact) - len(failing)} of {count(len(exact), 'cell')}."
    if exact and not failing:
        yield Finding("supported", tally, kind="count", says=says, where=table.entry.where)
    for key in failing if 2 * len(failing) < len(exact) else ():
        reason = f"{table.where(*key)} prints {table.text(*key)}, and that count gives {exact[key]:.4g}. {tally}"
        yield Finding(
            "contradicted", reason, kind="count", says=says, where=table.where(*key), cells=[(table.name, *key)]
        )


def check_percentages(table: PrintedTable) -> Iterator[Finding]:
    yield from _of_fractions(table)
    for view in (View(table, False), View(table, True)):
        given = next((name for name in view.names if re.fullmatch(SIZE, own_name(name), re.IGNORECASE)), None)
        counted = ((line, size) for line in view.lines for size in view.values(line, [given] if given else []).values())
        sizes = {line: int(size) for line, size in counted if size >= 2 and size % 1 == 0}
        if not sizes and size_in_caption(table) and not view.turned:
            sizes = dict.fromkeys(view.lines, size_in_caption(table))
        for name in view.names:
            yield from _of_cells(view, name, sizes) if name != given else ()
