"""Which bold cells lead by less than the table's own deviations, or its number of questions, can tell from noise?"""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.percentages import size_in_caption
from citeaudit.audit.checks.view import View
from citeaudit.audit.ledger import CellAddress
from citeaudit.text import count, listed

_RATE = re.compile(r"(?i)\b(?:acc|accuracy|em|exact match|success|error rate|pass@1)\b")
_NAMED_AT_MOST = 6


class Lead(NamedTuple):
    line: str
    bold: str
    runner_up: str


def _noise(view: View, lead: Lead) -> tuple[float, str]:
    """How large a gap between the two cells may be and still be noise, and why."""
    table, keys = view.table, [view.key(lead.line, name) for name in (lead.bold, lead.runner_up)]
    deviations = [table.deviation(*key) for key in keys]
    # A number in brackets may be anything else.
    spread = all("±" in table.text(*key) for key in keys) or re.search(r"(?i)deviation|\bstd", table.entry.about)
    if spread and None not in deviations:
        return max(filter(None, deviations), default=0), "the larger of the two printed deviations"
    size, rates = size_in_caption(table), [float(table.cell(*key)) for key in keys]
    is_rate = _RATE.search(lead.line) or (_RATE.search(table.entry.about) and not any(map(_RATE.search, view.lines)))
    if size and is_rate and 0 <= min(rates) <= max(rates) <= 100:
        whole = 1 if max(rates) <= 1 else 100
        return math.sqrt(sum(r * (whole - r) for r in rates) / size), f"one standard error of a gap on {size:,} items"
    return 0, ""


def check_leads(view: View, leads: list[Lead]) -> Iterator[Finding]:
    within, measure = list[str](), ""
    cells = list[CellAddress]()
    for lead in leads:
        first, second = view.values(lead.line, [lead.bold, lead.runner_up]).values()
        noise, why = _noise(view, lead)
        if 0 < abs(first - second) < noise:
            within.append(f"{lead.line} ({abs(first - second)} over {lead.runner_up}, against {noise:.2g})")
            measure, cells = why, [*cells, view.cell(lead.line, lead.bold)]
    if within:
        where, more = view.table.entry.where, len(within) - _NAMED_AT_MOST
        named = listed(within[:_NAMED_AT_MOST] + [f"{more} more"] * (more > 0))
        reason = (
            f"In {where}, {len(within)} of {count(len(leads), 'bold lead')} {'is' if len(within) == 1 else 'are'} "
            f"smaller than {measure}: {named}. A paired test, which the table does not allow, might still tell."
        )
        says = "A bold cell leads by more than noise."
        yield Finding("inconclusive", reason, "The runs are independent.", [], "noise", says, where, cells)
