"""The tables and the prose of LaTeX source."""

import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import regex

from citeaudit.audit.readers.grids import Paper, PrintedGrid
from citeaudit.audit.readers.latex.branches import GROUP, blank, typeset_part
from citeaudit.audit.readers.latex.macros import expanded
from citeaudit.audit.readers.latex.printing import MACROS, TABULARS, nodes_of, plain
from citeaudit.audit.readers.latex.source import MISSING_INPUT, read_source
from citeaudit.audit.readers.latex.tabular import lines_of

_CAPTION = regex.compile(
    rf"(?:\\caption(?:of\{{table\}})?\s*(?:\[[^\]]*\])?|\bcaption\s*=|\\tbl\b)\s*{GROUP}", regex.DOTALL
)
_FLOAT = re.compile(
    r"\\begin\{((?:sideways|wrap|special|SC)?table\*?|longtable|longtblr|xltabular)\}.*?\\end\{\1\}"
    r"|\\begin\{((?:wrap)?figure\*?)\}.*?\\end\{\2\}|\\begin\{(minipage|center)\}(?=(?:(?!\\end\{\3\}).)*\\captionof\{table\})"
    r".*?\\end\{\3\}|\\begin\{(tabular[*xy]?|tblr|tabu)\}.*?\\end\{\4\}(?![ \t]*(?:&|\\\\))",
    re.DOTALL,
)
_SUBTABLE = re.compile(r"(?s)\\begin\{sub(?:table|figure)\}.*?\\end\{sub(?:table|figure)\}")
_REFERENCE = re.compile(r"\\(?:([cC]|auto)?ref)\*?\{([^{}]*)\}")
# pylatexenc reads arguments only in braces and square brackets.
_ODD_ARGUMENT = re.compile(
    r"(\\cmidrule(?:\[[^\]]*\])?)\s*\([^)]*\)|(\\begin\{(?:long)?tabu\}) *(?:to|spread)[^{\n]*"
    r"|\\(?:[hv]skip|kern) *-?[\d.]+ *(?:pt|em|ex|mm|cm|in)"
)


def _tabulars(nodes: list[Any]) -> Iterator[Any]:
    for node in filter(None, nodes):
        inner = list(_tabulars(getattr(getattr(node, "nodeargd", None), "argnlist", None) or []))
        inner += _tabulars(getattr(node, "nodelist", None) or [])
        # One that only holds others side by side is no table itself.
        is_frame = any("&" in one.latex_verbatim() and "\\\\" in one.latex_verbatim() for one in inner)
        yield from [node] if getattr(node, "environmentname", None) in TABULARS and not is_frame else inner


def _grids(text: str, places: list[str], captions: list[tuple[str, str]]) -> Iterator[PrintedGrid]:
    """Of one float."""
    tabulars = [one for one in _tabulars(nodes_of(text)) if "&" in one.latex_verbatim()]
    if not tabulars:
        yield from (PrintedGrid(*one, places[0], why="it holds no tabular that can be read") for one in captions)
    captions = captions or [(f"The table at {places[0]}", "")]
    for number, tabular in enumerate(tabulars):
        label, caption = captions[number if len(captions) == len(tabulars) else 0]
        label += "" if len(captions) == len(tabulars) else f", part {number + 1}"
        yield PrintedGrid(label, caption, places[0], lines_of(tabular, text, places))


def _prose(text: str, places: list[str], numbers: dict[str, int]) -> Iterator[tuple[str, str]]:
    def reference(match: re.Match[str]) -> str:
        return f"{'Table ' if match[1] else ''}{numbers[match[2]]}" if match[2] in numbers else "?"

    line = 0
    for paragraph in re.split(r"(?<=\n)(?=[ \t]*\n)", _FLOAT.sub(lambda match: blank(match[0]), text)):
        if paragraph.strip():
            yield places[min(line + 1, len(places) - 1)], plain(_REFERENCE.sub(reference, paragraph))
        line += paragraph.count("\n")


def read_latex(path: Path) -> Paper:
    source = read_source(path)
    text = expanded(typeset_part("\n".join(source.lines)), source.styles, MACROS)
    text = _ODD_ARGUMENT.sub(lambda match: (match[1] or match[2] or "") + blank(match[0]), text)
    title = regex.search(rf"\\(?:\w*t|T)itle\s*(?:\[[^\]]*\])?{GROUP}", text, regex.DOTALL)
    preamble, begin, body = text.rpartition(r"\begin{document}")
    body = body.partition(r"\end{document}")[0]
    grids = [
        PrintedGrid(f"The input {name}", "", place, why="it is not in the paper's folder")
        for name, place in (source.missing[int(number)] for number in MISSING_INPUT.findall(body))
    ]
    text, counter, numbers = blank(preamble + begin) + MISSING_INPUT.sub("", body), count(1), dict[str, int]()
    for match in _FLOAT.finditer(text):
        first = text.count("\n", 0, match.start())
        # A caption inside a subtable takes no number, and a figure's is no table's.
        whole, captions = _SUBTABLE.sub("", match[0]), []
        found = [one for one in _CAPTION.finditer(whole) if not match[2] or "{table}" in one[0][:20]]
        for caption in found:
            captions.append((f"Table {(number := next(counter))}", plain(caption["group"])))
            after = whole[caption.start() :] if len(found) > 1 else whole
            numbers |= dict.fromkeys(re.findall(r"\\label\{([^{}]*)\}", after), number)
        grids += _grids(match[0], source.places[first : first + match[0].count("\n") + 1], captions)
    return Paper(plain(title["group"]) if title else "", grids, list(_prose(text, source.places, numbers)))
