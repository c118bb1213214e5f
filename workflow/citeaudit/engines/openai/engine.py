"""Any OpenAI-compatible server. Each backend has its own address, since a server has one backend."""

import json
import multiprocessing
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from multiprocessing.pool import IMapIterator, ThreadPool
from time import perf_counter
from typing import Any

from citeaudit.engines.base import Continuation, Guidance, Likelihood, Messages, Reply, Request, Runtime
from citeaudit.engines.canary import EngineFault, refuse_empty
from citeaudit.engines.identity import ModelChanged, ServedModel, pin_of
from citeaudit.engines.openai.dialects import EXTRA_ARGUMENTS, Program, response_format, right_name
from citeaudit.engines.openai.listing import Listing
from citeaudit.engines.openai.server import OutOfTokens, Refused, Server
from citeaudit.engines.vllm.lmfe_route import note_failure
from citeaudit.engines.vllm.names import lmfe_arguments

# The API cannot open the model's turn, so the opening is asked for in words.
_CONTINUE = "\n\nYour reply has begun as follows. Write only what comes next.\n"
_CHOICE_WRAPPING_TOKENS = 24
_OLDEST_TURN = [{"role": "user", "content": "Hello."}, {"role": "assistant", "content": "Hello."}]


def _await_next(results: "IMapIterator[tuple[int, Reply | None]]") -> tuple[int, Reply | None]:
    """In short waits, since Python may sleep through a Ctrl-C that comes just as a wait begins."""
    while True:
        with suppress(multiprocessing.TimeoutError):
            return results.next(timeout=0.2)


class OpenAiEngine:
    def __init__(self, name: str, runtime: Runtime, backend: str | None = None) -> None:
        self._name, self._runtime, self._serving = name, runtime, runtime.serving_of(name)
        urls = filter(None, [self._serving.url, *self._serving.urls.values()])
        self._servers = {url: Server(url, self._serving) for url in urls}
        self._listings: dict[str, Listing] = {}
        self._answered_as: dict[str, str] = {}

    def _server(self, backend: str | None) -> Server:
        return self._servers[self._serving.served(backend).url or ""]

    def _listing(self, server: Server) -> Listing:
        """What the server first said."""
        if server.url not in self._listings:
            self._require_same_model(server, server.listing(self._name))
        return self._listings[server.url]

    def _require_same_model(self, server: Server, now: Listing) -> None:
        served, first = ServedModel(self._name, server.url), self._listings.setdefault(server.url, now)
        if pin_of(now.reported) != self._runtime.server_pins.get(str(served), pin_of(first.reported)):
            raise ModelChanged(f"{served} has been replaced, and is now {now.reported}; run the same command again")

    def describe(self, backend: str | None) -> dict[str, Any]:
        server = self._server(backend)
        return {
            "engine": "openai",
            "url": server.url,
            "reported": self._listing(server).reported,
            "answered_as": self._answered_as.get(server.url),
            "refused": sorted(server.refused),
            "declared": {"model": self._name, "backend": backend, "quantization": self._serving.quantization},
        }

    def render(self, messages: Messages) -> str:
        raise EngineFault(f"{self._name} is behind a server, whose chat template is not known")

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        raise EngineFault(f"{self._name} is behind a server, which gives no log-probabilities of a prompt")

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        replies = dict(self.stream(requests))
        return [replies[position] for position in range(len(requests))]

    def stream(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """After a fault nothing more is sent. The replies that are under way are paid for, so they still arrive."""
        longest = {_backend(request): request for request in sorted(requests, key=lambda r: len(str(r.messages)))}
        for backend, request in longest.items():
            self._check(backend, request)
        faults: list[EngineFault] = []

        def attempt(position: int) -> tuple[int, Reply | None]:
            try:
                return position, None if faults else self._reply(requests[position])
            except EngineFault as fault:
                faults.append(fault)
                return position, None

        # Unlike an executor's threads, these do not keep a program alive after Ctrl-C.
        with ThreadPool(self._serving.concurrency) as pool:
            results = pool.imap_unordered(attempt, range(len(requests)))
            for _ in requests:
                position, reply = _await_next(results)
                if reply:
                    yield position, reply
                    self._runtime.progress(1)
        for server in dict.fromkeys(map(self._server, longest)):
            try:
                self._require_same_model(server, server.listing(self._name))
            except EngineFault as fault:
                faults.append(fault)
        if faults:
            raise next((fault for fault in faults if isinstance(fault, ModelChanged)), faults[0])

    def _check(self, backend: str | None, longest: Request) -> None:
        server = self._server(backend)
        program = self._listing(server).program
        if own := right_name(program, backend):
            raise EngineFault(f"{server.url} does not use {backend}; name its arm, and its key under `urls`, {own}")
        if program is Program.OLLAMA:
            # It drops the oldest turns that pass num_ctx, and says nothing. If one more is counted, none was dropped.
            system = [message for message in longest.messages if message["role"] == "system"]
            padded = [*system, *_OLDEST_TURN, *longest.messages[len(system) :]]
            plain, longer = (self._reply(Request(turns, 1)).prompt_tokens for turns in (longest.messages, padded))
            if plain and longer <= plain:
                raise EngineFault(
                    f"{server.url} read only {plain:,} tokens of a longer prompt; start Ollama with a larger "
                    "OLLAMA_CONTEXT_LENGTH (num_ctx)"
                )

    def _arguments(self, request: Request, program: Program) -> dict[str, Any]:
        *earlier, last = request.messages
        if request.start:
            last = last | {"content": last["content"] + _CONTINUE + request.start}
        extra = dict(EXTRA_ARGUMENTS.get(program, {}))
        arguments = {
            "messages": [*earlier, last],
            "max_tokens": request.max_tokens,
            "temperature": request.temperature,
            "top_p": 1.0,
            "seed": request.seed,
            "extra_body": extra,
        }
        if request.choices:
            choice = {"type": "string", "enum": [choice.strip() for choice in request.choices]}
            schema = {"type": "object", "properties": {"reply": choice}, "required": ["reply"]}
            arguments["response_format"] = response_format(schema | {"additionalProperties": False}, program)
            arguments["max_tokens"] = request.max_tokens + _CHOICE_WRAPPING_TOKENS
        elif request.guidance and request.guidance.backend == "lmfe" and program is Program.VLLM:
            extra["vllm_xargs"] = lmfe_arguments(request.guidance)
        elif request.guidance:
            arguments["response_format"] = response_format(request.guidance.schema, program)
        return arguments

    def _reply(self, request: Request) -> Reply:
        server = self._server(_backend(request))
        arguments, started = self._arguments(request, self._listing(server).program), perf_counter()
        try:
            completion = server.complete(model=self._name, **arguments)
        except Refused as refusal:
            return Reply(finish="error", error=str(refusal))
        except OutOfTokens:
            reply = Reply(reported_tokens=arguments["max_tokens"], seconds=perf_counter() - started)
            if request.choices:
                _read_choice(request, reply)
            return reply
        if (name := getattr(completion, "model", None)) and name != self._answered_as.setdefault(server.url, name):
            raise ModelChanged(f"{server.url} answered as {self._answered_as[server.url]}, and then as {name}")
        choice, usage = completion.choices[0], completion.usage
        written = (usage and usage.completion_tokens) or 0
        used_up = choice.finish_reason is None and written >= arguments["max_tokens"]
        reply = Reply(
            text=_text_of(choice.message.content, server.url),
            token_ids=getattr(choice, "token_ids", None) or [],
            reported_tokens=usage and usage.completion_tokens,
            finish="length" if choice.finish_reason == "length" or used_up else "stop",
            prompt_tokens=(usage and usage.prompt_tokens) or 0,
            seconds=perf_counter() - started,
        )
        if choice.finish_reason == "content_filter" or choice.message.refusal:
            reply.finish, reply.error = "error", f"the server withheld the reply: {choice.message.refusal or 'filter'}"
        elif choice.finish_reason in ("abort", "error"):
            raise EngineFault(f"{server.url} gave up a request: {choice.finish_reason}")
        elif request.choices:
            _read_choice(request, reply)
        elif "vllm_xargs" in arguments["extra_body"]:
            note_failure(reply)
        else:
            _cut(request, reply)
        if request.guidance and reply.text and not reply.error and not _may_be_guided(request.guidance, reply):
            raise EngineFault(
                f"{server.url} ignored the schema or lost part of a reply: no grammar writes "
                f"{server.without_key(reply.text)[:80]!r} and ends with finish_reason {choice.finish_reason}"
            )
        return refuse_empty(request, reply)


def _backend(request: Request) -> str | None:
    return request.guidance.backend if request.guidance else None


def _text_of(content: Any, url: str) -> str:
    if isinstance(content, list) and all(isinstance(part, dict) for part in content):
        return "".join(str(part.get("text") or "") for part in content if part.get("type", "text") == "text")
    if not isinstance(content, str | None):
        raise EngineFault(f"{url} answered with a `content` that is no text")
    return content or ""


def _may_be_guided(guidance: Guidance, reply: Reply) -> bool:
    """Only what every backend enforces: an object, which if it ends has the keys that it needs."""
    text = reply.text.strip()
    if reply.finish == "length":
        return not text or text.startswith("{")
    # LMFE lets through some objects that are not JSON, which is a finding.
    if guidance.backend == "lmfe":
        return text.startswith("{") and text.endswith("}")
    try:
        found = json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return False
    return isinstance(found, dict) and found.keys() >= set(guidance.schema.get("required", []))


def _read_choice(request: Request, reply: Reply) -> None:
    try:
        reply.text = {choice.strip(): choice for choice in request.choices}[json.loads(reply.text)["reply"]]
    except (ValueError, KeyError, TypeError) as error:
        if reply.finish != "length":
            raise EngineFault(f"the server ignored a schema, and replied {reply.text[:60]!r}") from error
        reply.finish, reply.error = "error", "the reply ran out of tokens before it made its choice"


def _cut(request: Request, reply: Reply) -> None:
    if request.start:
        reply.text = reply.text.lstrip().removeprefix(request.start)
    if request.stop and (match := re.search(request.stop, reply.text)):
        reply.text, reply.finish = reply.text[: match.start()], "stop"
