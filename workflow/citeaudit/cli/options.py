"""Options that several commands share are the fields of one dataclass."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from citeaudit.datasets.options import FileOptions, option

AFRESH_HELP = "Ask served models everything again. The stored cells stay, unused."


def with_options(command: Callable[..., None]) -> Callable[..., None]:
    """Shows Typer each field of the command's `options` as a parameter of its own."""
    parameters = dict(signature(command).parameters)
    kind = parameters.pop("options").annotation
    for one in fields(kind):
        settings = dict(one.metadata)
        shown = typer.Option(*filter(None, [settings.pop("flag", None)]), **settings)
        annotation = Annotated[one.type, shown]  # type: ignore[name-defined]
        parameters[one.name] = Parameter(one.name, Parameter.KEYWORD_ONLY, default=one.default, annotation=annotation)

    @wraps(command)
    def called(**given: Any) -> None:
        command(options=kind(**{one.name: given.pop(one.name) for one in fields(kind)}), **given)

    called.__annotations__ = {name: one.annotation for name, one in parameters.items()}
    called.__signature__ = Signature(list(parameters.values()))  # type: ignore[attr-defined]
    return called


@dataclass
class DesignOptions(FileOptions):
    """What `check` and `run --data` both take."""

    model: str | None = option(None, "A Hugging Face name or a folder; by default the preset's.")
    turns: str | None = option(None, "Numbers of example turns; by default 0,1,2.", metavar="N,N")
    questions: int | None = option(None, "Ask only so many questions; by default all.", min=1)
    max_tokens: int | None = option(None, "The longest reply.", min=1)
    prompt: Path | None = option(None, "A text file with your own system prompt.")
    max_answer: int | None = option(None, "Guided arms end the answer at so many characters.", min=1)
    max_ids: int | None = option(None, "Guided arms end the list at so many IDs.", min=2)
    sentences: int | None = option(None, "Cut each passage to so many sentences.", min=1)
    reorder: bool = option(
        False, "Put the gold passage of your own contexts at each position in turn.", flag="--reorder"
    )


@dataclass
class RunOptions(DesignOptions):
    servers: list[str] | None = option(
        None, "An OpenAI-compatible server; one for each backend.", flag="--server", metavar="[BACKEND=]URL"
    )
    tokenizer: str | None = option(None, "The served model's tokenizer, if its name is not that.")
    key_variable: str | None = option(None, "The environment variable that holds the server's key.", metavar="NAME")
    afresh: bool = option(False, AFRESH_HELP, flag="--afresh")
    arms: str | None = option(None, "By default all six. Your own is module:name.", metavar="ARM,ARM")
    rank_by: str | None = option(None, "The metric that picks the arm; by default valid_success.")
    skip_too_long: bool = option(False, "Leave out questions that do not fit the model.", flag="--skip-too-long")
