"""From `--server` options to a model's settings, by asking the servers what they serve."""

import itertools
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from citeaudit.engines import open_engine
from citeaudit.engines.backends import BACKENDS, SERVED_ONLY
from citeaudit.engines.base import Runtime
from citeaudit.engines.canary import EngineFault, prove
from citeaudit.engines.openai.dialects import Program, right_name
from citeaudit.engines.openai.server import Server
from citeaudit.engines.serving import OPENAI_KEY, Serving
from citeaudit.engines.vllm.names import serve_command
from citeaudit.errors import InputError
from citeaudit.rerun.studies.guided.settings import Arm, backend_of
from citeaudit.text import listed
from citeaudit.validation import validate

# What vLLM tries first, unless it is told otherwise.
USUAL_BACKEND = "xgrammar"
_FIRST_SPARE_PORT = 8001


@dataclass(frozen=True)
class Servers:
    model: str
    serving: Serving
    notices: list[str]

    def unserved(self, arms: list[Arm]) -> list[Arm]:
        return [arm for arm in arms if not self.serving.serves(backend_of(arm))]

    def advice(self, arms: list[Arm]) -> list[str]:
        if not (missing := self.unserved(arms)):
            return self.notices
        replayed = self.serving.tokenizer and "none" in arms
        lines = [
            f"No server runs {listed(list(missing))}"
            + (", so the unguided replies are replayed through them here" if replayed else "")
            + ". To run them, start these, and add the options beside them:"
        ]
        taken = {urlsplit(url).port for url in [self.serving.url, *self.serving.urls.values()] if url}
        spare = (port for port in itertools.count(_FIRST_SPARE_PORT) if port not in taken)
        for backend, port in zip(dict.fromkeys(map(backend_of, missing)), spare, strict=False):
            command = serve_command(self.model, backend or "")
            lines.append(f"  {command} --port {port}   # --server {backend}=http://localhost:{port}/v1")
        return [*self.notices, *lines]


def _addresses(options: list[str]) -> dict[str, str]:
    urls: dict[str, str] = {}
    for option in options:
        named, _, rest = option.partition("=")
        backend, url = (named.lower(), rest) if rest and "/" not in named else (USUAL_BACKEND, option)
        if backend not in (allowed := [*BACKENDS, *SERVED_ONLY]):
            raise InputError(f"--server: unknown backend {named!r}; allowed: {', '.join(allowed)}")
        if backend in urls:
            raise InputError(f"--server: two addresses for {backend}; write each as BACKEND=URL")
        urls[backend] = url
    return urls


def _applies_lmfe(model: str, url: str, serving: Serving) -> bool:
    """Our route to LMFE is chosen by the request, so a vLLM may have it beside its own backend."""
    candidate = serving.model_copy(update={"urls": {"lmfe": url}})
    try:
        prove(open_engine(model, Runtime(serving={model: candidate})), "lmfe")
    except EngineFault:
        return False
    return True


def ask_servers(
    options: list[str], model: str | None, tokenizer: str | None, key_variable: str | None = None
) -> Servers:
    given = {"engine": "openai", "urls": _addresses(options), "key_variable": key_variable or OPENAI_KEY}
    serving = validate(Serving, given, "--server")
    server = Server(next(iter(serving.urls.values())), serving)
    names = list(server.models())
    model = model or (names[0] if len(names) == 1 else None)
    if model is None or (listing := server.listing(model)).unlisted:
        raise InputError(f"--model: name one that {server.url} serves: {', '.join(names) or 'it lists none'}")
    said, notices = listing.reported, []
    urls = dict(serving.urls)
    for backend, url in serving.urls.items():
        if own := right_name(Server(url, serving).listing(model).program, backend):
            notices.append(f"{url} has one way to enforce a schema, so its arm is {own}, not {backend}.")
            urls[own] = urls.pop(backend)
    serving = serving.model_copy(update={"urls": urls})
    if USUAL_BACKEND in urls and any("=" not in option for option in options):
        notices.append(
            f"The server's backend cannot be seen from outside, and is taken to be {USUAL_BACKEND}. If it is "
            "another, write --server BACKEND=URL."
        )
    changes: dict[str, Any] = {"context_length": said.get("max_model_len")}
    from citeaudit.engines.prompting import Prompter

    try:
        Prompter(name := tokenizer or said.get("model_path") or said.get("root") or model, Runtime())
        changes["tokenizer"] = name
    except InputError:
        if tokenizer:
            raise
        notices.append(f"With no tokenizer for {model}, nothing is replayed or measured for length; see --tokenizer.")
    if "lmfe" not in serving.urls and listing.program is Program.VLLM and _applies_lmfe(model, server.url, serving):
        changes["urls"] = {**serving.urls, "lmfe": server.url}
    return Servers(model, validate(Serving, serving.model_dump() | changes, "--server"), notices)
