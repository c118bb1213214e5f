"""`citeaudit ask`."""

from pathlib import Path
from typing import Annotated

import typer

from citeaudit.cli.output import JsonFlag


def ask(
    question: str,
    passages: Annotated[
        Path, typer.Option(help="A text, JSON, CSV or Excel file of passages, or a folder of text files.")
    ],
    model: Annotated[str | None, typer.Option(help="The policy model; by default the preset's.")] = None,
    judge: Annotated[str | None, typer.Option(help="The reward's judge; by default the preset's.")] = None,
    iterations: Annotated[int | None, typer.Option(min=1, help="By default the preset's.")] = None,
    as_json: JsonFlag = False,
    encoding: Annotated[str, typer.Option(help="The text encoding of the passages, such as cp1254.")] = "utf-8",
) -> None:
    """Answer a question from your own passages with Think&Cite's search."""
    from citeaudit.cli.ask_output import show_answer

    show_answer(question, passages, encoding, model, judge, iterations, as_json)
