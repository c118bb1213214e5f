"""A causal model's forward passes: prompts with their known starts reused, then a token at a time."""

from collections import OrderedDict
from collections.abc import Sequence
from itertools import takewhile

import torch
from torch import Tensor
from transformers import AutoModelForCausalLM

from citeaudit.engines.attention import IMPLEMENTATION, Decoding, Past, Prefill, first_tokens
from citeaudit.engines.base import Runtime
from citeaudit.engines.loading import load_model
from citeaudit.errors import InputError

REMEMBERED_TOKENS = 8192


def common_length(*sequences: Sequence[int]) -> int:
    return sum(1 for _ in takewhile(lambda tokens: len(set(tokens)) == 1, zip(*sequences, strict=False)))


class Network:
    def __init__(self, name: str, runtime: Runtime) -> None:
        self._model = load_model(AutoModelForCausalLM, name, runtime)
        self._recent: OrderedDict[tuple[int, ...], Past] = OrderedDict()
        self._switch_attention(name)

    def _switch_attention(self, name: str) -> None:
        """Our attention must give the model's own logits; recurrent or soft-capped layers would not."""
        tokens = list(range(100, 112))
        with torch.inference_mode():
            expected = self._model(self._tensor([tokens])).logits[0, -1].float().cpu()
        try:
            self._model.set_attn_implementation(IMPLEMENTATION)
            past = self.prefill(tokens[:-1])[1]
            batch = Decoding(past, shared=4, rows=1, room=len(tokens))
            batch.add_row(past)
            gap = (self.step(batch, tokens[-1:])[0] - expected).abs().max() / expected.abs().max()
        except (TypeError, ValueError, IndexError):
            gap = torch.inf
        if not gap < (1e-3 if self._model.dtype == torch.float32 else 0.1):
            raise InputError(f"{name!r} does not use plain softmax attention, which the torch engine needs")

    def _tensor(self, rows: list[list[int]]) -> Tensor:
        return torch.tensor(rows, device=self._model.device)

    @torch.inference_mode()
    def prefill(self, tokens: list[int], logits: int = 1) -> tuple[Tensor, Past]:
        """The logits after each of the last `logits` tokens, and the keys and values of all."""
        known, source = max(((common_length(tokens, seen), seen) for seen in self._recent), default=(0, ()))
        known = min(known, len(tokens) - logits)
        memory = Prefill(first_tokens(self._recent.get(source, []), known))
        output = self._model(
            self._tensor([tokens[known:]]),
            position_ids=self._tensor([list(range(known, len(tokens)))]),
            use_cache=False,
            logits_to_keep=logits,
            memory=memory,
        )
        self._recent[tuple(tokens)] = memory.past
        self._recent.move_to_end(tuple(tokens))
        while len(self._recent) > 1 and sum(map(len, self._recent)) > REMEMBERED_TOKENS:
            self._recent.popitem(last=False)
        return output.logits[0].float().cpu(), memory.past

    @torch.inference_mode()
    def step(self, batch: Decoding, tokens: list[int]) -> Tensor:
        inputs = self._tensor([[token] for token in tokens])
        output = self._model(inputs, position_ids=batch.begin_step(), use_cache=False, memory=batch)
        return output.logits[:, -1].float().cpu()
