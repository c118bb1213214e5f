"""What a PDF page draws: its words and its rules, read upright or with the page turned."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from citeaudit.audit.readers.grids import PageBox
from citeaudit.audit.readers.pdf.layout import Box, TextRun, joined, runs_of

# Stands for a glyph that the file gives no letter for.
UNKNOWN = "\ufffd"
_BOLD_FONT = re.compile(
    r"bold|medi|black|demi|heavy|(?:CM|SF|LM|EC)(?:SS)?(?:BX?|BI|BL|SX|RB|XC)(?:TI|SL)?\d|CMMIB|CMBSY|Lib\w*[TO][BZ]"
    r"|[-+.]Bd?I?$|txb|Bol$",
    re.IGNORECASE,
)
_COMBINING = "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030c\u0327\u030a\u030b"
_ACCENTS = dict(zip("´`¨ˆ˜¯˘˙ˇ¸˚˝", _COMBINING, strict=True))
_THICKEST_RULE = 2.6
_MOST_OBJECTS = 20_000
# Left, bottom, right and top.
Corners = tuple[float, float, float, float]


class _Style(NamedTuple):
    size: float
    degrees: int
    bold: bool


@dataclass
class _Word:
    """In the page's own points: where its baseline starts, and how long that is."""

    text: str
    style: _Style
    x: float
    y: float
    length: float
    order: range


def _style_at(text: Any, index: int, drawn: Any) -> _Style:
    name, matrix, box = ctypes.create_string_buffer(200), pdfium.FS_MATRIX(), pdfium.FS_RECTF()
    pdfium.FPDFText_GetFontInfo(text, index, name, len(name), None)
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    size = pdfium.FPDFText_GetFontSize(text, index) * math.hypot(matrix.c, matrix.d)
    if size < 2:
        # A bitmap font has no size but that of its glyphs.
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        size = max(abs(box.top - box.bottom), 2)
    # Word makes a font that has no bold form look so by stroking it.
    stroked = pdfium.FPDFTextObj_GetTextRenderMode(drawn) == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    bold = stroked or bool(_BOLD_FONT.search(name.value.decode(errors="replace")))
    return _Style(size, round(math.degrees(math.atan2(matrix.b, matrix.a))) % 360, bold)


def _letter(text: pypdfium2.PdfTextPage, index: int, code: int, style: _Style) -> str:
    """Some publishers' fonts give their minus sign as a control character, or as a 2. Its shape gives it away."""
    if code == 2:
        return "-"
    if 0xD800 <= code < 0xDC00:
        code = 0x10000 + (code - 0xD800) * 0x400 + pdfium.FPDFText_GetUnicode(text, index + 1) % 0x400
    letter = chr(code) if code < 0x110000 and unicodedata.category(chr(code))[0] != "C" else UNKNOWN
    if letter in ("2", UNKNOWN):
        left, bottom, right, top = text.get_charbox(index)
        long, short = (right - left, top - bottom)[:: -1 if style.degrees % 180 else 1]
        if short < 0.15 * style.size < long / 2:
            return "−"
    return letter


def _words(text: pypdfium2.PdfTextPage) -> list[_Word]:
    words, styles, spaced = list[_Word](), dict[int, _Style](), True
    x, y, box, raw = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF(), text.raw
    for index in range(text.count_chars()):
        code = pdfium.FPDFText_GetUnicode(raw, index)
        if 0xDC00 <= code < 0xE000:
            continue
        if code in (10, 13, 32, 160) or not (drawn := pdfium.FPDFText_GetTextObject(raw, index)):
            spaced = True
            continue
        if (address := ctypes.addressof(drawn.contents)) not in styles:
            styles[address] = _style_at(raw, index, drawn)
        style = styles[address]
        letter = chr(code) if 32 < code < 127 and code != 50 else _letter(text, index, code, style)
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        pdfium.FPDFText_GetLooseCharBox(raw, index, box)
        cos, sin = math.cos(math.radians(style.degrees)), math.sin(math.radians(style.degrees))
        length = box.right - box.left if abs(cos) > abs(sin) else box.top - box.bottom
        if words and not spaced and (last := words[-1]).style.degrees == style.degrees:
            along = (x.value - last.x) * cos + (y.value - last.y) * sin
            across = (y.value - last.y) * cos - (x.value - last.x) * sin
            level = abs(across) < style.size / 12 or letter in _ACCENTS or last.text[-1] in _ACCENTS
            if level and -style.size < along - last.length < 0.15 * style.size:
                last.style = last.style if re.search(r"\w", last.text) else style
                last.text, last.order = last.text + letter, range(last.order.start, index + 1)
                last.length = max(last.length, along + length)
                continue
        words.append(_Word(letter, style, x.value, y.value, length, range(index, index + 1)))
        spaced = False
    return words


def _spelled(text: str) -> str:
    """TeX draws an accent before its letter. NFKC undoes ligatures, but would join a raised digit to its number."""
    if text.isascii():
        return text
    text = re.sub(f"([{''.join(_ACCENTS)}])(\\w)", lambda match: match[2] + _ACCENTS[match[1]], text)
    return unicodedata.normalize("NFKC", re.sub(r"(?<=\d)(?=[⁻⁰¹²³⁴-⁹])(?<![⁰¹²³⁴-⁹])", "^", text))


def _drawn_boxes(page: pypdfium2.PdfPage) -> Iterator[Corners]:
    """Of its paths. A page of very many is a plot's, whose later ones are left out."""
    edges = [ctypes.c_float() for _ in range(4)]
    count = pdfium.FPDFPage_CountObjects(page)
    for number in range(min(count, _MOST_OBJECTS)):
        drawn = pdfium.FPDFPage_GetObject(page, number)
        if pdfium.FPDFPageObj_GetType(drawn) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(drawn, *edges)
            yield edges[0].value, edges[1].value, edges[2].value, edges[3].value


def _without_line_numbers(runs: list[TextRun]) -> list[TextRun]:
    """They count up in a margin: drawn all together as a ruler, or each with its line of prose."""
    margins: dict[tuple[int, int], list[int]] = {}
    for at, run in enumerate(runs):
        if run.text.isdecimal() and len(run.text) < 6 and not run.turned:
            margins.setdefault((round(run.right / 12), round(run.size)), []).append(at)
    dropped = set[int]()
    for places in margins.values():
        values = [int(runs[at].text) for at in places]
        steps = sum(b - a in (1, 5) for a, b in pairwise(values))
        beside = [(at, near) for at in places for near in (at - 1, at + 1) if 0 <= near < len(runs)]
        numbering = {
            at
            for at, near in beside
            if near in places or (len(runs[near].parts) > 7 and abs(runs[near].middle - runs[at].middle) < 4)
        }
        if steps >= max(3, 0.7 * len(places)) and len(numbering) > len(places) / 2:
            dropped.update(places)
    return [run for at, run in enumerate(runs) if at not in dropped]


@dataclass(frozen=True)
class LaidOutPage:
    """As it is read when turned by so many `degrees`, which is how a sideways table is upright."""

    number: int
    _corners: Corners
    _words: list[_Word]
    _paths: list[Corners]
    degrees: int = 0

    @property
    def directions(self) -> list[int]:
        """Those in which much of it is written."""
        times = Counter(word.style.degrees for word in self._words)
        return [degrees for degrees in (0, 90, 270) if times[degrees] > (20 if degrees else 0)]

    def _seen(self, left: float, bottom: float, right: float, top: float) -> Box:
        west, south, east, north = self._corners
        if self.degrees == 90:
            return Box(bottom - south, top - south, left - west, right - west)
        if self.degrees == 270:
            return Box(north - top, north - bottom, east - right, east - left)
        return Box(left - west, right - west, north - top, north - bottom)

    def box_on_page(self, box: Box) -> PageBox:
        west, south, east, north = self._corners
        if self.degrees == 90:
            return PageBox(self.number, west + box.top, south + box.left, west + box.bottom, south + box.right)
        if self.degrees == 270:
            return PageBox(self.number, east - box.bottom, north - box.right, east - box.top, north - box.left)
        return PageBox(self.number, west + box.left, north - box.bottom, west + box.right, north - box.top)

    @property
    def place(self) -> str:
        return f"page {self.number + 1}"

    @property
    def sheet(self) -> Box:
        return self._seen(*self._corners)

    def _run(self, word: _Word) -> TextRun:
        size, degrees, bold = word.style
        cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
        # A slanted heading belongs to the column where it starts.
        length = word.length if degrees % 90 == 0 else min(word.length, size)
        corners = [(along, up) for along in (0, length) for up in (-size / 4, 3 * size / 4)]
        xs = [word.x + along * cos - up * sin for along, up in corners]
        ys = [word.y + along * sin + up * cos for along, up in corners]
        box, turned = self._seen(min(xs), min(ys), max(xs), max(ys)), degrees != self.degrees
        return TextRun(box.left, box.right, box.top, box.bottom, _spelled(word.text), size, word.order, bold, turned)

    @cached_property
    def runs(self) -> list[TextRun]:
        words, before = list[TextRun](), None
        for word in self._words:
            run = self._run(word)
            if run.turned and before and _in_one_line(before, word):
                run = replace(joined([words[-1], run], f"{words.pop().text} {run.text}"), parts=())
            words.append(run)
            before = word
        return _without_line_numbers(runs_of(words, self.uprights))

    @cached_property
    def rules(self) -> list[Box]:
        """The level ones, with the pieces of each joined."""
        boxes = (self._seen(*path) for path in self._paths)
        rules: list[Box] = []
        thin = (box for box in boxes if box.bottom - box.top < _THICKEST_RULE and box.width > 4)
        for rule in sorted(thin, key=lambda box: (round(box.middle), box.left)):
            if rules and abs(rules[-1].middle - rule.middle) < 1 and rules[-1].overlap(rule) > -1:
                rules[-1] = replace(rules[-1], right=max(rule.right, rules[-1].right))
            else:
                rules.append(rule)
        return rules

    @cached_property
    def uprights(self) -> list[Box]:
        boxes = (self._seen(*path) for path in self._paths)
        return [box for box in boxes if box.width < _THICKEST_RULE and box.bottom - box.top > 4][:2000]


def _in_one_line(before: _Word, word: _Word) -> bool:
    angle = math.radians(word.style.degrees)
    end = (before.x + before.length * math.cos(angle), before.y + before.length * math.sin(angle))
    return before.style.degrees == word.style.degrees and math.dist(end, (word.x, word.y)) < 0.7 * word.style.size


def read_page(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, number: int) -> LaidOutPage:
    words = [word for word in _words(text) if math.isfinite(word.style.size + word.x + word.y + word.length)]
    usual = median(word.style.size for word in words) if words else 0
    # A watermark is far larger than the text.
    kept = [word for word in words if word.style.size < max(2.2 * usual, 20)]
    return LaidOutPage(number, page.get_cropbox(), kept, list(_drawn_boxes(page)))
