"""The tables of a PDF, each found from its caption, and the prose around them."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pypdfium2

from citeaudit.audit.readers.grids import MAX_PAPER_BYTES, TABLE_NUMBER, TABLE_WORD, Line, Paper, PrintedGrid
from citeaudit.audit.readers.pdf.captions import Caption, captions_on
from citeaudit.audit.readers.pdf.columns import lines_in
from citeaudit.audit.readers.pdf.layout import Box, lines_of
from citeaudit.audit.readers.pdf.page import Page, read_page
from citeaudit.audit.readers.pdf.regions import ABOVE, BELOW, Region, has_numbers, regions_beside
from citeaudit.errors import InputError
from citeaudit.files import require_file

MAX_PAGES = 500
_MENTION = re.compile(rf"\b{TABLE_WORD} ?({TABLE_NUMBER})")
_MAY_BE_A_CAPTION = re.compile(rf"(?:{TABLE_WORD}|(?m:^)table) ?(?:{TABLE_NUMBER})(?![,)\d]| [a-z]{{2}})")


@dataclass(frozen=True)
class _Found:
    """A caption, and the tables that stand above it and below it."""

    caption: Caption
    page: Page
    sides: dict[int, list[Region]]


class _Document:
    """Only the pages that may hold a table are laid out."""

    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self._document, self._pages = document, dict[int, Page]()
        self.texts = list[str]()
        for number, page in enumerate(document):
            with closing(page), closing(page.get_textpage()) as text:
                self.texts.append(text.get_text_range().replace("\ufffe", ""))
                if _MAY_BE_A_CAPTION.search(self.texts[-1]):
                    self._pages[number] = read_page(page, text, number)
        self.found = [one for page in list(self._pages.values()) for one in _on_page(page)]

    def page(self, number: int) -> Page:
        if number not in self._pages:
            with closing(self._document[number]) as page, closing(page.get_textpage()) as text:
                self._pages[number] = read_page(page, text, number)
        return self._pages[number]

    def prose(self, number: int, tables: list[Region]) -> str:
        if number not in self._pages:
            return " ".join(self.texts[number].split())
        floats = {run for region in tables if region.page.number == number for run in region.runs}
        floats |= {
            run for one in self.found if one.page.number == number and one.caption.sure for run in one.caption.runs
        }
        text = " ".join("¶" if run in floats else run.text for run in self._pages[number].runs)
        return re.sub(r"(?:¶ ?)+", "¶ ", re.sub(r"(?<=[a-z])- (?=[a-z])", "", text))


def _on_page(upright: Page) -> Iterator[_Found]:
    for degrees in upright.directions:
        page = replace(upright, degrees=degrees) if degrees else upright
        captions = list(captions_on(page))
        sure = [caption for caption in captions if caption.sure]
        for caption in captions:
            yield _Found(caption, page, {s: regions_beside(page, caption.box, s, sure) for s in (ABOVE, BELOW)})


def _captions(found: list[_Found]) -> list[_Found]:
    """Of several with one number, those that are not set as captions are mentions in the prose."""

    def rank(one: _Found) -> tuple[bool, bool]:
        return any(one.sides.values()), one.caption.sure

    best: dict[str, tuple[bool, bool]] = {}
    for one in found:
        best[one.caption.label] = max(best.get(one.caption.label, (False, False)), rank(one))
    kept = [one for one in found if rank(one) == best[one.caption.label]]
    first = {one.caption.label: one for one in reversed(kept)}
    return [one for one in kept if all(rank(one)) or first[one.caption.label] is one]


def _own_tables(found: list[_Found]) -> list[list[Region]]:
    """No table has two captions. Those with a table on one side only choose first, and give away the usual side."""
    usual = max((ABOVE, BELOW), key=lambda side: sum(bool(one.sides[side] and not one.sides[-side]) for one in found))
    chosen, taken = dict[int, list[Region]](), set[tuple[int, int]]()

    def keys(regions: list[Region]) -> set[tuple[int, int]]:
        return {(region.page.number, run.order.start) for region in regions for run in region.runs}

    def free(one: _Found) -> list[int]:
        return [side for side in (usual, -usual) if one.sides[side] and taken.isdisjoint(keys(one.sides[side]))]

    while waiting := [number for number in range(len(found)) if number not in chosen]:
        number = min(
            waiting, key=lambda n: (not found[n].caption.sure, len(free(found[n])), usual not in free(found[n]))
        )
        chosen[number] = found[number].sides[sides[0]] if (sides := free(found[number])) else []
        taken |= keys(chosen[number])
    return [chosen[number] for number in range(len(found))]


def _overleaf(region: Region, document: _Document) -> Region | None:
    """The rest of a table that ends its page, where the next page starts with rows and no caption."""
    page, box = region.page, region.box
    beneath = [run for run in page.runs if run.overlap(box) > 0 and run.top > box.bottom]
    if len(lines_of(beneath)) > 2 or page.number + 1 == len(document.texts):
        return None
    after = replace(document.page(page.number + 1), degrees=page.degrees)
    lines = lines_of([run for run in after.runs if run.overlap(box) > 0])[:4]
    first = next((n for n, line in enumerate(lines) if len(line) > 2), None)
    if first is None or any(_MENTION.match(line[0].text) for line in lines[:first]):
        return None
    start = Box(box.left, box.right, 0, lines[first][0].top - 8)
    return next(iter(regions_beside(after, start, BELOW, [])), None)


def _go_on(grid: PrintedGrid, more: list[Line]) -> bool:
    """Adds the rows of a later page, without the header that it repeats."""
    if len(more[0].entries) != len(grid.lines[0].entries):
        return False
    header = [[entry.text for entry in line.entries] for line in grid.lines[:4]]
    grid.lines += [line for line in more if [entry.text for entry in line.entries] not in header]
    return True


def _grids(document: _Document) -> tuple[list[PrintedGrid], list[Region]]:
    found, grids = _captions(document.found), list[PrintedGrid]()
    tables = _own_tables(found)
    used = [region for regions in tables for region in regions]
    for one, regions in zip(found, tables, strict=True):
        label, text, place = one.caption.label, one.caption.text, one.page.place
        if not regions and not one.caption.continues:
            grids.append(PrintedGrid(label, text, place, why="no rows of text were found beside its caption"))
        for number, region in enumerate(regions, 1):
            why = "rows of numbers go on beyond where it seems to end" if region.cut_short else ""
            grid = PrintedGrid(label + f", part {number}" * (len(regions) > 1), text, place, lines_in(region), why)
            earlier = next((other for other in reversed(grids) if other.label == label and other.lines), None)
            if not (earlier and (one.caption.continues or earlier.caption == text) and _go_on(earlier, grid.lines)):
                grids.append(earlier := grid)
            while region in one.sides[BELOW] + used[len(used) - 1 :] and (rest := _overleaf(region, document)):
                if any(other.page.number == rest.page.number and set(rest.runs) & set(other.runs) for other in used):
                    break
                if not any(map(has_numbers, lines_of(rest.runs))):
                    break
                if not _go_on(earlier, lines_in(rest)):
                    earlier.why = f"it may go on on {rest.page.place}, in other columns"
                used.append(region := rest)
    return grids, used


def _not_found(texts: list[str], grids: list[PrintedGrid]) -> Iterator[PrintedGrid]:
    """Tables that the text names. A number far beyond those that were found is of another paper."""
    known = {grid.label.partition(",")[0].removeprefix("Table ") for grid in grids}
    for number, text in enumerate(texts, 1):
        for name in _MENTION.findall(text):
            if name not in known and name.isdecimal() and int(name) <= len(known) + 1 and not known & {"I", "II"}:
                known.add(name)
                yield PrintedGrid(
                    f"Table {name}", "", f"page {number}", why="it is named there, but no caption was found"
                )


def read_pdf(path: Path) -> Paper:
    require_file(path, MAX_PAPER_BYTES)
    try:
        with closing(pypdfium2.PdfDocument(path)) as opened:
            if len(opened) > MAX_PAGES:
                raise InputError(f"{path}: more than the limit of {MAX_PAGES} pages")
            document, title = _Document(opened), opened.get_metadata_value("Title")
            if sum(len(text.strip()) for text in document.texts) < 20 * len(document.texts):
                raise InputError(
                    f"{path}: has no text layer, as a scanned PDF has none; use its source, or run OCR first"
                )
            grids, regions = _grids(document)
    except pypdfium2.PdfiumError as error:
        raise InputError(f"{path}: not a readable PDF ({error})") from error
    prose = [(f"page {number + 1}", document.prose(number, regions)) for number in range(len(document.texts))]
    return Paper(title, [*grids, *_not_found(document.texts, grids)], prose)
