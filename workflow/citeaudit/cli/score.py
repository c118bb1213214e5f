"""`citeaudit score` and `compare`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from citeaudit.cli.options import with_options
from citeaudit.cli.output import JsonFlag
from citeaudit.scoring.options import ScoringOptions


@with_options
def score(
    file: Annotated[Path, typer.Argument(help="Answers with their passages, or rows with a `reply` and gold IDs.")],
    options: ScoringOptions,
    to_label: Annotated[Path | None, typer.Option(help="Write a random sample of statements to this CSV file.")] = None,
    sample: Annotated[int, typer.Option(min=1, help="How many statements --to-label draws.")] = 150,
    seed: Annotated[int, typer.Option(help="Of that draw.")] = 0,
    labels: Annotated[Path | None, typer.Option(help="That file, labelled: corrects for the judge's errors.")] = None,
    labels_encoding: Annotated[str, typer.Option(help="Needed only for UTF-16.")] = "utf-8",
    report: Annotated[Path | None, typer.Option(help="Write a page of the answers to this HTML file.")] = None,
    out: Annotated[Path | None, typer.Option(help="Write every statement to this CSV file.")] = None,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(metavar="[METRIC=]VALUE", help="Exit with 1 below this; by default of citation_recall."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score anyone's answers, with a 95% interval on each metric, and show what is not supported."""
    from citeaudit.cli.score_output import gate, show_scores
    from citeaudit.scoring import explaining, gates
    from citeaudit.scoring.files import score_file
    from citeaudit.scoring.labels import add_labels, write_sample
    from citeaudit.scoring.setup import ScoringSetup

    floors = gates.floors_from(fail_under or [])
    for path, suffix in ((report, ".html"), (out, ".csv")):
        if path:
            explaining.require_ours_or_new(path, suffix)
    result = score_file(file, scoring := ScoringSetup(options))
    if to_label:
        result.notes.append(write_sample(result, to_label, sample, seed))
    if labels:
        add_labels(result, labels, labels_encoding)
    if out:
        explaining.write_statements(result, out)
    if report:
        explaining.write_answers_page(result, file.name, result.notes + scoring.judge_notes(), report)
    failures = list(gates.floor_failures(result, floors))
    show_scores(result, scoring, as_json)
    gate(failures)


@with_options
def compare(
    files: Annotated[list[Path], typer.Argument(help="Answers, logs, or scores by question. The first is A.")],
    metric: Annotated[list[str], typer.Option(help="Such as em_recall, or a column of scores. May be repeated.")],
    options: ScoringOptions,
    margin: Annotated[
        float, typer.Option(min=0, max=1, help="A difference surely within this is `equivalent`.")
    ] = 0.05,
    format: Annotated[Literal["text", "markdown", "latex", "csv"], typer.Option(case_sensitive=False)] = "text",
    fail_on: Annotated[
        Literal["lower", "higher"] | None, typer.Option(case_sensitive=False, help="Exit with 1 on this verdict.")
    ] = None,
    fail_unless: Annotated[
        Literal["no-lower", "no-higher"] | None,
        typer.Option(case_sensitive=False, help="Exit with 1 unless B is shown to be so, within the margin."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Compare systems question by question: each later file, B, minus the first, A."""
    from citeaudit.cli.score_output import gate, show_comparison
    from citeaudit.scoring.comparing import compare_files
    from citeaudit.scoring.gates import comparison_failures
    from citeaudit.scoring.setup import ScoringSetup

    compared = compare_files(files, metric, margin, scoring := ScoringSetup(options), list(map(str, files)))
    show_comparison(compared, scoring, "json" if as_json else format)
    gate(comparison_failures(compared, fail_on, fail_unless, margin))
