"""The tables of LaTeX source."""

import logging
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import regex
from pylatexenc import latex2text, latexwalker, macrospec

from citeaudit.audit.readers.grids import MAX_SOURCE_BYTES, GridEntry, Line, Paper, PrintedGrid, tidy
from citeaudit.audit.readers.latex_source import LatexSource, read_source

_GROUP = r"(?P<group>\{(?:[^{}\\]++|\\.|(?&group))*+\})"
_DEFINITION = regex.compile(
    rf"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand)\*?\s*\{{?\\(?P<name>[A-Za-z]+)\}}?"
    rf"\s*(?:\[(?P<n>\d)\])?\s*{_GROUP}"
    r"|\\def\\(?P<name>[A-Za-z]+)(?:#(?P<n>\d))*\s*(?P<body>(?&group))",
    regex.DOTALL,
)
_ARGUMENT = regex.compile(rf"\s*{_GROUP}", regex.DOTALL)
_CAPTION = regex.compile(rf"\\caption(?:of\{{table\}})?\s*(?:\[[^\]]*\])?\s*{_GROUP}", regex.DOTALL)
_TABULARS = {
    "tabular": "[{",
    "tabular*": "{[{",
    "tabularx": "{[{",
    "tabulary": "{[{",
    "longtable": "[{",
    "NiceTabular": "[{",
    "tblr": "[{",
}
_FLOAT = re.compile(
    r"\\begin\{((?:sideways|wrap)?table\*?|longtable)\}.*?\\end\{\1\}"
    r"|\\begin\{(figure\*?)\}.*?\\end\{\2\}|\\begin\{(tabular[*xy]?)\}.*?\\end\{\3\}(?![ \t]*(?:&|\\\\))",
    re.DOTALL,
)
_RULES = ("hline", "midrule", "toprule", "bottomrule", "hdashline", "specialrule", "Xhline")
_BOLD = "\x01"
_EXPANSIONS = 6
# A macro's arguments, and which of them is printed.
_MACROS: dict[str, tuple[str, str]] = {
    **dict.fromkeys(("textbf", "mathbf", "bm", "boldsymbol", "pmb"), ("{", _BOLD + "%(1)s")),
    **dict.fromkeys(("bf", "bfseries", "boldmath"), ("", _BOLD)),
    **dict.fromkeys(("cite", "citep", "parencite"), ("*[[{", "")),
    **dict.fromkeys(("citet", "newcite"), ("*[[{", "%(4)s")),
    **dict.fromkeys(("cellcolor", "rowcolor", "color", "footnote", "tablefootnote"), ("[{", "")),
    **dict.fromkeys(("phantom", "hphantom", "label", "cline", "cdashline", "Xhline", "noalign"), ("{", "")),
    **dict.fromkeys(("hspace", "vspace", "ref", "cref", "autoref"), ("*{", "")),
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "addlinespace", "hdashline"), ("[", "")),
    **dict.fromkeys(("makecell", "shortstack", "thead", "num"), ("[{", "%(2)s")),
    **dict.fromkeys(("textcolor", "colorbox", "rotatebox", "scalebox", "parbox"), ("[{{", "%(3)s")),
    **dict.fromkeys(("uline", "underline", "mbox", "texttt", "textsf"), ("{", "%(1)s")),
    "specialrule": ("{{{", ""),
    "textsubscript": ("{", "_%(1)s"),
    **dict.fromkeys(("textsuperscript", "tnote"), ("{", "^%(1)s")),
    "caption": ("*[{", ""),
    "cmidrule": ("[{", ""),
    "rule": ("[{{", ""),
    "multicolumn": ("{{{", "%(3)s"),
    "multirow": ("[{[{[{", "%(6)s"),
}
logging.getLogger("pylatexenc").setLevel(logging.ERROR)


@cache
def _parsers() -> tuple[Any, Any]:
    syntax, printing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    syntax.add_context_category(
        "tables",
        prepend=True,
        macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in _MACROS.items()],
        environments=[macrospec.EnvironmentSpec(name, arguments) for name, arguments in _TABULARS.items()],
    )
    printed = [latex2text.MacroTextSpec(name, simplify_repl=text, discard=True) for name, (_, text) in _MACROS.items()]
    printing.add_context_category("tables", prepend=True, macros=printed)
    return syntax, latex2text.LatexNodes2Text(latex_context=printing)


def _nodes(text: str) -> list[Any]:
    return latexwalker.LatexWalker(text, latex_context=_parsers()[0]).get_latex_nodes()[0]


def _entry(nodes: list[Any]) -> GridEntry:
    text = _parsers()[1].nodelist_to_text(nodes)
    return GridEntry(tidy(text.replace(_BOLD, "")), _BOLD in re.split(r"\d", text)[0])


def _plain(text: str) -> str:
    return _entry(_nodes(text)).text


def _expanded(text: str, macros: dict[str, tuple[int, str]]) -> str:
    """The paper's own macros, replaced as text a few levels deep. Lines stay where they were."""
    for _ in range(_EXPANSIONS):
        parts, position, size = [], 0, len(text)
        for match in re.finditer(r"\\(?:([A-Za-z]+)|.)", text):
            if match[1] in macros and match.start() >= position and size < MAX_SOURCE_BYTES:
                (arguments, body), end = macros[match[1]], match.end()
                for number in range(1, arguments + 1):
                    if (given := _ARGUMENT.match(text, end)) and len(body) * len(given[0]) < MAX_SOURCE_BYTES:
                        body, end = body.replace(f"#{number}", given["group"][1:-1]), given.end()
                parts += [text[position : match.start()], body, "{}" if body[-1:].isalpha() else ""]
                position, size = end, size + len(body)
        text = "".join(parts) + text[position:]
    return re.sub(r"(\\cmidrule(?:\[[^\]]*\])?)\s*\([^)]*\)", r"\1", text)


def _tabulars(nodes: list[Any]) -> Iterator[Any]:
    for node in filter(None, nodes):
        if getattr(node, "environmentname", None) in _TABULARS:
            yield node
        else:
            yield from _tabulars(getattr(getattr(node, "nodeargd", None), "argnlist", None) or [])
            yield from _tabulars(getattr(node, "nodelist", None) or [])


def _span(nodes: list[Any], macro: str, argument: int) -> int:
    node = next((node for node in nodes if getattr(node, "macroname", "") == macro and node.nodeargd), None)
    size = node and _entry([node.nodeargd.argnlist[argument]]).text
    return min(int(size), 100) if size and re.fullmatch(r"[1-9]\d{0,3}", size) else 1


def _lines(tabular: Any, text: str, places: list[str]) -> Iterator[Line]:
    cells, ruled, start, below = [list[Any]()], False, None, dict[int, tuple[int, GridEntry]]()
    for node in [*tabular.nodelist, None]:
        name = getattr(node, "macroname", None)
        if name in _RULES:
            ruled = True
        elif node and getattr(node, "specials_chars", None) == "&":
            cells.append([])
            start = start or node.pos
        elif node and name not in ("\\", "tabularnewline"):
            cells[-1].append(node)
        else:
            entries: list[GridEntry] = []
            for cell in cells:
                entry, (left, above) = _entry(cell), below.pop(len(entries), (0, GridEntry()))
                left, entry = (_span(cell, "multirow", 1), entry) if entry.text else (left, above)
                below |= {len(entries): (left - 1, entry)} if left > 1 else {}
                entries += [entry] * _span(cell, "multicolumn", 0)
            if any(entry.text for entry in entries):
                line = text.count("\n", 0, start or (node or tabular).pos)
                yield Line(entries, places[min(line, len(places) - 1)], ruled)
                ruled = False
            cells, start = [[]], None


def _grids(text: str, places: list[str], labels: Iterator[str]) -> Iterator[PrintedGrid]:
    """Of one float. A caption inside a subtable takes no number."""
    whole = re.sub(r"(?s)\\begin\{subtable\}.*?\\end\{subtable\}", "", text)
    captions = [(next(labels), _plain(match["group"])) for match in _CAPTION.finditer(whole)]
    tabulars = list(_tabulars(_nodes(text)))
    captions = captions or [(f"The table at {places[0]}", "")]
    if not tabulars:
        yield from (
            PrintedGrid(*caption, places[0], why="it holds no tabular that can be read") for caption in captions
        )
    for number, tabular in enumerate(tabulars):
        label, caption = captions[number if len(captions) == len(tabulars) else 0]
        label += "" if len(captions) == len(tabulars) else f", part {number + 1}"
        yield PrintedGrid(label, caption, places[0], list(_lines(tabular, text, places)))


def _prose(text: str, source: LatexSource) -> Iterator[tuple[str, str]]:
    line = 0
    for paragraph in re.split(r"(?<=\n)(?=[ \t]*\n)", _FLOAT.sub(lambda match: "\n" * match[0].count("\n"), text)):
        if re.search(r"\bfrom\b[^.]{0,40}\d", paragraph, re.IGNORECASE):
            yield source.places[min(line + 1, len(source.places) - 1)], paragraph
        line += paragraph.count("\n")


def read_latex(path: Path) -> Paper:
    source = read_source(path)
    text, labels = "\n".join(source.lines), (f"Table {number}" for number in range(1, MAX_SOURCE_BYTES))
    macros = {
        match["name"]: (int(match["n"] or 0), (match["body"] or match["group"])[1:-1].replace("\n", " "))
        for match in _DEFINITION.finditer(text)
        if match["name"] not in _MACROS
    }
    grids = [
        PrintedGrid(f"The input {name}", "", place, why="it is not in the paper's folder")
        for name, place in source.missing
    ]
    for match in _FLOAT.finditer(text, max(text.find(r"\begin{document}"), 0)):
        if not match[2] or r"\captionof{table}" in match[0]:
            first = text.count("\n", 0, match.start())
            places = source.places[first : first + match[0].count("\n") + 1]
            grids += _grids(_expanded(match[0], macros), places, labels)
    title = regex.search(rf"\\(?:\w*t|T)itle\s*(?:\[[^\]]*\])?{_GROUP}", text, regex.DOTALL)
    prose = [(place, _plain(_expanded(paragraph, macros))) for place, paragraph in _prose(text, source)]
    return Paper(_plain(_expanded(title["group"], macros)) if title else "", grids, prose)
