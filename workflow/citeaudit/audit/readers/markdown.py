"""The tables of a Markdown file."""

import re
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from citeaudit.audit.readers.grids import MAX_SOURCE_BYTES, TABLE_NUMBER, GridEntry, Line, Paper, PrintedGrid, tidy
from citeaudit.files import read_text

_HTML = {"<sub>": "_", "<sup>": "^", "<br>": " "}
_CAPTION = re.compile(rf"(Table (?:{TABLE_NUMBER}))(?:[:.|]|$)\s*(.*)", re.IGNORECASE)


def _entry(inline: Token) -> GridEntry:
    parts = inline.children or []
    text = "".join(
        _HTML.get(p.content, "") if p.type == "html_inline" else p.content or " " * p.type.endswith("break")
        for p in parts
    )
    bold = re.match(r"\D*?(?:\*\*|__|<b>|<strong>|\\(?:math|text)bf)", inline.content)
    text = re.sub(r"\\(?:math|text)bf|[${}]", "", text.replace(r"\pm", "±"))
    return GridEntry(tidy(text), bool(bold))


def read_markdown(path: Path) -> Paper:
    blocks: list[PrintedGrid | tuple[str, str]] = []
    title, last = "", ""
    for token in MarkdownIt("commonmark").enable("table").parse(read_text(path, limit=MAX_SOURCE_BYTES)):
        place = f"line {token.map[0] + 1}" if token.map else ""
        if token.type == "table_open" or (token.type == "html_block" and "<table" in token.content.lower()):
            why = "" if token.tag else "it is written in HTML"
            blocks.append(grid := PrintedGrid(f"The table at {place}", "", place, why=why))
        elif token.type == "tr_open":
            grid.lines.append(Line([], place, len(grid.lines) == 1))
        elif token.type == "inline" and last in ("th", "td"):
            grid.lines[-1].entries.append(_entry(token))
        elif token.type == "inline":
            blocks.append((place, _entry(token).text))
            title = title or (_entry(token).text if last == "h1" else "")
        last = token.tag
    captions = {n: found for n, b in enumerate(blocks) if isinstance(b, tuple) and (found := _CAPTION.match(b[1]))}
    grids = {n: block for n, block in enumerate(blocks) if isinstance(block, PrintedGrid)}
    side = max((-1, 1), key=lambda step: sum(n + step in captions for n in grids))
    for n, grid in grids.items():
        if caption := captions.get(n + side):
            grid.label, grid.caption = caption.groups()
    return Paper(title, list(grids.values()), [block for block in blocks if isinstance(block, tuple)])
