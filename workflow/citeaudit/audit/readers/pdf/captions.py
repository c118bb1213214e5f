"""The captions of a page, told from sentences that only begin with a table's name."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from citeaudit.audit.readers.grids import TABLE_NUMBER, TABLE_WORD
from citeaudit.audit.readers.pdf.layout import Box, TextRun, hull, is_row, text_of
from citeaudit.audit.readers.pdf.page import LaidOutPage

_PREFIX = r"(?:(?:Supplementary|Supplemental|Extended Data|Appendix) )?"
_NAME = re.compile(rf"{_PREFIX}(?:{TABLE_WORD}|T ABLE|table(?= [IVX\d]+\W*$)) ?({TABLE_NUMBER})(?P<rest>.*)")
_AFTER_NAME = re.compile(r" ?[:|]| ?[-–—] ?(?!\d)|\.(?!\d)| ?$| (?=[A-Z\d]|\(?[cC]ont)")
_OF_ANOTHER_FLOAT = re.compile(r"(?:Figure|FIGURE|Fig\.?|FIG\.|Algorithm|Listing) ?[A-Z]?\.?\d+(?: ?[:.|]|$| [A-Z])")
_CONTINUED = re.compile(r"(?i)\W*\bcont(?:inued|d|\.|’d)")


@dataclass(frozen=True)
class Caption:
    """One that is `sure` is set as no sentence would be: with a colon, in bold, or alone on its line."""

    label: str
    text: str
    box: Box
    runs: list[TextRun]
    sure: bool

    @property
    def continues(self) -> bool:
        return bool(_CONTINUED.match(self.text) or re.search(r"(?i)\(cont\w*\.?\)\W*$", self.text))


def opens_a_caption(text: str) -> bool:
    name = _NAME.match(text)
    return bool(_OF_ANOTHER_FLOAT.match(text) or (name and _AFTER_NAME.match(name["rest"])))


def _line_from(runs: list[TextRun], at: int) -> list[TextRun]:
    line = [runs[at]]
    for run in runs[at + 1 : at + 40]:
        beside = abs(run.middle - line[0].middle) < 0.6 * run.size and run.left > line[-1].left
        if not beside or run.turned or opens_a_caption(run.text):
            break
        line.append(run)
    return line


def _is_inside_a_paragraph(runs: list[TextRun], at: int) -> bool:
    run, before = runs[at], runs[at - 1]
    if not at or before.turned:
        return False
    drop = run.middle - before.middle
    if abs(drop) < 0.5 * run.size:
        # A cell may name another table, and nothing else.
        is_cell = bool(re.fullmatch(r"\S+ \w+", run.text)) and len(_line_from(runs, at)) == 1
        return 0 <= run.left - before.right < (20 if is_cell and not opens_a_caption(before.text) else 1.2) * run.size
    unfinished = not re.search(r"[.:!?]\W*$", before.text) and re.search(r"[a-z,(]$", before.text)
    return bool(unfinished) and 0 < drop < 1.45 * run.size and len(before.parts) > 4


def _whole(page: LaidOutPage, at: int) -> list[TextRun]:
    """It goes on down while lines follow closely."""
    taken = line = _line_from(page.runs, at)
    while (at := at + len(line)) < len(page.runs):
        above, line = hull(line), _line_from(page.runs, at)
        box, em = hull(line), line[0].size
        between = (r for r in page.rules if above.middle < r.middle < box.middle and r.width > 60)
        alone = len(text_of(taken).split()) < 4
        close = 0.5 * em < box.middle - above.middle < (2.1 if alone else 1.62) * em
        if not close or box.overlap(hull(taken)) < 0 or any(rule.overlap(box) > 0 for rule in between):
            break
        if (is_row(line) and len(text_of(line).split()) < 3 * len(line)) or line[0].turned:
            break
        if opens_a_caption(line[0].text) and text_of(taken).endswith("."):
            break
        taken = [*taken, *line]
    return taken


def captions_on(page: LaidOutPage) -> Iterator[Caption]:
    for at, run in enumerate(page.runs):
        if run.turned or not re.match(f"{_PREFIX}[TtÇB]", run.text):
            continue
        name = _NAME.match(text_of(_line_from(page.runs, at)))
        if not (name and (after := _AFTER_NAME.match(name["rest"]))) or _is_inside_a_paragraph(page.runs, at):
            continue
        runs = _whole(page, at)
        text = text_of(runs)[name.start("rest") + after.end() :].strip()
        sure = after[0].strip() not in (".", "") or not name["rest"] or run.bold or run.text[:3].isupper()
        sure = sure or bool(_CONTINUED.match(text))
        yield Caption(f"Table {name[1]}", re.sub(r"(?<=[a-z])- (?=[a-z])", "", text), hull(runs), runs, sure)
