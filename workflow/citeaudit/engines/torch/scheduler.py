"""Continuous batching: each pass reads a little of the new prompts, and advances every reply under way."""

from collections.abc import Callable, Sequence
from time import perf_counter

import numpy as np
import torch

from citeaudit.engines.base import Runtime
from citeaudit.engines.torch.network import Network
from citeaudit.engines.torch.sequences import SequenceWork

# On a CPU, more at once is no faster, and leaves later passes with too few rows to be worth their weights.
PROMPT_TOKENS_A_PASS = {"cpu": 384, "cuda": 4096}
# A prompt waits for one that is still being read if that spares it this many tokens.
WORTH_WAITING = 16
_LOOK_AHEAD = 32


def _common_length(first: SequenceWork, second: SequenceWork) -> int:
    length = min(len(first.prompt), len(second.prompt))
    differing = np.flatnonzero(first.tokens[:length] != second.tokens[:length])
    return int(differing[0]) if len(differing) else length


class Scheduler:
    def __init__(self, network: Network, runtime: Runtime, model: str) -> None:
        self._network, self._runtime = network, runtime
        self._allowance = PROMPT_TOKENS_A_PASS[runtime.device_of(model).partition(":")[0]]
        room = runtime.rooms_mb.get(model, 1024) * 2**20
        # The plan counted on whole weights. Some of what narrow ones save lets more prompts share a pass.
        self._slots = (room + min(room, network.spare_bytes // 2)) // network.bytes_a_token
        # Finished work, oldest first. Later prompts often start as these did.
        self._kept: list[SequenceWork] = []

    @torch.inference_mode()
    def run(self, works: Sequence[SequenceWork], on_done: Callable[[SequenceWork], object] = lambda work: None) -> None:
        # Sorted, prompts with the same start come one after another.
        waiting, active = sorted(works, key=lambda work: work.prompt), list[SequenceWork]()
        while waiting or active:
            started = perf_counter()
            self._admit(waiting, active)
            allowance, segments = self._allowance, {}
            for work in self._advancing(active):
                if not work.unread or allowance:
                    reading = min(work.unread, allowance)
                    segments[work], allowance = work.segment(reading), allowance - reading
            logits = self._network.forward(list(segments.values()))
            a_token = (perf_counter() - started) / sum(len(segment.tokens) for segment in segments.values())
            for (work, segment), own in zip(segments.items(), logits, strict=True):
                work.take(own, a_token * len(segment.tokens))
                if work.done:
                    active.remove(work)
                    self._keep(work)
                    on_done(work)

    def _admit(self, waiting: list[SequenceWork], active: list[SequenceWork]) -> None:
        for work in waiting[:_LOOK_AHEAD]:
            needed = len(work.prompt) + work.room
            if active and (
                len(active) >= self._runtime.batch
                or sum(other.unread for other in active) >= self._allowance
                or _slots_of(active) + needed > self._slots
            ):
                return
            shared = {
                other: min(_common_length(work, other), work.read_from)
                for other in (self._kept + active if self._runtime.reuse else [])
            }
            ready = {other: min(length, len(other.memory)) for other, length in shared.items()}
            if max(shared.values(), default=0) >= max(ready.values(), default=0) + WORTH_WAITING:
                continue
            work.memory = self._network.memory(needed)
            if ready:
                source = max(ready, key=ready.__getitem__)
                work.memory.copy_start(source.memory, ready[source])
                # Where most of a kept prompt lives on in the new one, it is not worth its memory.
                if source in self._kept and 3 * ready[source] > 2 * len(source.prompt):
                    self._forget(source)
            waiting.remove(work)
            active.append(work)
            self._make_room(active)

    def _advancing(self, active: list[SequenceWork]) -> list[SequenceWork]:
        """Replies that part outgrow their room. The newer half then waits for the older to end and free its own."""
        self._make_room(active)
        return active if _slots_of(active) <= self._slots else active[: (len(active) + 1) // 2]

    def _make_room(self, active: list[SequenceWork]) -> None:
        while self._kept and _slots_of(self._kept + active) > self._slots:
            self._forget(self._kept[0])

    def _keep(self, work: SequenceWork) -> None:
        self._kept.append(work)
        if len(self._kept) > (4 * self._runtime.batch if self._runtime.reuse else 0):
            self._forget(self._kept[0])

    def _forget(self, work: SequenceWork) -> None:
        self._kept.remove(work)
        del work.memory


def _slots_of(works: list[SequenceWork]) -> int:
    return sum(work.memory.store.shape[3] for work in works)
