"""The tables and the prose of a Markdown file."""

import re
from collections.abc import Iterator
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeaudit.audit.readers.grids import MAX_SOURCE_BYTES, TABLE_NUMBER, TABLE_WORD, Line, Paper, PrintedGrid
from citeaudit.audit.readers.html import entry_in, tables_in
from citeaudit.files import read_text

_CAPTION = re.compile(rf"{TABLE_WORD} ?({TABLE_NUMBER})(?:[:.|]|$| [-–—] )\s*(.*)", re.IGNORECASE)
_DASHES = re.compile(r" *-{2,}(?: +-{2,})+ *")
_PARSER = MarkdownIt("commonmark").enable("table")
Block = PrintedGrid | tuple[str, str]


def _with_bars(lines: list[str]) -> list[str]:
    """Pandoc's simple tables, whose columns only a line of dashes marks, as tables with bars on the same lines."""
    for number, dashes in enumerate(lines):
        if number and _DASHES.fullmatch(dashes) and lines[number - 1].strip():
            starts = [0, *(match.start() for match in re.finditer("-+", dashes) if dashes[: match.start()].strip())]
            end = next((n for n in range(number, len(lines)) if not lines[n].strip()), len(lines))
            for at in range(number - 1, end):
                cells = [lines[at][a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
                closing = at > number and _DASHES.fullmatch(lines[at])
                lines[at] = "" if closing else f"| {' | '.join(cells)} |"
    return lines


def _html_of(inline: Token) -> str:
    return _PARSER.renderer.render([inline], _PARSER.options, {})


def _blocks(tokens: list[Token], lines: list[str]) -> Iterator[Block]:
    last, html_end = "", 0
    for token in tokens:
        first = token.map[0] if token.map else html_end
        place = f"line {first + 1}"
        if first < html_end:
            continue
        if token.type == "html_block" and "<table" in token.content.lower():
            # An empty line ends a block of HTML, but not its table.
            start = first + token.content.lower().rpartition("<table")[0].count("\n")
            html_end = next((n + 1 for n in range(start, len(lines)) if "</table" in lines[n].lower()), len(lines))
            yield from tables_in("\n".join(lines[first:html_end]), first)
        elif token.type == "table_open":
            yield (grid := PrintedGrid(f"The table at {place}", "", place))
        elif token.type == "tr_open":
            grid.lines.append(Line([], place, len(grid.lines) == 1))
        elif token.type == "inline" and last in ("th", "td"):
            grid.lines[-1].entries.append(entry_in(_html_of(token)))
        elif token.type == "inline":
            yield place, entry_in(_html_of(token)).text
        last = token.tag


def read_markdown(path: Path) -> Paper:
    lines = _with_bars(re.split(r"\r\n?|\n", read_text(path, limit=MAX_SOURCE_BYTES)))
    tokens = _PARSER.parse("\n".join(lines))
    title = next((entry_in(_html_of(tokens[n + 1])).text for n, token in enumerate(tokens) if token.tag == "h1"), "")
    blocks = list(_blocks(tokens, lines))
    captions = {n: found for n, b in enumerate(blocks) if isinstance(b, tuple) and (found := _CAPTION.match(b[1]))}
    grids = {n: block for n, block in enumerate(blocks) if isinstance(block, PrintedGrid)}
    side = max((-1, 1), key=lambda step: sum(n + step in captions for n in grids))
    for n, grid in grids.items():
        if caption := _CAPTION.match(grid.caption) or captions.get(n + side):
            grid.label, grid.caption = f"Table {caption[1]}", caption[2]
    return Paper(title, list(grids.values()), [block for block in blocks if isinstance(block, tuple)])
