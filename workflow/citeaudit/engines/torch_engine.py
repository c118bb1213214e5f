"""The batched torch engine, for a CPU or one CUDA device."""

import json
from collections.abc import Sequence
from functools import cached_property
from time import perf_counter

import torch

from citeaudit.constraints import load_backend
from citeaudit.constraints.base import Backend, Grammar
from citeaudit.constraints.choices import Choices
from citeaudit.engines.attention import Decoding
from citeaudit.engines.base import Continuation, Guidance, Likelihood, Messages, Reply, Request, Runtime
from citeaudit.engines.network import Network, common_length
from citeaudit.engines.prompting import Prompter
from citeaudit.engines.reply_in_progress import ReplyInProgress

# Bounds a batch's keys and values, whatever the length of its prompts.
BATCH_TOKENS_A_ROW = 1200


class TorchEngine:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._name = name
        self._runtime = runtime
        self._prompter = Prompter(name, runtime)
        self._vocabulary = self._prompter.vocabulary
        self._backends: dict[tuple[str, str], Backend] = {}
        self._last_compiled: tuple[str, Grammar] | None = None

    @cached_property
    def _network(self) -> Network:
        return Network(self._name, self._runtime)

    def render(self, messages: Messages) -> str:
        return self._prompter.render(messages)

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        rows = [self._begin(request) for request in requests]
        # Sorted, prompts with the same start come one after another, and its keys are still at hand.
        waiting = sorted((row for row in rows if not row.done), key=lambda row: row.prompt)
        while waiting:
            size = min(len(waiting), self._runtime.batch)
            while size > 1 and size * _layout(waiting[:size])[1] > BATCH_TOKENS_A_ROW * self._runtime.batch:
                size -= 1
            self._decode(waiting[:size])
            waiting = waiting[size:]
        return [row.reply for row in rows]

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]:
        network, likelihoods = self._network, []
        for continuation in continuations:
            started = perf_counter()
            context, text = map(self._vocabulary.encode, (continuation.context, continuation.text))
            total = 0.0
            if text:
                logits, _ = network.prefill(context + text[:-1], logits=len(text))
                total = float(logits.log_softmax(-1)[range(len(text)), text].sum())
            likelihoods.append(
                Likelihood(
                    log_probability=total,
                    tokens=len(text),
                    prompt_tokens=len(context),
                    seconds=perf_counter() - started,
                )
            )
        return likelihoods

    def _begin(self, request: Request) -> ReplyInProgress:
        row = ReplyInProgress(request, self._prompter.encode(request), self._vocabulary)
        if reason := self._prompter.too_long(len(row.prompt), request.max_tokens):
            row.fail(reason)
        elif request.choices:
            row.matcher = Choices(request.choices, self._vocabulary)
        elif request.guidance:
            self._constrain(row, request.guidance)
        return row

    def _constrain(self, row: ReplyInProgress, guidance: Guidance) -> None:
        library = (guidance.backend, guidance.whitespace)
        if library not in self._backends:
            self._backends[library] = load_backend(guidance.backend, self._vocabulary, guidance.whitespace)
        key = json.dumps([library, guidance.schema])
        if self._last_compiled is None or self._last_compiled[0] != key:
            started = perf_counter()
            try:
                self._last_compiled = key, self._backends[library].compile(guidance.schema)
            except MemoryError:
                raise
            except Exception as error:  # Each library raises its own kinds; any is this arm's result.
                return row.fail(f"{guidance.backend} cannot compile the schema: {error}")
            row.reply.seconds = row.reply.compile_seconds = perf_counter() - started
        row.matcher = self._last_compiled[1]()

    @torch.inference_mode()
    def _decode(self, rows: list[ReplyInProgress]) -> None:
        network, batch, active = self._network, None, []
        shared, room = _layout(rows)
        for row in rows:
            started = perf_counter()
            logits, past = network.prefill(row.prompt)
            batch = batch or Decoding(past, shared, len(rows), room)
            row.reply.seconds += perf_counter() - started
            row.advance(logits[0].numpy())
            # Reading the prompt counts as half of a reply.
            self._runtime.progress(0.5)
            if not row.done:
                batch.add_row(past)
                active.append(row)
        while active and batch:
            started = perf_counter()
            logits = network.step(batch, [row.reply.token_ids[-1] for row in active]).numpy()
            share = (perf_counter() - started) / len(active)
            self._runtime.progress(sum(0.5 / row.request.max_tokens for row in active))
            for position in reversed(range(len(active))):
                active[position].reply.seconds += share
                active[position].advance(logits[position])
                if active[position].done:
                    batch.drop_row(position)
                    active[position] = active[-1]
                    active.pop()


def _layout(rows: list[ReplyInProgress]) -> tuple[int, int]:
    """How many tokens sorted rows share, and the most that one of them needs beyond those."""
    shared = common_length(rows[0].prompt, rows[-1].prompt)
    return shared, max(len(row.prompt) + row.request.max_tokens for row in rows) - shared
