"""Can a percentage have come from a whole count, where the table or its caption gives the size?"""

import math
import re
from collections.abc import Iterator
from decimal import Decimal

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.tolerance import shows_the_rule, unrounded
from citeaudit.audit.checks.view import View, own_name
from citeaudit.audit.ledger import PrintedTable

_SIZE = re.compile(
    r"n|size|total|count|#.*|(?:no\.? of |test )?(?:examples|questions|samples|items|instances)", re.IGNORECASE
)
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
        yield Finding(
            "inconclusive" if mean else "contradicted", reason, kind="count", says=says, where=view.where(line, name)
        )


def check_percentages(table: PrintedTable) -> Iterator[Finding]:
    stated = {int((a or b).replace(",", "")) for a, b in _IN_CAPTION.findall(table.entry.about[:5000])}
    for view in (View(table, False), View(table, True)):
        given = next((name for name in view.names if _SIZE.fullmatch(own_name(name))), None)
        counted = ((line, size) for line in view.lines for size in view.values(line, [given] if given else []).values())
        sizes = {line: int(size) for line, size in counted if size >= 2 and size % 1 == 0}
        if not sizes and len(stated) == 1 and min(stated) and not view.turned:
            sizes = dict.fromkeys(view.lines, min(stated))
        for name in view.names:
            yield from _of_cells(view, name, sizes) if name != given else ()
