"""The options that say how a user's file is read, for every command and for the Python functions."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


def option(default: Any, help: str, **for_typer: Any) -> Any:
    """A field, with what the command line needs to show it. `flag` replaces the name made from the field's."""
    return field(default=default, metadata={"help": help, **for_typer})


@dataclass
class FileOptions:
    encoding: str = option("utf-8", "The text encoding of the files, such as cp1254.")
    sheet: str | None = option(None, "The sheet of a workbook that holds the questions.")
    columns: list[str] | None = option(
        None,
        "Map a column, or a dotted path. Roles: question, answer, gold_passage, gold_ids, passages, passage_ids, id, "
        "reply, finish, and text (of a passage); for scoring also output, citations, qa_pairs, answers and claims.",
        flag="--column",
        metavar="ROLE=NAME",
    )
    corpus: Path | None = option(None, "A file of passages (id, text), for rows that hold only gold IDs.")
    schema: Path | None = option(None, "Your own JSON schema for the reply.")
    answer_field: str | None = option(None, "The schema's answer, if it has several strings.")
    ids_field: str | None = option(None, "The schema's list of cited IDs, if it has several lists.")
