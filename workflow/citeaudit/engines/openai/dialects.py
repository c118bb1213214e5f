"""Where programs that speak OpenAI's API differ, and how to read their refusals."""

import re
from enum import StrEnum
from typing import Any


class Program(StrEnum):
    VLLM = "vllm"
    SGLANG = "sglang"
    LLAMA_CPP = "llamacpp"
    OLLAMA = "ollama"
    TGI = "tgi"
    OTHER = "other"


_NO_THOUGHTS = {"chat_template_kwargs": {"enable_thinking": False}}
# Each fills in what is left out from defaults of its own, which the other engines ignore.
EXTRA_ARGUMENTS: dict[Program, dict[str, Any]] = {
    Program.VLLM: {"return_token_ids": True, "top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0} | _NO_THOUGHTS,
    Program.SGLANG: {"top_k": -1, "min_p": 0.0, "repetition_penalty": 1.0} | _NO_THOUGHTS,
    Program.LLAMA_CPP: {"top_k": 0, "min_p": 0.0, "repeat_penalty": 1.0} | _NO_THOUGHTS,
    Program.OLLAMA: {"reasoning_effort": "none"},
}
# These have one way to enforce a schema, which is then the arm's name.
OWN_GRAMMAR = {Program.LLAMA_CPP: "llama-cpp", Program.OLLAMA: "ollama", Program.TGI: "outlines"}
# What to send in place of an argument that a server does not take. Only the last two can change a reply.
REPLACEMENTS = {"max_tokens": "max_completion_tokens", "top_p": None, "seed": None, "temperature": None}
_NOT_TAKEN = r"Unknown name \W*{0}\b|\b{0}\W+(is not supported|does not support|is deprecated|cannot both|must be > 0)"
_TOO_LONG = (
    r"context.(length|size|window)|too (long|large|many tokens)|exceeds the maximum number of tokens"
    r"|`inputs` (tokens \+|must have less)"
)
# Any other refusal, such as one over billing, may pass, and must not become a result.
ABOUT_THE_REQUEST = re.compile(
    rf"{_TOO_LONG}|schema|grammar|content.(filter|policy|management)|invalid_prompt", re.IGNORECASE
)
# OpenAI's reasoning models answer so when their thinking uses up the tokens.
OUT_OF_TOKENS = re.compile("Could not finish the message because max_tokens")


def arguments_refused(message: str) -> set[str]:
    return {name for name in REPLACEMENTS if re.search(_NOT_TAKEN.format(name), message)}


def right_name(program: Program, backend: str | None) -> str | None:
    """Where this program cannot be using the backend that was declared. llama.cpp can be built with llguidance."""
    own = OWN_GRAMMAR.get(program)
    return None if backend in (None, own) or (program, backend) == (Program.LLAMA_CPP, "llguidance") else own


def response_format(schema: dict[str, Any], program: Program) -> dict[str, Any]:
    key = "value" if program is Program.TGI else "json_schema"
    return {"type": "json_schema", key: {"name": "reply", "schema": schema, "strict": True}}
