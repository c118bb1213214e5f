"""Model-written tables of random numbers, typeset in publishers' templates. Needs pdflatex and those classes."""

import random
import subprocess
from pathlib import Path
from statistics import fmean

from benchmarks.papers.corpus import Pair

_CLASSES = {
    "article": r"\documentclass{article}",
    "two-columns": r"\documentclass[twocolumn]{article}\usepackage{times}",
    "line-numbers": r"\documentclass{article}\usepackage{mathpazo,lineno}\linenumbers",
    "IEEEtran": r"\documentclass[conference]{IEEEtran}",
    "llncs": r"\documentclass{llncs}",
    "elsarticle": r"\documentclass[5p]{elsarticle}",
    "revtex": r"\documentclass[reprint]{revtex4-2}",
    "journal": r"\documentclass{article}\usepackage[labelsep=newline,singlelinecheck=off,labelfont=bf]{caption}",
}
_PACKAGES = r"\usepackage{booktabs,multirow,makecell,graphicx,rotating}\begin{document}"
_PROSE = "We train 3 models on 12 tasks, and report the mean of 5 runs of each of them. " * 14 + "\n\n"
_SYSTEMS = ["Pike", "Heron (small)", "Otter 2 7B", "+ retrieval", "Marten-XL", "Lynx w/o cache", "Wren", "Newt v1.5"]
_SETS = ["Arbel", "Brisk QA", "Corve-100", "Dunmar", "Eskin", "Fallow"]
_CELLS = ["{:.1f}", "{:.2f}", r"{:.1f}$_{{\pm 0.4}}$", r"{:.1f} $\pm$ 1.2", r"{:.1f}\%", "{:.1f} (0.3)", "$-${:.1f}"]


def _header(draw: random.Random, labels: int, groups: list[str], names: list[str]) -> str:
    corner = ["Size", "Model"][-labels:]
    if not groups:
        stacked = draw.random() < 0.4
        written = [rf"\makecell{{{name}\\score}}" if stacked else name for name in names]
        return " & ".join([*corner, *written, "Avg."]) + r" \\"
    each, spans = len(names) // len(groups), draw.random() < 0.5
    outer = [rf"\multirow{{2}}{{*}}{{{name}}}" if spans else "" for name in [*corner, "Avg."]]
    inner = ["" if spans else name for name in [*corner, "Avg."]]
    top = [*outer[:-1], *(rf"\multicolumn{{{each}}}{{c}}{{{group}}}" for group in groups), outer[-1]]
    starts = range(labels + 1, labels + len(names), each)
    rules = "".join(rf"\cmidrule(lr){{{start}-{start + each - 1}}}" for start in starts) * (draw.random() < 0.6)
    return rf"{' & '.join(top)} \\ {rules} {' & '.join([*inner[:-1], *names, inner[-1]])} \\"


def _body(draw: random.Random, labels: int, columns: int) -> str:
    cell, label = draw.choice(_CELLS), draw.choice(["spans", "turned", "first", "heading"])
    blocks, systems = [], draw.sample(_SYSTEMS, draw.choice([3, 4]))
    for size in ("Small", "Large"):
        values = [[round(draw.uniform(10, 95), 2) for _ in range(columns)] for _ in systems]
        values = [[*row, fmean(row)] for row in values]
        shown = rf"\rotatebox{{90}}{{{size}}}" if label == "turned" else size
        first = size if label in ("first", "heading") else rf"\multirow{{{len(systems)}}}{{*}}{{{shown}}}"
        lines = [rf"\multicolumn{{{columns + 2}}}{{l}}{{\emph{{{size} models}}}}"] * (labels == 1)
        for number, (system, row) in enumerate(zip(systems, values, strict=True)):
            best = [value == max(other[at] for other in values) and "-" not in cell for at, value in enumerate(row)]
            cells = [rf"\textbf{{{cell.format(v)}}}" if b else cell.format(v) for v, b in zip(row, best, strict=True)]
            lines.append(" & ".join([*[first * (number == 0)] * (labels - 1), system, *cells]))
        blocks.append("".join(rf"{line} \\ " for line in lines))
    return r"\midrule ".join(blocks)


def _float(draw: random.Random) -> str:
    labels, groups = draw.choice([1, 2]), draw.sample(_SETS, draw.choice([0, 0, 2]))
    names = draw.choice([["Dev", "Test"], ["Top-1", "Top-5"]]) * len(groups) or draw.sample(_SETS, 3)
    columns = "l" * labels + draw.choice("cr") * (len(names) + 1)
    inside = rf"\toprule {_header(draw, labels, groups, names)} \midrule {_body(draw, labels, len(names))} \bottomrule"
    if draw.random() < 0.3:
        columns, inside = f"|{'|'.join(columns)}|", inside.replace("toprule", "hline").replace("midrule ", "hline ")
    gap = draw.choice([3, 6, 6])
    tabular = rf"\setlength{{\tabcolsep}}{{{gap}pt}}\begin{{tabular}}{{{columns}}}{inside}\end{{tabular}}"
    caption = rf"\caption{{{'Accuracy on the test sets, as Table 1 has too. ' * draw.choice([1, 4])}}}"
    kind = draw.choice(["table", "table", "table*", "table*", "sidewaystable*"])
    tabular = rf"\resizebox{{0.95\linewidth}}{{!}}{{{tabular}}}" if kind == "table" else rf"\small {tabular}"
    return rf"\begin{{{kind}}}\centering {caption}\smallskip {tabular}\end{{{kind}}}"


def typeset_pairs(folder: Path, seed: str) -> list[Pair]:
    found = []
    for name, preamble in _CLASSES.items():
        draw, source = random.Random(f"{seed} {name}"), folder / f"{name}.tex"
        floats = "".join(_PROSE + _float(draw) + "\n\n" for _ in range(6))
        source.write_text(rf"{preamble}{_PACKAGES}{floats}{_PROSE * 4}\end{{document}}")
        command = ["pdflatex", "-interaction=nonstopmode", source.name]
        subprocess.run(command, cwd=folder, capture_output=True, check=True)
        found.append(Pair(name, source.with_suffix(".pdf"), source))
    return found
