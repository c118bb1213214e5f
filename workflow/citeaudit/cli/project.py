"""`citeaudit check`, `init`, `run`, `pin` and `doctor`."""

import shlex
from pathlib import Path
from typing import Annotated, Any

import typer

from citeaudit.cli.options import AFRESH_HELP, DesignOptions, RunOptions, with_options
from citeaudit.cli.output import JsonFlag, print_json, say
from citeaudit.errors import InputError


@with_options
def check(
    file: Annotated[
        Path, typer.Argument(help="JSON Lines, JSON, CSV, Excel or Parquet, or a data set of params.yaml.")
    ],
    options: DesignOptions,
    as_json: JsonFlag = False,
) -> None:
    """Show what was understood of your file, and a sample prompt. Runs no model."""
    from citeaudit.cli.own_data import OwnData
    from citeaudit.cli.sources import contents, named_dataset

    found: dict[str, Any] = {}
    if dataset := named_dataset(file):
        file, found = contents(dataset)
    try:
        own = OwnData(file, RunOptions(**vars(options)), dataset)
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


@with_options
def run(
    context: typer.Context,
    options: RunOptions,
    file: Annotated[Path | None, typer.Option("--data", help="Run study 1 on your own questions.")] = None,
) -> None:
    """Run the workflow here, or with --data on your own questions. Further arguments go to Snakemake."""
    from citeaudit.cli.launch import launch

    if file is None:
        for option in context.command.params:
            if option.name and context.params[option.name] and context.params[option.name] != option.default:
                raise InputError(f"{option.opts[0]} goes with --data; a preset's settings are in params.yaml")
        raise typer.Exit(launch(None, context.args))

    from citeaudit.cli.own_data import OwnData

    own = OwnData(file, options)
    if too_long := own.too_long():
        if not options.skip_too_long:
            name, reason = next(iter(too_long.items()))
            raise InputError(
                f"{file}: {len(too_long)} of the prompts are too long, such as that of question {name}: {reason}. "
                "Use --skip-too-long to leave them out, fewer --turns, or another --model"
            )
        own.skip(list(too_long))
    params = own.write_params()
    if options.afresh:
        from citeaudit.rerun.plan import plan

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
    afresh: Annotated[bool, typer.Option("--afresh", help=AFRESH_HELP)] = False,
) -> None:
    """Pin the data, models and library versions that a preset's missing cells need, in pins.yaml."""
    from citeaudit.rerun.plan import plan

    for loaded in plan.load_plans(params, preset):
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
    from citeaudit.rerun.plan import slurm
    from citeaudit.rerun.plan.job_estimates import METHOD, expectation
    from citeaudit.rerun.plan.plan import load_plans, with_automatic_pins, with_servers_now
    from citeaudit.rerun.plan.preflight import diagnose

    local, every_problem = not slurm.setting("PARTITION"), list[str]()
    plans = [with_automatic_pins(with_servers_now(stored)) for stored in load_plans(params, preset)]
    for plan in plans:
        problems = diagnose(plan, local)
        every_problem += problems
        found = [f"Would stop it: {problem}" for problem in problems] or ["Nothing was found that would stop it."]
        if not as_json:
            say(f"{plan.settings.preset}, {'on this machine' if local else 'on Slurm'}:")
            say("\n".join(found))
    expected = [*lines, METHOD] if (lines := expectation(plans, local)) else []
    if as_json:
        print_json({"problems": every_problem, "expected": expected})
    elif expected:
        say("\n".join(expected))
    raise typer.Exit(bool(every_problem))
