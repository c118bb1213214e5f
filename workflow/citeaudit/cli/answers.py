"""`citeaudit score`, `compare` and `ask`."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from citeaudit.attribution import DEFAULT_JUDGE
from citeaudit.cli import data_options as data
from citeaudit.cli.output import JsonFlag

Judge = Annotated[str, typer.Option(help="An NLI classifier, a text-to-text model in TRUE's form, or `overlap`.")]
Rules = Annotated[
    Literal["alce", "strict"],
    typer.Option(case_sensitive=False, help="ALCE's rules as they are, or without their quirks."),
]
Dataset = Annotated[
    Literal["asqa", "qampari", "eli5"] | None,
    typer.Option(case_sensitive=False, help="By default, read off each answer's fields."),
]
JudgeServer = Annotated[str | None, typer.Option(help="An OpenAI-compatible address, whose model --judge names.")]
JudgeKeyVariable = Annotated[
    str | None, typer.Option(metavar="NAME", help="The environment variable that holds that server's key.")
]
Afresh = Annotated[bool, typer.Option("--afresh", help="Forget that server's cached verdicts, and ask it again.")]
Language = Annotated[str | None, typer.Option(help="For splitting sentences under the strict rules, such as tr or de.")]
Pattern = Annotated[
    str | None, typer.Option(help="Your own marks: a regular expression with the number or ID in a group.")
]
FirstMark = Annotated[int, typer.Option(min=0, max=1, help="The number that cites the first passage.")]


def _options(given: dict[str, Any]) -> Any:
    from citeaudit.evaluation.results import Options
    from citeaudit.studies.guided.design.own_schema import reply_form

    same = given.keys() & {field.name for field in fields(Options)}
    return Options(
        reading=data.reading_from(given["encoding"], given["sheet"], given["columns"]),
        form=reply_form(given["schema"], given["answer_field"], given["ids_field"]),
        **{name: given[name] for name in same},
    )


def score(
    file: Annotated[Path, typer.Argument(help="Answers in ALCE's result layout, or rows with a `reply` and gold IDs.")],
    judge: Judge = DEFAULT_JUDGE,
    judge_server: JudgeServer = None,
    judge_key_variable: JudgeKeyVariable = None,
    afresh: Afresh = False,
    rules: Rules = "alce",
    dataset: Dataset = None,
    language: Language = None,
    pattern: Pattern = None,
    first_mark: FirstMark = 1,
    to_label: Annotated[Path | None, typer.Option(help="Write a random sample of statements to this CSV file.")] = None,
    sample: Annotated[int, typer.Option(min=1, help="How many statements --to-label draws.")] = 150,
    seed: Annotated[int, typer.Option(help="Of that draw.")] = 0,
    labels: Annotated[Path | None, typer.Option(help="That file, labelled: corrects for the judge's errors.")] = None,
    as_json: JsonFlag = False,
    encoding: data.Encoding = "utf-8",
    sheet: data.Sheet = None,
    columns: data.Columns = None,
    corpus: data.Corpus = None,
    schema: data.Schema = None,
    answer_field: data.AnswerField = None,
    ids_field: data.IdsField = None,
) -> None:
    """Score anyone's answers, with a 95% interval on each metric."""
    options = _options(locals())
    from citeaudit.cli.scoring import show_scores
    from citeaudit.evaluation.files import score_file
    from citeaudit.evaluation.labels import add_labels, write_sample

    result = score_file(file, options)
    if to_label:
        result.notes.append(write_sample(result, to_label, sample, seed))
    if labels:
        add_labels(result, labels, encoding)
    show_scores(result, options, as_json)


def compare(
    files: Annotated[list[Path], typer.Argument(help="Answers, logs, or scores by question. The first is A.")],
    metric: Annotated[list[str], typer.Option(help="Such as em_recall, or a column of scores. May be repeated.")],
    judge: Judge = DEFAULT_JUDGE,
    judge_server: JudgeServer = None,
    judge_key_variable: JudgeKeyVariable = None,
    afresh: Afresh = False,
    rules: Rules = "alce",
    dataset: Dataset = None,
    language: Language = None,
    pattern: Pattern = None,
    first_mark: FirstMark = 1,
    margin: Annotated[
        float, typer.Option(min=0, max=1, help="A difference surely within this is `equivalent`.")
    ] = 0.05,
    format: Annotated[Literal["text", "markdown", "latex", "csv"], typer.Option(case_sensitive=False)] = "text",
    fail_on: Annotated[
        Literal["lower", "higher"] | None, typer.Option(case_sensitive=False, help="Exit with 1 on this verdict.")
    ] = None,
    as_json: JsonFlag = False,
    encoding: data.Encoding = "utf-8",
    sheet: data.Sheet = None,
    columns: data.Columns = None,
    corpus: data.Corpus = None,
    schema: data.Schema = None,
    answer_field: data.AnswerField = None,
    ids_field: data.IdsField = None,
) -> None:
    """Compare systems question by question: each later file, B, minus the first, A."""
    options = _options(locals())
    from citeaudit.cli.scoring import show_comparison
    from citeaudit.evaluation.comparing import compare_files

    compared = compare_files(files, metric, margin, options, list(map(str, files)))
    show_comparison(compared, options, "json" if as_json else format)
    if any(row["verdict"] == fail_on for row in compared.rows):
        raise typer.Exit(1)


def ask(
    question: str,
    passages: Annotated[
        Path, typer.Option(help="A text, JSON, CSV or Excel file of passages, or a folder of text files.")
    ],
    model: Annotated[str | None, typer.Option(help="The policy model; by default the preset's.")] = None,
    judge: Annotated[str | None, typer.Option(help="The reward's judge; by default the preset's.")] = None,
    iterations: Annotated[int | None, typer.Option(min=1, help="By default the preset's.")] = None,
    as_json: JsonFlag = False,
    encoding: data.Encoding = "utf-8",
) -> None:
    """Answer a question from your own passages with Think&Cite's search."""
    from citeaudit.cli.asking import show_answer

    show_answer(question, passages, encoding, model, judge, iterations, as_json)
