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
from citeaudit.audit.readers.pdf.page import LaidOutPage, read_page
from citeaudit.audit.readers.pdf.regions import ABOVE, BELOW, Region, region_overleaf, regions_beside, regions_unnamed
from citeaudit.errors import InputError
from citeaudit.files import require_file

MAX_PAGES = 500
# No sentence runs over a table.
BREAK = "\n\n"
_MENTION = re.compile(rf"\b{TABLE_WORD} ?({TABLE_NUMBER})")
_MAY_BE_A_CAPTION = re.compile(rf"(?:{TABLE_WORD}|(?m:^)table) ?(?:{TABLE_NUMBER})(?![,)\d]| [a-z]{{2}})")
_MAY_BE_ROWS = re.compile(r"(?m)(?:^[^\n]{0,200}[A-Za-z][^\n]{0,200} [\d.]*\d\.\d+\W{0,3}\n){2}")


@dataclass(frozen=True)
class _Found:
    """A caption, and the tables that stand above it and below it."""

    caption: Caption
    page: LaidOutPage
    sides: dict[int, list[Region]]


class _Document:
    """Only the pages that may hold a table are laid out."""

    def __init__(self, document: pypdfium2.PdfDocument) -> None:
        self._document, self._pages = document, dict[int, LaidOutPage]()
        self.texts = list[str]()
        for number, page in enumerate(document):
            with closing(page), closing(page.get_textpage()) as text:
                self.texts.append(text.get_text_range().replace("\ufffe", ""))
                if _MAY_BE_A_CAPTION.search(self.texts[-1]) or _MAY_BE_ROWS.search(self.texts[-1]):
                    self._pages[number] = read_page(page, text, number)
        self.laid_out = list(self._pages.values())
        self.found = [one for page in self.laid_out for one in _on_page(page)]

    def page(self, number: int) -> LaidOutPage:
        if number not in self._pages:
            with closing(self._document[number]) as page, closing(page.get_textpage()) as text:
                self._pages[number] = read_page(page, text, number)
        return self._pages[number]

    def prose(self, number: int, tables: list[Region]) -> str:
        if number not in self._pages:
            return " ".join(self.texts[number].split())
        captions = [one.caption for one in self.found if one.page.number == number and one.caption.sure]
        floats = {at for page, at in _keys(tables) if page == number}
        floats |= {run.order.start for caption in captions for run in caption.runs}
        text = " ".join(BREAK if run.order.start in floats else run.text for run in self._pages[number].runs)
        return re.sub(f"(?:{BREAK} ?)+", BREAK, re.sub(r"(?<=[a-z])- (?=[a-z])", "", text))


def _on_page(upright: LaidOutPage) -> Iterator[_Found]:
    for degrees in upright.directions:
        page = replace(upright, degrees=degrees) if degrees else upright
        captions = list(captions_on(page))
        sure = [caption for caption in captions if caption.sure]
        for caption in captions:
            yield _Found(caption, page, {s: regions_beside(page, caption, s, sure) for s in (ABOVE, BELOW)})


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


def _keys(regions: list[Region]) -> set[tuple[int, int]]:
    return {key for region in regions for key in region.keys}


def _own_tables(found: list[_Found]) -> list[list[Region]]:
    """No table has two captions. Those with a table on one side only choose first, and give away the usual side."""
    usual = max((ABOVE, BELOW), key=lambda side: sum(bool(one.sides[side] and not one.sides[-side]) for one in found))
    chosen, taken = dict[int, list[Region]](), set[tuple[int, int]]()

    def free(number: int) -> list[int]:
        sides = found[number].sides
        return [side for side in (usual, -usual) if sides[side] and taken.isdisjoint(_keys(sides[side]))]

    for page in dict.fromkeys(one.page.number for one in found):
        while waiting := [n for n, one in enumerate(found) if one.page.number == page and n not in chosen]:
            number = min(waiting, key=lambda n: (not found[n].caption.sure, len(free(n)), usual not in free(n)))
            chosen[number] = found[number].sides[free(number)[0]] if free(number) else []
            taken |= _keys(chosen[number])
    return [chosen[number] for number in range(len(found))]


def _go_on(grid: PrintedGrid, more: list[Line]) -> bool:
    """Adds the rows of a later page, without the header that it repeats."""
    if len(more[0].entries) != len(grid.lines[0].entries):
        return False
    header = [[entry.text for entry in line.entries] for line in grid.lines[:4]]
    grid.lines += [line for line in more if [entry.text for entry in line.entries] not in header]
    return True


def _follow(grid: PrintedGrid, region: Region, document: _Document, used: list[Region]) -> None:
    """Over the later pages that it goes on on with no caption."""
    while region.ends_its_page and region.page.number + 1 < len(document.texts):
        rest = region_overleaf(region, replace(document.page(region.page.number + 1), degrees=region.page.degrees))
        if not rest or rest.keys & _keys(used):
            return
        if not _go_on(grid, lines_in(rest)):
            grid.why = f"rows in other columns follow it on {rest.page.place}"
        used.append(region := rest)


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
            whole = next((other for other in reversed(grids) if other.label == label and other.lines), None)
            if not (whole and (one.caption.continues or whole.caption == text) and _go_on(whole, grid.lines)):
                grids.append(whole := grid)
            _follow(whole, region, document, used)
    for page in document.laid_out:
        for region in regions_unnamed(page, _keys(used)):
            grids.append(PrintedGrid(f"The table at {page.place}", "", page.place, lines_in(region)))
            used.append(region)
    return grids, used


def _not_found(texts: list[str], grids: list[PrintedGrid]) -> Iterator[PrintedGrid]:
    """Tables that the text names. A number far beyond those that were found is of another paper."""
    known = {grid.label.partition(",")[0].removeprefix("Table ").rstrip("abcdef") for grid in grids}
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
