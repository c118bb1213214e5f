"""What a piece of LaTeX prints, as plain text."""

import logging
import re
from functools import cache
from typing import Any

from pylatexenc import latex2text, latexwalker, macrospec

from citeaudit.audit.readers.grids import GridEntry, tidy

# Each with its arguments, of which the last gives the columns.
TABULARS = {
    **dict.fromkeys(("tabular", "longtable", "NiceTabular", "tblr", "longtblr", "talltblr", "booktabs"), "[{"),
    **dict.fromkeys(("tabu", "longtabu", "supertabular", "xtabular", "tabularray"), "[{"),
    **dict.fromkeys(("tabular*", "tabularx", "tabulary", "xltabular", "NiceTabular*", "NiceTabularX"), "{[{"),
}
_BOLD = "\x01"
# Bold text does not reach into maths.
_PLAIN_MATHS = re.compile(r"(?s)(?!.*\\(?:mathbf|bm|bold|pmb))[^$\d]*\$[^$\\\d]*\d")
_SILENT = """
centering raggedright raggedleft arraybackslash tiny scriptsize footnotesize small normalsize large Large LARGE huge
selectfont it itshape em rm rmfamily sf sffamily tt ttfamily sc scshape sl slshape upshape mdseries normalfont cal
xspace strut noindent indent par relax protect hfill hfil hss vfill smallskip medskip bigskip newline linebreak
nobreak null allowbreak displaystyle textstyle scriptstyle scriptscriptstyle left right big Big bigl bigr leavevmode
unskip unboldmath ignorespaces endhead endfirsthead endfoot endlastfoot hline botrule colrule morecmidrules
footnotemark fi else nonumber begingroup endgroup bgroup egroup rowcolors thinspace enspace negthinspace
tabularnewline maketitle newpage clearpage
"""
_SIGNS = {
    "textminus": "−",
    "textpm": "±",
    "texttimes": "×",
    "textless": "<",
    "textgreater": ">",
    "textdagger": "†",
    "textdaggerdbl": "‡",
    "dag": "†",
    "ddag": "‡",
    "ddagger": "‡",
    "S": "§",
    "P": "¶",
    "textpercent": "%",
    "percent": "%",
    "textuparrow": "↑",
    "textdownarrow": "↓",
    "textasciitilde": "~",
    "textperiodcentered": "·",
    "etal": "et al.",
    **dict.fromkeys(("checkmark", "Checkmark", "CheckmarkBold", "faCheck"), "✓"),
    **dict.fromkeys(("XSolid", "XSolidBrush", "faTimes"), "✗"),
    **dict.fromkeys(("\\", " ", ",", ";", ":", "quad", "qquad"), " "),
    **dict.fromkeys(("!", "-", "/", "@"), ""),
}
# A macro's arguments, and which of them is printed.
MACROS: dict[str, tuple[str, Any]] = {
    **dict.fromkeys(_SILENT.split(), ("", "")),
    **{name: ("", sign) for name, sign in _SIGNS.items()},
    **dict.fromkeys(("textbf", "mathbf", "bm", "boldsymbol", "pmb"), ("{", _BOLD + "%(1)s")),
    **dict.fromkeys(("bf", "bfseries", "boldmath"), ("", _BOLD)),
    **dict.fromkeys(("cite", "citep", "parencite", "autocite", "citealp", "shortcite", "citeyearpar"), ("*[[{", "")),
    **dict.fromkeys(("citet", "newcite", "textcite", "citeauthor", "citealt"), ("*[[{", "[%(4)s]")),
    **dict.fromkeys(("cellcolor", "rowcolor", "color", "arrayrulecolor", "columncolor"), ("[{", "")),
    **dict.fromkeys(("footnote", "tablefootnote", "footnotetext", "thanks", "includegraphics"), ("[{", "")),
    **dict.fromkeys(("phantom", "hphantom", "vphantom", "label", "noalign", "hhline", "Xhline"), ("{", "")),
    **dict.fromkeys(("cline", "cdashline", "rowfont", "SetRow"), ("{", "")),
    **dict.fromkeys(("hspace", "vspace", "ref", "cref", "Cref", "autoref", "eqref"), ("*{", "")),
    **dict.fromkeys(("toprule", "midrule", "bottomrule", "addlinespace", "hdashline", "bigstrut"), ("[", "")),
    **dict.fromkeys(("makecell", "shortstack", "thead", "num", "tablenum", "numprint", "hyperref"), ("[{", "%(2)s")),
    **dict.fromkeys(("textcolor", "colorbox", "rotatebox", "multirowcell"), ("[{{", "%(3)s")),
    **dict.fromkeys(("href", "adjustbox", "hyperlink"), ("{{", "%(2)s")),
    **dict.fromkeys(("uline", "underline", "ul", "hl", "mbox", "hbox", "fbox", "boxed", "smash"), ("{", "%(1)s")),
    **dict.fromkeys(("texttt", "textsf", "textnormal", "textup", "textmd", "mathtt", "mathsf"), ("{", "%(1)s")),
    **dict.fromkeys(("rlap", "llap", "operatorname", "nolinkurl", "url", "lowercase"), ("{", "%(1)s")),
    **dict.fromkeys(("textsuperscript", "tnote"), ("{", "^%(1)s")),
    **dict.fromkeys(("fontsize", "setlength"), ("{{", "")),
    **dict.fromkeys(("SI", "qty"), ("[{{", "%(2)s %(3)s")),
    **dict.fromkeys(("section", "subsection", "subsubsection", "paragraph", "caption"), ("*[{", "")),
    "fontseries": ("{", lambda node: _BOLD if "b" in node.latex_verbatim()[11:] else ""),
    "ding": ("{", lambda node: "✓" if re.search("5[12]", node.latex_verbatim()) else "✗"),
    "\\": ("*[", " "),
    "scalebox": ("{[{", "%(3)s"),
    "resizebox": ("*{{{", "%(4)s"),
    "raisebox": ("{[[{", "%(4)s"),
    "makebox": ("[[{", "%(3)s"),
    "parbox": ("[[[{{", "%(5)s"),
    "diagbox": ("[{{", "%(2)s %(3)s"),
    "specialrule": ("{{{", ""),
    "textsubscript": ("{", "_%(1)s"),
    "cmidrule": ("[{", ""),
    "rule": ("[{{", ""),
    "multicolumn": ("{{{", "%(3)s"),
    "multirow": ("[{[{[{", "%(6)s"),
    "SetCell": ("[{", ""),
}
logging.getLogger("pylatexenc").setLevel(logging.ERROR)


@cache
def _parsers() -> tuple[Any, Any]:
    syntax, printing = latexwalker.get_default_latex_context_db(), latex2text.get_default_latex_context_db()
    syntax.add_context_category(
        "tables",
        prepend=True,
        macros=[macrospec.MacroSpec(name, arguments) for name, (arguments, _) in MACROS.items() if name != "\\"],
        environments=[macrospec.EnvironmentSpec(name, arguments) for name, arguments in TABULARS.items()],
    )
    printed = [latex2text.MacroTextSpec(name, simplify_repl=text, discard=True) for name, (_, text) in MACROS.items()]
    printing.add_context_category("tables", prepend=True, macros=printed)
    # It may print a sign, or take a number that it never prints. With its name left in, its cell is no number.
    printing.set_unknown_macro_spec(latex2text.MacroTextSpec("", simplify_repl=lambda node: f"\\{node.macroname} "))
    return syntax, latex2text.LatexNodes2Text(latex_context=printing)


def nodes_of(text: str) -> list[Any]:
    return latexwalker.LatexWalker(text, latex_context=_parsers()[0]).get_latex_nodes()[0]


def entry_of(nodes: list[Any]) -> GridEntry:
    try:
        text = _parsers()[1].nodelist_to_text(nodes)
    except (AttributeError, IndexError, KeyError, TypeError, ValueError):
        # pylatexenc fails so on a macro that lacks an argument.
        text = "".join(node.latex_verbatim() for node in nodes if node)
    bold = _BOLD in re.split(r"\d", text)[0]
    if bold and _PLAIN_MATHS.match("".join(node.latex_verbatim() for node in nodes if node)):
        bold = False
    return GridEntry(tidy(text.replace(_BOLD, "")), bold)


def plain(text: str) -> str:
    return entry_of(nodes_of(text)).text
