"""Is F1 at least the exact match? An answer that matches exactly has an F1 of 1, so its mean cannot be lower."""

import re
from collections.abc import Iterator

from citeaudit.audit.checks.base import Finding
from citeaudit.audit.checks.tolerance import unrounded
from citeaudit.audit.checks.view import View, group_of, own_name
from citeaudit.audit.ledger import PrintedTable
from citeaudit.text import count


def _pairs(view: View) -> Iterator[tuple[str, str]]:
    """Names that differ only in the metric, as `Dev EM` and `Dev F1` do."""
    for exact in view.names:
        if match := re.fullmatch(r"(?i)(.*)\b(?:em|exact match)\b(.*)", own_name(exact)):
            wanted = (group_of(exact), f"{match[1]}f1{match[2]}".lower())
            yield from ((exact, f1) for f1 in view.names if (group_of(f1), own_name(f1).lower()) == wanted)


def check_exact_match(table: PrintedTable) -> Iterator[Finding]:
    # A macro F1 over labels may well be lower.
    if re.search(r"(?i)macro|multi-?label", table.entry.about):
        return
    for view in (View(table, False), View(table, True)):
        cells = [(line, *pair) for pair in _pairs(view) for line in view.lines if len(view.values(line, pair)) == 2]
        ranges = {key: list(map(unrounded, view.values(key[0], key[1:]).values())) for key in cells}
        failing = [key for key, (exact, f1) in ranges.items() if f1.high < exact.low]
        says, tally = (
            "F1 is at least the exact match.",
            f"It is in {len(cells) - len(failing)} of {count(len(cells), 'pair')}.",
        )
        if cells and not failing:
            yield Finding("supported", tally, kind="exact-match", says=says, where=table.entry.where)
        # Where it is mostly lower, the two are of different things.
        for line, exact, f1 in failing if 2 * len(failing) < len(cells) else ():
            texts, where = [table.text(*view.key(line, name)) for name in (f1, exact)], view.where(line, f1)
            reason = f"{where} prints {texts[0]}, below the exact match of {texts[1]}. {tally}"
            marked = [view.cell(line, f1), view.cell(line, exact)]
            yield Finding("contradicted", reason, kind="exact-match", says=says, where=where, cells=marked)
