"""`citeaudit probe`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal

import typer

from citeaudit.cli.output import JsonFlag, print_json, print_rows, say
from citeaudit.errors import InputError

_SHOWN_CHARACTERS = 90


def probe(
    schema: Annotated[Path | None, typer.Option(help="A JSON schema; by default that of study 1.")] = None,
    tokenizer: Annotated[
        str, typer.Option(help="A Hugging Face name or a folder.")
    ] = "HuggingFaceTB/SmolLM2-135M-Instruct",
    texts: Annotated[
        list[str] | None, typer.Option("--text", help="A text to try; by default, made from the schema.")
    ] = None,
    whitespace: Annotated[
        Literal["default", "single"], typer.Option(help="Each library's default, or one policy.")
    ] = "default",
    timeout: Annotated[
        float,
        typer.Option(min=0.001, max=86_400, help="Seconds that a backend gets for the schema, and for each text."),
    ] = 30,
    as_json: JsonFlag = False,
) -> None:
    """Show what each backend accepts under a schema, beside what jsonschema says. Needs no model weights."""
    from citeaudit.rerun.studies.guided.grammars.probe import is_valid, probe_backends, usual_schema
    from citeaudit.rerun.studies.guided.grammars.probe_texts import texts_for
    from citeaudit.scoring.replies.own_schema import read_schema
    from citeaudit.scoring.replies.schema import validator_for

    loaded = read_schema(schema) if schema else usual_schema()
    tried, validator = list(dict.fromkeys(texts or texts_for(loaded))), validator_for(loaded)
    if not texts and not any(is_valid(validator, text) for text in tried):
        raise InputError(f"{schema}: no text that it allows could be made; give one with --text")
    rows = probe_backends(loaded, tokenizer, tried, whitespace, timeout)
    if as_json:
        print_json([asdict(row) for row in rows])
        return
    by_backend = {
        name: [row for row in rows if row.backend == name] for name in dict.fromkeys(row.backend for row in rows)
    }
    overview = []
    for name, own in by_backend.items():
        valid, invalid = [row for row in own if row.valid], [row for row in own if not row.valid]
        accepted = f"{sum(row.accepted is True for row in valid)} of {len(valid)}"
        rejected = f"{sum(row.accepted is False for row in invalid)} of {len(invalid)}"
        overview.append([name, "yes" if own[0].compiled else f"no: {own[0].error}", accepted, rejected])
    print_rows(["backend", "compiles", "valid texts accepted", "invalid texts rejected"], overview)
    shown = []
    for line in zip(*by_backend.values(), strict=True):
        if texts or any(row.compiled and row.accepted != row.valid for row in line):
            text, words = line[0].text, {True: "accepts", False: "rejects", None: "error"}
            cells = [
                words[row.accepted].upper() if row.accepted == (not row.valid) else words[row.accepted] for row in line
            ]
            short = text if len(text) <= _SHOWN_CHARACTERS else f"{text[:55]} ... {text[-30:]}"
            shown.append([short, "yes" if line[0].valid else "no", *cells])
    if shown:
        say("\nEach text; capitals disagree with jsonschema:" if texts else "\nThe disagreements, in capitals:")
        print_rows(["text", "valid", *by_backend], shown)
    for failure in dict.fromkeys(f"{row.backend}: {row.error}" for row in rows if row.compiled and row.error):
        say(failure)
    say("A text is fed as the tokenizer spells it; a backend may accept it in other tokens.")
