"""`citeaudit check`, `init`, `run`, `pin` and `doctor`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from citeaudit.cli import data_options as data
from citeaudit.cli.output import JsonFlag, print_json, say
from citeaudit.errors import InputError

Model = Annotated[str | None, typer.Option(help="A Hugging Face name or a folder; by default the quick preset's.")]
Prompt = Annotated[Path | None, typer.Option(help="A text file with your own system prompt.")]
Turns = Annotated[str | None, typer.Option(metavar="N,N", help="Numbers of example turns; by default 0,1,2.")]
Questions = Annotated[int | None, typer.Option(min=1, help="Ask only so many questions; by default all.")]
MaxTokens = Annotated[int | None, typer.Option(min=1, help="The longest reply.")]
MaxAnswer = Annotated[int | None, typer.Option(min=1, help="Guided arms end the answer at so many characters.")]
MaxIds = Annotated[int | None, typer.Option(min=2, help="Guided arms end the list at so many IDs.")]
Sentences = Annotated[int | None, typer.Option(min=1, help="Cut each passage to so many sentences.")]
Reorder = Annotated[
    bool, typer.Option("--reorder", help="Put the gold passage of your own contexts at each position in turn.")
]
Afresh = Annotated[
    bool, typer.Option("--afresh", help="Ask served models everything again. The stored cells stay, unused.")
]


def check(
    context: typer.Context,
    file: Annotated[
        Path, typer.Argument(help="JSON Lines, JSON, CSV, Excel or Parquet, or a data set of params.yaml.")
    ],
    model: Model = None,
    turns: Turns = None,
    questions: Questions = None,
    max_tokens: MaxTokens = None,
    prompt: Prompt = None,
    schema: data.Schema = None,
    answer_field: data.AnswerField = None,
    ids_field: data.IdsField = None,
    encoding: data.Encoding = "utf-8",
    sheet: data.Sheet = None,
    columns: data.Columns = None,
    corpus: data.Corpus = None,
    as_json: JsonFlag = False,
    max_answer: MaxAnswer = None,
    max_ids: MaxIds = None,
    sentences: Sentences = None,
    reorder: Reorder = False,
) -> None:
    """Show what was understood of your file, and a sample prompt. Runs no model."""
    from citeaudit.cli.own_data import OwnData
    from citeaudit.cli.sources import contents, named_dataset

    found: dict[str, Any] = {}
    if dataset := named_dataset(file):
        file, found = contents(dataset)
    try:
        own = OwnData(file, context.params, dataset)
    except InputError as error:
        raise InputError("\n".join([str(error), *(f"{name}: {value}" for name, value in found.items())])) from error
    found |= own.summary()
    try:
        warnings = [f"question {name}: {reason}" for name, reason in own.too_long().items()]
    except InputError as error:
        warnings = [f"the prompts' lengths were not checked: {error}"]
    if as_json:
        print_json(found | {"warnings": warnings})
        return
    messages = found.pop("sample_prompt")
    for name, value in found.items():
        lines = value.items() if isinstance(value, dict) else [("", value)]
        say(
            "\n".join(f"{name.replace('_', ' ')}{', ' + key if key else ''}: {item}" for key, item in lines)
            or f"{name.replace('_', ' ')}: none"
        )
    say("\nA sample prompt:\n" + "\n".join(f"--- {message['role']}\n{message['content']}" for message in messages))
    for warning in warnings:
        say(f"warning: {warning}")


def init(folder: Annotated[Path, typer.Argument(help="Made if it is not there.")] = Path()) -> None:
    """Make a project: a folder with its own params.yaml, in which `citeaudit run` works. Overwrites nothing."""
    from citeaudit.cli.new_project import make_project

    make_project(folder)
    say(f"Wrote {folder / 'params.yaml'}. Next: cd {shlex.quote(str(folder))} && citeaudit run")


def run(
    context: typer.Context,
    file: Annotated[Path | None, typer.Option("--data", help="Run study 1 on your own questions.")] = None,
    model: Model = None,
    servers: Annotated[
        list[str] | None,
        typer.Option("--server", metavar="[BACKEND=]URL", help="An OpenAI-compatible server; one for each backend."),
    ] = None,
    tokenizer: Annotated[
        str | None, typer.Option(help="The served model's tokenizer, if its name is not that.")
    ] = None,
    key_variable: Annotated[
        str | None, typer.Option(metavar="NAME", help="The environment variable that holds the server's key.")
    ] = None,
    afresh: Afresh = False,
    arms: Annotated[str | None, typer.Option(metavar="ARM,ARM", help="By default all six.")] = None,
    turns: Turns = None,
    questions: Questions = None,
    max_tokens: MaxTokens = None,
    rank_by: Annotated[
        str | None, typer.Option(help="The metric that picks the arm; by default valid_success.")
    ] = None,
    skip_too_long: Annotated[
        bool, typer.Option("--skip-too-long", help="Leave out questions that do not fit the model.")
    ] = False,
    prompt: Prompt = None,
    schema: data.Schema = None,
    answer_field: data.AnswerField = None,
    ids_field: data.IdsField = None,
    encoding: data.Encoding = "utf-8",
    sheet: data.Sheet = None,
    columns: data.Columns = None,
    corpus: data.Corpus = None,
    max_answer: MaxAnswer = None,
    max_ids: MaxIds = None,
    sentences: Sentences = None,
    reorder: Reorder = False,
) -> None:
    """Run the workflow here, or with --data on your own questions. Further arguments go to Snakemake."""
    from citeaudit.cli.launch import launch

    if file is None:
        for option in context.command.params:
            if option.name and context.params[option.name] and context.params[option.name] != option.default:
                raise InputError(f"{option.opts[0]} goes with --data; a preset's settings are in params.yaml")
        raise typer.Exit(launch(None, context.args))

    from citeaudit.cli.own_data import OwnData

    own = OwnData(file, context.params)
    if too_long := own.too_long():
        if not skip_too_long:
            name, reason = next(iter(too_long.items()))
            raise InputError(
                f"{file}: {len(too_long)} of the prompts are too long, such as that of question {name}: {reason}. "
                "Use --skip-too-long to leave them out, fewer --turns, or another --model"
            )
        own.skip(list(too_long))
    params = own.write_params()
    if afresh:
        from citeaudit.planning import plan

        plan.ask_afresh(plan.load_plan(params, None))
    code = launch(params, context.args)
    for line in own.advice():
        say(line)
    raise typer.Exit(code)


def pin(
    preset: Annotated[str | None, typer.Option(help="By default the one that params.yaml names.")] = None,
    params: Path = Path("params.yaml"),
    everything: Annotated[
        bool, typer.Option("--all", help="Also move the pins of stored cells, which renames them.")
    ] = False,
    afresh: Afresh = False,
) -> None:
    """Pin the data, models and library versions that a preset's missing cells need, in pins.yaml."""
    from citeaudit.planning import plan

    loaded = plan.load_plan(params, preset)
    pinned = plan.pin(plan.ask_afresh(loaded) if afresh else loaded, everything)
    say(
        f"{pinned.settings.preset} is pinned: {len(pinned.cells) - len(pinned.missing)} of its "
        f"{len(pinned.cells)} cells are stored."
    )


def doctor(
    preset: Annotated[str | None, typer.Option(help="By default the one that params.yaml names.")] = None,
    params: Path = Path("params.yaml"),
    as_json: JsonFlag = False,
) -> None:
    """Say what would stop a preset here, and what it would cost. Exits with 1 if anything would."""
    from citeaudit.planning import slurm
    from citeaudit.planning.budget import METHOD, budgets_by_rule, expectation
    from citeaudit.planning.plan import load_plan, with_servers_now
    from citeaudit.planning.preflight import diagnose

    plan, local = with_servers_now(load_plan(params, preset)), not slurm.setting("PARTITION")
    problems = diagnose(plan, local)
    expected = [*expectation(budgets_by_rule(plan.tasks, plan.settings), local), METHOD] if plan.missing else []
    if as_json:
        print_json({"problems": problems, "expected": expected})
    else:
        found = [f"Would stop it: {problem}" for problem in problems] or ["Nothing was found that would stop it."]
        say("\n".join([f"{plan.settings.preset}, {'on this machine' if local else 'on Slurm'}:", *found, *expected]))
    raise typer.Exit(bool(problems))
