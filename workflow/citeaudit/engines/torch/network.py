"""A causal model's forward pass over packed segments."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import AutoModelForCausalLM

from citeaudit.engines.base import Runtime
from citeaudit.engines.startup import starting
from citeaudit.engines.torch.attention import IMPLEMENTATION, Memory, Pass, Segment
from citeaudit.engines.torch.cpu_weights import emulate_bfloat16, has_bfloat16, narrow_embeddings, pack_weights
from citeaudit.engines.torch.loading import load_model, load_unwidened
from citeaudit.errors import InputError

Logits = NDArray[np.float32]


def next_segment(memory: Memory, tokens: list[int], read_from: int) -> Segment:
    """Plain text that goes on from all that the memory holds. `read_from` is a position."""
    known = len(memory)
    memory.append(list(range(known, known + len(tokens))))
    visible = np.tri(len(tokens), len(memory), known, dtype=bool)
    return Segment(memory, tokens, visible, range(max(0, read_from - known), len(tokens)))


class _Shapes:
    """Takes attention's place for one token, to see what each layer would store."""

    def __init__(self) -> None:
        self.layers: list[Tensor] = []

    def attend(self, query: Tensor, keys: Tensor, values: Tensor, *options: Any) -> Tensor:
        self.layers.append(torch.cat([keys, values]))
        return query.transpose(1, 2)


@contextmanager
def _short_window(model: Any, context_length: int | None) -> Iterator[None]:
    """So that a few tokens pass the window, which some models apply only by a mask that our attention never sees."""
    config = model.config.get_text_config()
    longest = context_length or getattr(config, "max_position_embeddings", None) or math.inf
    windows = [
        (owner, name, size)
        for owner in (config, *model.modules())
        for name in ("sliding_window", "attention_chunk_size")
        if isinstance(size := vars(owner).get(name), int) and size < longest
    ]
    for owner, name, _ in windows:
        setattr(owner, name, 4)
    yield
    for owner, name, size in windows:
        setattr(owner, name, size)


class Network:
    def __init__(self, name: str, runtime: Runtime) -> None:
        on_cpu, self.spare_bytes = runtime.device_of(name) == "cpu", 0
        packed = on_cpu and runtime.dtype == "float32"
        self._model = (load_unwidened if packed else load_model)(AutoModelForCausalLM, name, runtime)
        with starting(name):
            if packed:
                self.spare_bytes = pack_weights(self._model)
                narrow_embeddings(self._model.float())
            elif on_cpu and runtime.dtype == "bfloat16" and not has_bfloat16():
                emulate_bfloat16(self._model)
            with _short_window(self._model, runtime.serving_of(name).context_length):
                self._switch_attention(name)
        self.bytes_a_token: int = self._like.nbytes

    @torch.inference_mode()
    def _switch_attention(self, name: str) -> None:
        """Our attention must give the model's own logits; recurrent or soft-capped layers would not."""
        tokens = list(range(100, 112))
        expected = self._model(self._tensor([tokens])).logits[0, -1].float().cpu().numpy()
        try:
            self._model.set_attn_implementation(IMPLEMENTATION)
            self._model(self._tensor([tokens[:1]]), use_cache=False, memory=(shapes := _Shapes()))
            self._like = torch.stack(shapes.layers)
            memory = self.memory(len(tokens))
            self.forward([next_segment(memory, tokens[:-1], len(tokens))])
            [logits] = self.forward([next_segment(memory, tokens[-1:], 0)])
            gap = np.abs(logits[0] - expected).max() / np.abs(expected).max()
        except torch.OutOfMemoryError:
            raise
        except (TypeError, ValueError, IndexError, RuntimeError):
            gap = np.inf
        if not gap < (1e-3 if self._model.dtype == torch.float32 else 0.1):
            raise InputError(
                f"{name!r} does not use plain softmax attention, which the torch engine needs. If it has a sliding "
                "window, a context_length under `models` that is within it may do"
            )

    def _tensor(self, values: list[int] | list[list[int]]) -> Tensor:
        return torch.tensor(values, device=self._model.device)

    def memory(self, capacity: int) -> Memory:
        return Memory(self._like, capacity)

    @torch.inference_mode()
    def forward(self, segments: list[Segment]) -> list[Logits]:
        """For each segment, the logits after the tokens that it reads."""
        attention = Pass(segments)
        read = [start + n for segment, start in zip(segments, attention.starts, strict=False) for n in segment.read]
        logits = self._model(
            self._tensor([[token for segment in segments for token in segment.tokens]]),
            position_ids=self._tensor([[position for segment in segments for position in segment.positions]]),
            use_cache=False,
            logits_to_keep=self._tensor(read or [0]),
            memory=attention,
        ).logits[0]
        return np.split(logits.float().cpu().numpy(), np.cumsum([len(segment.read) for segment in segments]))[:-1]
