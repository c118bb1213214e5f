"""The `citeaudit` command. Each command imports its machinery only when it runs, so `--help` starts at once."""

import sys
from typing import Annotated

import typer

from citeaudit.cli import ask, audit, probe, project, score, verify
from citeaudit.errors import reported

app = typer.Typer(
    help="Audit and re-run two papers on citations in retrieval-augmented generation.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (audit.audit, audit.extract, score.score, score.compare, ask.ask, probe.probe, verify.verify):
    app.command()(command)
for on_a_project in (project.check, project.init, project.pin, project.doctor):
    app.command()(on_a_project)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(project.run)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"citeaudit {version('citeaudit')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # A terminal that cannot show a letter is no reason to lose the result.
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    with reported():
        try:
            app(prog_name="citeaudit")
        except SystemExit as ended:
            # Typer ends with 1 when the reader of the output has gone, which would read as a failed gate.
            if isinstance(ended.__context__, BrokenPipeError):
                raise ended.__context__ from None
            # Output is buffered, so a full disk may show only now.
            sys.stdout.flush()
            raise
