"""What `score` and `compare` print."""

import sys
from collections.abc import Iterable
from textwrap import shorten

import typer

from citeaudit.cli.output import print_json, print_rows, say
from citeaudit.exhibits.latex import as_latex
from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.tables import as_csv, as_markdown, printable
from citeaudit.scoring.comparing import Compared
from citeaudit.scoring.explaining import causes_in_words, metric_rows
from citeaudit.scoring.results import FileScores
from citeaudit.scoring.setup import ScoringSetup

_WORST_SHOWN, _LONGEST_SHOWN = 5, 200


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def show_scores(result: FileScores, options: ScoringSetup, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
    else:
        print_rows(["metric", "value [95% interval]", "n", "interval"], metric_rows(result))
        if controls := result.extra.get("controls"):
            rows = [[one["control"], "passed" if one["passed"] else "FAILED", one["detail"]] for one in controls]
            print_rows(["control", "result", "figure"], rows)
        if worst := result.worst()[:_WORST_SHOWN]:
            texts = [(one.cause, question.text or question.id, one.text, one.evidence) for question, one in worst]
            rows = [[shorten(text or "", _LONGEST_SHOWN) for text in row] for row in texts]
            print_rows(["the worst", "question", "statement", "most like it in its passages"], rows, ruled=True)
        say("\n".join(filter(None, [causes_in_words(result), *result.notes, *options.judge_notes()])))
    _warn(result.warnings)


def _notes(compared: Compared) -> list[str]:
    notes = []
    for row in compared.rows:
        if row["questions_needed"] and row["is_rate"]:
            shown = f"could have shown about {number(row['detectable'], 1, 100)} points"
            if not row["can_pass"] or row["detectable"] > 1:
                shown = "has too few questions to show a difference"
            needed = f"about {row['questions_needed']:,} questions would settle it"
            notes.append(f"On {row['metric']}, {row['file_b']} {shown}; {needed}.")
    return [*notes, *compared.notes]


def show_comparison(compared: Compared, options: ScoringSetup, format: str) -> None:
    if format == "json":
        print_json(compared.as_json())
    elif format == "text":
        print_rows(*compared.table().grid())
        say("\n".join([compared.method, *compared.left_out(named=True), *_notes(compared), *options.judge_notes()]))
    elif format == "latex":
        print(*map(as_latex, compared.tables_by_file()), sep="", end="")
    else:
        print({"markdown": as_markdown, "csv": as_csv}[format](compared.table()), end="")
    _warn(compared.warnings + (compared.left_out() if format == "csv" else []))


def gate(failures: Iterable[str]) -> None:
    if reasons := list(failures):
        print(*(f"Failed: {printable(reason)}" for reason in reasons), sep="\n", file=sys.stderr)
        raise typer.Exit(1)
