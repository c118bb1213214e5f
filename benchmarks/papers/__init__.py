"""Auditing papers that the readers and the checks were not written on. docs/audit-checks.md gives the method."""

import shutil
from collections import Counter
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pypdfium2
from citeaudit.audit.readers.extraction import extract
from citeaudit.audit.run import audit

from benchmarks.measure import timed
from benchmarks.papers.agreement import compared, tables_of
from benchmarks.papers.altering import caught, follows_from_its_cells, has_summary
from benchmarks.papers.corpus import Pair, pairs, rows_of
from benchmarks.papers.typeset import typeset_pairs

_COUNTED = {"inconclusive": ("noise", "doubts that are noise"), "contradicted": ("true", "accusations that are true")}


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole}" + (f" ({part / whole:.0%})" if whole else "")


def _reading(papers: list[Pair]) -> None:
    outcomes, faults, altered, ruled = Counter[str](), Counter[str](), Counter[str](), Counter[str]()
    for paper in papers:
        source, typeset = extract(paper.source).ledger, extract(paper.pdf).ledger
        outcomes["no truth"] += sum(bool(table.entry.misread) for table in tables_of(source))
        for table in compared(source, typeset):
            outcomes[table.outcome] += 1
            faults[table.fault] += table.outcome == "wrong"
            if has_summary(table.truth):
                altered.update(verdicts := caught(table, typeset))
                ruled.update(verdicts if follows_from_its_cells(table, typeset) else [])
    left_out, total = outcomes.pop("no truth"), outcomes.total()
    print(f"  tables with numbers that are read right: {_share(outcomes['right'], total)}; the target is 90%")
    print(f"  read wrong, with no warning: {_share(outcomes['wrong'], total)}; the target is at most 3%")
    print(f"    by their first fault: {', '.join(f'{n} {fault}' for fault, n in faults.most_common() if n) or 'none'}")
    print(f"    left out, since their source seems misread: {left_out}")
    overall, derivable = (_share(one["contradicted"], one.total()) for one in (altered, ruled))
    print(f"  altered cells caught, in tables with an average or total: {overall}; the target is 90%")
    print(f"    {altered['inconclusive']} more were doubted. Where it follows from the table's cells: {derivable}")


def _findings(papers: list[Pair]) -> None:
    reviewed = {(row["paper"], row["finding"]): row["label"] for row in rows_of("reviewed.csv")}
    labels, ratios = Counter[tuple[str, str]](), []
    for paper in papers:
        seconds = dict[str, float]()
        with timed(seconds, "text"), closing(pypdfium2.PdfDocument(paper.pdf)) as document:
            for page in document:
                page.get_textpage().get_text_range()
        with timed(seconds, "audit"):
            claims = audit([paper.pdf]).claims
        ratios.append((seconds["audit"] / seconds["text"], seconds["audit"]))
        labels.update((claim.verdict, reviewed.get((paper.name, claim.claim), "unread")) for claim in claims)
    for verdict, (label, words) in _COUNTED.items():
        total, unread = sum(n for (one, _), n in labels.items() if one == verdict), labels[verdict, "unread"]
        print(f"  {words}, model-labelled: {labels[verdict, label]} of {total}; {unread} have no label")
    ratio, taken = (median(one) for one in zip(*ratios, strict=True))
    print(f"  the median PDF takes {taken:.2f} s, {ratio:.1f} times PDFium's extraction of its text; the target is 2")


def main(scale: float) -> None:
    papers = pairs("kept aside")
    print(f"Auditing the {len(papers)} papers that were kept aside")
    _reading(papers)
    _findings(papers)
    if not shutil.which("pdflatex"):
        print("Model-written tables were not typeset: that needs pdflatex")
        return
    print("Model-written tables in 8 templates")
    with TemporaryDirectory() as folder:
        _reading(typeset_pairs(Path(folder), "kept aside"))
