"""`citeaudit audit` and `extract`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from citeaudit.cli.output import JsonFlag, print_json, print_rows, say
from citeaudit.errors import InputError
from citeaudit.text import count, listed

if TYPE_CHECKING:
    from citeaudit.audit.run import Audit


def _pdfs_in(path: Path) -> list[Path]:
    """A folder that holds LaTeX is one paper's source."""
    files = sorted(path.glob("[!.]*")) if path.is_dir() else []
    suffixes = [file.suffix.lower() for file in files]
    return [] if ".tex" in suffixes else [file for file in files if file.suffix.lower() == ".pdf"]


def _audit_each(papers: list[Path]) -> tuple["Audit", list[str]]:
    """With the message of each that could not be read, which does not stop the others."""
    from citeaudit.audit.run import audit as run_audit
    from citeaudit.audit.run import merged

    parts, refused = [], []
    for paper in papers:
        try:
            parts.append(run_audit([paper]))
        except InputError as error:
            refused.append(str(error))
    return merged(parts), refused


def _check_annotation(papers: list[Path], out: Path) -> None:
    from citeaudit.files import starts_with

    if len(papers) != 1 or not starts_with(papers[0], b"%PDF"):
        raise InputError("--annotate needs one paper, as a PDF")
    if out.exists():
        raise InputError(f"{out}: is there already; name another file")


def _annotate(paper: Path, out: Path, result: "Audit") -> None:
    from citeaudit.audit.annotation import annotate

    findings = [claim for claim in result.claims if claim.verdict in ("contradicted", "inconclusive")]
    marks = [
        (box, c.verdict, f"{c.says} {c.reason}") for c in findings for box in result.boxes.get((c.paper, c.claim), [])
    ]
    annotate(paper, out, marks)
    print(f"Wrote {out}, with {count(len(marks), 'cell')} marked.", file=sys.stderr)


def _print_table(result: "Audit", name: str, format: str, as_json: bool) -> None:
    from citeaudit.exhibits.latex import as_latex
    from citeaudit.exhibits.tables import Table, as_markdown

    tables = {item.name: item for item in [*result.exhibits, result.table()] if isinstance(item, Table)}
    if name not in tables:
        raise InputError(f"--table: no table {name!r}; allowed: {', '.join(tables)}")
    if as_json:
        print_json(tables[name].rows)
    elif format == "text":
        print_rows(*tables[name].grid())
        say(tables[name].caption)
    else:
        print((as_markdown if format == "markdown" else as_latex)(tables[name]), end="")


def _print_findings(result: "Audit", format: str, everything: bool, line_each: bool) -> None:
    from citeaudit.cli.audit_output import as_review, as_text, summary
    from citeaudit.exhibits.tables import Table

    for paper in result.titles:
        if format == "markdown":
            say("\n".join(as_review(result, paper, everything)))
        else:
            say(f"{paper}: {summary(result, paper)}" if line_each else "\n".join(as_text(result, paper, everything)))
    if format == "text" and not line_each:
        tables = [item.name for item in result.exhibits if isinstance(item, Table)]
        hints = ["--all adds the rest."] * (not everything) + ["--json adds what each check assumed."]
        say(" ".join(hints + [f"Tables for --table: {', '.join(tables)}."] * bool(tables)))


def audit(
    papers: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Papers as PDF, LaTeX or Markdown, folders of PDFs, or ledgers. By default, the two bundled."
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Also list what is supported or untestable.")] = False,
    annotate: Annotated[
        Path | None, typer.Option(metavar="OUT.pdf", help="Write a copy of the PDF with each finding's cells marked.")
    ] = None,
    fail_on: Annotated[
        Literal["contradicted", "inconclusive"] | None,
        typer.Option(case_sensitive=False, help="Exit with 1 on a finding of this verdict, or a worse one."),
    ] = None,
    against: Annotated[Path | None, typer.Option(help="A ledger, whose cells are held against the paper's.")] = None,
    table: Annotated[
        str | None, typer.Option(metavar="NAME", help="Print one corrected table, with its caption.")
    ] = None,
    format: Annotated[Literal["text", "markdown", "latex"], typer.Option(case_sensitive=False)] = "text",
    as_json: JsonFlag = False,
) -> None:
    """Check a paper's claims against its own published numbers. Needs no model and no network."""
    from citeaudit.audit.run import audit as run_audit
    from citeaudit.files import BUNDLED

    given = papers or sorted((BUNDLED / "data/papers").glob("*.yaml"))
    files = [file for path in given for file in _pdfs_in(path) or [path]]
    if annotate:
        _check_annotation(files, annotate)
    from_folder = files != given and not against
    result, refused = _audit_each(files) if from_folder else (run_audit(files, against), [])
    if annotate:
        _annotate(files[0], annotate, result)
    if table is not None or (format == "latex" and not as_json):
        _print_table(result, table or "verdicts", format, as_json)
    elif as_json:
        print_json([claim.row() for claim in result.claims])
    else:
        _print_findings(result, format, everything, line_each=from_folder and not everything)
    if refused:
        raise InputError("\n".join(refused))
    if fail_on and any(claim.verdict in ("contradicted", fail_on) for claim in result.claims):
        raise typer.Exit(1)
    if fail_on and (blind := [paper for paper, coverage in result.coverage.items() if not coverage.read]):
        raise InputError(f"--fail-on: no table of {listed(blind)} could be read, so nothing was checked")


def extract(
    paper: Annotated[
        Path, typer.Argument(help="A PDF, a Markdown file, or LaTeX: a main file, a folder or an archive.")
    ],
    out: Annotated[Path | None, typer.Option(help="Write the ledger to this new file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Read a paper's tables into a ledger, which you can correct and add claims to."""
    from citeaudit.audit.readers.extraction import extract as read_paper
    from citeaudit.files import as_yaml, write_whole

    if out and out.exists():
        raise InputError(f"{out}: is there already, and may hold corrections; name another file")
    ledger = read_paper(paper).ledger
    text = as_yaml(ledger, "Written by `citeaudit extract`. Check it against the paper before you quote it.")
    if out:
        write_whole(out, text)
    if as_json:
        print_json(ledger)
    elif out:
        unread = [f"{one['where']} was not read: {one['why']}." for one in ledger["unread"]]
        unread += [f"{t['where']} seems misread: {t['misread']}." for t in ledger["tables"].values() if "misread" in t]
        say("\n".join([f"Wrote {out}. Tables: {', '.join(ledger['tables']) or 'none'}.", *unread]))
    else:
        print(text, end="")
