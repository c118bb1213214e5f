"""`citeaudit audit` and `extract`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from citeaudit.cli.output import JsonFlag, print_json, print_rows, say
from citeaudit.errors import InputError


def audit(
    ledgers: Annotated[
        list[Path] | None,
        typer.Argument(help="Ledgers, or papers as PDF, LaTeX or Markdown. By default, the two bundled."),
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
    from citeaudit.exhibits.tables import Table, as_latex, as_markdown
    from citeaudit.files import BUNDLED

    result = run_audit(ledgers or sorted((BUNDLED / "data/papers").glob("*.yaml")), against)
    tables = {item.name: item for item in [*result.exhibits, result.table()] if isinstance(item, Table)}
    if table is not None and table not in tables:
        raise InputError(f"--table: no table {table!r}; allowed: {', '.join(tables)}")
    chosen = tables[table or "verdicts"]
    if as_json:
        print_json(chosen.rows if table else [asdict(claim) for claim in result.claims])
    elif format != "text":
        print(as_markdown(chosen) if format == "markdown" else as_latex(chosen), end="")
    elif table:
        print_rows(*chosen.grid())
        say(chosen.caption)
    else:
        for paper, title in result.titles.items():
            say(f"{title}\n")
            rows = [
                [c.claim, c.verdict, " ".join([c.says, c.reason, *c.notes])] for c in result.claims if c.paper == paper
            ]
            rows = rows or [["", "untestable", "No table has an average, a bold cell or anything else to check."]]
            print_rows(["claim", "verdict", "what it says, and what the numbers say"], rows, ruled=True)
            say("")
        say(f"--json adds what each check assumed. Tables for --table: {', '.join(tables)}.")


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
        say("\n".join([f"Wrote {out}. Tables: {', '.join(ledger['tables']) or 'none'}.", *unread]))
    else:
        print(text, end="")
