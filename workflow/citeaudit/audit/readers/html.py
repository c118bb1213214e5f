"""The HTML inside a Markdown file: its tables, and what a cell prints."""

import re
from html.parser import HTMLParser

from citeaudit.audit.readers.grids import MAX_SPAN, GridEntry, Line, PrintedGrid, SpanningEntry, lines_from_spans, tidy

_MARKS = {"sub": "_", "sup": "^", "br": " ", "b": "\x01", "strong": "\x01"}
_MATH = {r"\pm": "±", r"\times": "×", r"\uparrow": "↑", r"\downarrow": "↓", r"\%": "%", r"\dagger": "†"}


class _Reader(HTMLParser):
    def __init__(self, first_line: int = 0) -> None:
        super().__init__()
        self.grids, self._first_line, self._text = list[PrintedGrid](), first_line, list[str]()
        self._rows, self._lines, self._in_cell = list[list[SpanningEntry]](), list[Line](), False

    def entry(self) -> GridEntry:
        """Of the text since the last one."""
        text, self._text = "".join(self._text), []
        for written, sign in _MATH.items():
            text = text.replace(written, sign)
        bold = re.match(r"\D*?(?:\x01|\*\*|\\(?:math|text)bf)", text)
        return GridEntry(tidy(re.sub(r"\\(?:math|text)bf|[${}\x01]|\*\*(.*?)\*\*", r"\1", text)), bool(bold))

    def handle_data(self, data: str) -> None:
        self._text.append(data)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        place = f"line {self._first_line + self.getpos()[0]}"
        self._text.append(_MARKS.get(tag, ""))
        if tag in ("table", "caption", "tr", "td", "th"):
            self._end_cell()
        if tag == "table":
            self.grids.append(PrintedGrid(f"The table at {place}", "", place))
        elif tag == "tr":
            self._rows.append([])
            self._lines.append(Line([], place))
        elif tag in ("td", "th") and self._rows:
            spans = (re.match(r"\s*[1-9]\d{0,5}", dict(attrs).get(name) or "") for name in ("colspan", "rowspan"))
            across, down = (min(int(span[0]), MAX_SPAN) if span else 1 for span in spans)
            self._rows[-1].append(SpanningEntry(GridEntry(), across, down))
            self._in_cell = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "caption" and self.grids:
            self.grids[-1].caption = self.entry().text
        elif tag in ("td", "th", "tr", "table"):
            self._end_cell()
        if tag == "table" and self.grids and self._rows:
            self.grids[-1].lines = lines_from_spans(self._lines, self._rows, covered_are_written=False)
            self._rows, self._lines = [], []

    def _end_cell(self) -> None:
        entry = self.entry()
        if self._in_cell:
            self._rows[-1][-1].entry, self._in_cell = entry, False


def entry_in(html: str) -> GridEntry:
    (reader := _Reader()).feed(html)
    reader.close()
    return reader.entry()


def tables_in(html: str, first_line: int) -> list[PrintedGrid]:
    (reader := _Reader(first_line)).feed(f"{html}</table>")
    return reader.grids
