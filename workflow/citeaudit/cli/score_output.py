"""What `score` and `compare` print."""

import sys

from citeaudit.cli.output import print_json, print_rows, say
from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import as_csv, as_latex, as_markdown, printable
from citeaudit.scoring.comparing import Compared
from citeaudit.scoring.results import FileScores
from citeaudit.scoring.setup import ScoringSetup
from citeaudit.text import count

_UNPAIRED_SHOWN = 5


def _warn(warnings: list[str]) -> None:
    for warning in warnings:
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def show_scores(result: FileScores, options: ScoringSetup, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
    else:
        rows = []
        for name, found in result.metrics.items():
            label, factor = (f"{name}, %", 100) if result.scales[name].is_rate else (name, 1)
            rows.append([label, interval(found.value, found.low, found.high, 2, factor), str(found.n), found.method])
        print_rows(["metric", "value [95% interval]", "n", "interval"], rows)
        if controls := result.extra.get("controls"):
            rows = [[one["control"], "passed" if one["passed"] else "FAILED", one["detail"]] for one in controls]
            print_rows(["control", "result", "figure"], rows)
        say("\n".join(result.notes + options.judge_notes()))
    _warn(result.warnings)


def _notes(compared: Compared) -> list[str]:
    notes = []
    for row in compared.rows:
        if row["questions_needed"] and row["is_rate"]:
            notes.append(
                f"On {row['metric']}, {row['file_b']} could have shown about {number(row['detectable'], 1, 100)} "
                f"points; about {row['questions_needed']:,} questions would settle it."
            )
        for why, keys in (
            (f"only in {row['file_a']}", row["only_a"]),
            (f"only in {row['file_b']}", row["only_b"]),
            ("with no score in one file, as for an empty answer", row["unscored"]),
        ):
            more = "; ... (--json lists all)" if len(keys) > _UNPAIRED_SHOWN else ""
            if keys:
                notes.append(
                    f"Left out, {count(len(keys), 'question')} {why}: {'; '.join(keys[:_UNPAIRED_SHOWN])}{more}"
                )
    return list(dict.fromkeys(notes))


def show_comparison(compared: Compared, options: ScoringSetup, format: str) -> None:
    table = compared.table()
    if format == "json":
        print_json(compared.as_json())
    elif format == "text":
        print_rows(*table.grid())
        say("\n".join([table.caption, *_notes(compared), *options.judge_notes()]))
    else:
        print({"markdown": as_markdown, "latex": as_latex, "csv": as_csv}[format](table), end="")
    _warn(compared.warnings)
