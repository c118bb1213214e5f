"""Asking each backend about a schema, in a process of its own, since one may crash or hang."""

import multiprocessing
import os
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import Any

from citeaudit.engines.backends import BACKENDS, load_backend
from citeaudit.engines.backends.base import follow
from citeaudit.errors import InputError
from citeaudit.rerun.studies.guided.design.trials import PAPER_ID_CHARACTERS
from citeaudit.scoring.replies.extractors import NOT_JSON, parse
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.schema import Schema, response_schema, validator_for

_REASON_CHARACTERS = 200


@dataclass(frozen=True)
class Probed:
    """`accepted` is None where the backend failed, and `error` says how."""

    backend: str
    text: str
    valid: bool
    accepted: bool | None
    compiled: bool
    error: str | None


def usual_schema() -> Schema:
    return response_schema(ReplyForm(), set(PAPER_ID_CHARACTERS))


def is_valid(validator: Any, text: str) -> bool:
    try:
        return (value := parse(text)) is not NOT_JSON and validator.is_valid(value)
    except RecursionError as error:
        raise InputError("the schema has a $ref that refers to itself without end") from error


def _reason(error: BaseException) -> str:
    return " ".join(str(error).split())[:_REASON_CHARACTERS] or type(error).__name__


def _serve(pipe: Connection, name: str, tokenizer: str, whitespace: str, schema: Schema, texts: list[str]) -> None:
    """Sends (result, error) three ways: once loaded, once compiled, and for each text."""
    from citeaudit.engines.backends.vocabulary import load_vocabulary

    try:
        vocabulary = load_vocabulary(tokenizer)
    except InputError as error:
        return pipe.send(error)
    # The libraries' own warnings would be mixed into the table.
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    try:
        backend = load_backend(name, vocabulary, whitespace)
        pipe.send((True, None))
        grammar = backend.compile(schema)
        pipe.send((True, None))
    except BaseException as error:  # A Rust panic is not an Exception.
        return pipe.send((None, _reason(error)))
    for text in texts:
        try:
            after = follow(grammar, vocabulary.encode(text))
            pipe.send((after is not None and bool(after[vocabulary.end_tokens[0]]), None))
        except BaseException as error:
            pipe.send((None, _reason(error)))


def _receive(pipe: Connection, timeout: float | None) -> tuple[bool | None, str | None]:
    try:
        message = pipe.recv() if pipe.poll(timeout) else TimeoutError(f"no answer in {timeout:g} s")
    except EOFError:
        message = ChildProcessError("the library crashed")
    if isinstance(message, Exception):
        raise message
    return message


def _ask(
    name: str, tokenizer: str, whitespace: str, schema: Schema, texts: list[str], timeout: float
) -> list[tuple[bool | None, bool, str | None]]:
    """Answers for the first texts: all of them, or up to one that stopped the backend."""
    # A fork server imports the libraries once, and each child still starts clean.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["citeaudit.engines.backends.vocabulary", "transformers.activations", __name__])
    ours, theirs = context.Pipe(duplex=False)
    child = context.Process(target=_serve, args=(theirs, name, tokenizer, whitespace, schema, texts), daemon=True)
    child.start()
    theirs.close()
    answers: list[tuple[bool | None, bool, str | None]] = []
    compiled = False
    try:
        for limit in (None, timeout):
            if error := _receive(ours, limit)[1]:
                return [(None, False, error)] * len(texts)
        compiled = True
        for _ in texts:
            accepted, error = _receive(ours, timeout)
            answers.append((accepted, True, error))
    except (TimeoutError, ChildProcessError) as stopped:
        answers += [(None, compiled, str(stopped))] * (1 if compiled else len(texts))
    finally:
        child.kill()
        child.join()
    return answers


def probe_backends(schema: Schema, tokenizer: str, texts: list[str], whitespace: str, timeout: float) -> list[Probed]:
    validator, rows = validator_for(schema), []
    valid = [is_valid(validator, text) for text in texts]
    for name in BACKENDS:
        answers: list[tuple[bool | None, bool, str | None]] = []
        while len(answers) < len(texts):
            answers += _ask(name, tokenizer, whitespace, schema, texts[len(answers) :], timeout)
        rows += [Probed(name, text, fits, *answer) for text, fits, answer in zip(texts, valid, answers, strict=True)]
    return rows
