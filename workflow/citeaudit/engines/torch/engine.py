"""The batched torch engine, for a CPU or one CUDA device."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, cast

from citeaudit.engines.backends.choices import Choices
from citeaudit.engines.base import Continuation, Likelihood, Messages, Reply, Request, Runtime
from citeaudit.engines.grammars import CannotCompile, Grammars
from citeaudit.engines.prompting import Prompter
from citeaudit.engines.torch.drafts import Drafter
from citeaudit.engines.torch.network import Network
from citeaudit.engines.torch.reply_in_progress import ReplyInProgress
from citeaudit.engines.torch.scheduler import Scheduler
from citeaudit.engines.torch.sequences import Generating, Scoring

# Every branch of a memory pays for the slots of the others, so more replies than this start another.
REPLIES_A_MEMORY = 6


class TorchEngine:
    def __init__(self, name: str, runtime: Runtime, backend: str | None = None) -> None:
        self._name = name
        self._runtime = runtime
        self._prompter = Prompter(name, runtime)
        self._vocabulary = self._prompter.vocabulary
        self._grammars = Grammars(self._vocabulary)
        self._drafter = Drafter() if runtime.reuse else None

    @cached_property
    def _scheduler(self) -> Scheduler:
        return Scheduler(Network(self._name, self._runtime), self._runtime, self._name)

    def describe(self, backend: str | None) -> dict[str, Any]:
        return {"engine": "torch", "backend": backend}

    def render(self, messages: Messages) -> str:
        return self._prompter.render(messages)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        if not self._runtime.reuse:
            self._grammars.forget()
        rows = [self._begin(request) for request in requests]
        by_prompt: dict[tuple[int, ...], list[ReplyInProgress]] = {}
        # Replies that draw the same random numbers are the likeliest to agree.
        for row in sorted(rows, key=lambda row: (row.request.temperature, row.request.seed)):
            if not row.done:
                by_prompt.setdefault(tuple(row.prompt), []).append(row)
        size = REPLIES_A_MEMORY if self._runtime.reuse else 1
        works = [
            Generating(same[start : start + size], self._drafter)
            for same in by_prompt.values()
            for start in range(0, len(same), size)
        ]
        if works:
            self._scheduler.run(works, lambda work: self._runtime.progress(len(cast(Generating, work).replies)))
        return [row.reply for row in rows]

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        encode = self._vocabulary.encode
        pairs = [(encode(continuation.context), encode(continuation.text)) for continuation in continuations]
        works = [Scoring(context, text) for context, text in pairs]
        self._scheduler.run([work for work, (_, text) in zip(works, pairs, strict=True) if text])
        return [
            Likelihood(
                log_probability=work.log_probability, tokens=len(text), prompt_tokens=len(context), seconds=work.seconds
            )
            for work, (context, text) in zip(works, pairs, strict=True)
        ]

    def _begin(self, request: Request) -> ReplyInProgress:
        row = ReplyInProgress(request, self._prompter.encode(request), self._vocabulary, self._runtime.ties)
        if reason := self._prompter.too_long(len(row.prompt), request.max_tokens):
            row.fail(reason)
        elif request.choices:
            row.matcher = Choices(request.choices, self._vocabulary)
        elif request.guidance:
            try:
                grammar, row.reply.compile_seconds = self._grammars.compile(request.guidance)
                row.matcher, row.reply.seconds = grammar(), row.reply.compile_seconds or 0.0
            except CannotCompile as error:
                row.fail(str(error))
        return row
