"""Attention over keys and values that we keep ourselves.

The prompts of a batch share their system turn and example turns. Holding that part once, and the rest
in buffers that never grow, spares the copying that takes most of a stock decoding step on a CPU.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention
from transformers import AttentionInterface

IMPLEMENTATION = "citeaudit"
# One (keys, values) pair a layer, each of shape (heads, tokens, width).
Past = list[tuple[Tensor, Tensor]]


def first_tokens(past: Past, length: int) -> Past:
    return [(keys[:, :length], values[:, :length]) for keys, values in past] if length else []


def _visible(query_positions: Tensor, key_positions: Tensor, window: int | None) -> Tensor:
    behind = query_positions[:, None] - key_positions[None, :]
    return (behind >= 0) & (behind < window) if window else behind >= 0


class Prefill:
    """One prompt's new tokens, after a start that is already known."""

    def __init__(self, known: Past) -> None:
        self._known = known
        self.past: Past = []

    def attend(self, query: Tensor, keys: Tensor, values: Tensor, scale: Any, window: int | None) -> Tensor:
        if self._known:
            known_keys, known_values = self._known[len(self.past)]
            keys, values = torch.cat([known_keys[None], keys], 2), torch.cat([known_values[None], values], 2)
        self.past.append((keys[0], values[0]))
        positions = torch.arange(keys.shape[2], device=keys.device)
        mask = _visible(positions[-query.shape[2] :], positions, window) if self._known or window else None
        return scaled_dot_product_attention(
            query, keys, values, attn_mask=mask, is_causal=mask is None, scale=scale, enable_gqa=True
        )


class Decoding:
    """One new token for each row of a batch whose first `shared` tokens are the same."""

    def __init__(self, model_past: Past, shared: int, rows: int, room: int) -> None:
        self._shared = [(keys[:, :shared].clone(), values[:, :shared].clone()) for keys, values in model_past]
        self._own = [
            tuple(part.new_zeros(rows, part.shape[0], room, part.shape[2]) for part in layer) for layer in model_past
        ]
        self._shared_length = shared
        self._lengths: list[int] = []

    def add_row(self, past: Past) -> None:
        row, length = len(self._lengths), past[0][0].shape[1] - self._shared_length
        for buffers, layer in zip(self._own, past, strict=True):
            for buffer, part in zip(buffers, layer, strict=True):
                buffer[row, :, :length] = part[:, self._shared_length :]
        self._lengths.append(length)

    def drop_row(self, row: int) -> None:
        """The last row takes its place."""
        length = self._lengths.pop()
        if row < len(self._lengths):
            for buffer in (buffer for buffers in self._own for buffer in buffers):
                buffer[row, :, :length] = buffer[len(self._lengths), :, :length]
            self._lengths[row] = length

    def begin_step(self) -> Tensor:
        """Make room for the next token, and give its position in each row."""
        self._slots = torch.tensor(self._lengths, device=self._own[0][0].device)
        self._lengths = [length + 1 for length in self._lengths]
        self._layer = 0
        self._hidden: dict[int | None, Tensor] = {}
        return (self._slots + self._shared_length)[:, None]

    def attend(self, query: Tensor, keys: Tensor, values: Tensor, scale: Any, window: int | None) -> Tensor:
        (shared_keys, shared_values), buffers = self._shared[self._layer], self._own[self._layer]
        self._layer += 1
        rows, heads, shared, longest = len(query), keys.shape[1], self._shared_length, max(self._lengths)
        own_keys, own_values = (buffer[:rows, :, :longest] for buffer in buffers)
        every_row = torch.arange(rows, device=query.device)
        own_keys[every_row, :, self._slots] = keys[:, :, 0]
        own_values[every_row, :, self._slots] = values[:, :, 0]
        if window not in self._hidden:
            positions = torch.arange(shared + longest, device=query.device)
            self._hidden[window] = ~_visible(self._slots + shared, positions, window)[:, None, None]

        # Query heads that read one key head become rows of one product.
        grouped = query.reshape(rows, heads, -1, query.shape[-1]) * (scale or query.shape[-1] ** -0.5)
        scores = torch.cat([torch.einsum("rhgw,htw->rhgt", grouped, shared_keys), grouped @ own_keys.mT], -1)
        weights = scores.masked_fill_(self._hidden[window], -torch.inf).float().softmax(-1).to(query.dtype)
        from_shared = torch.einsum("rhgt,htw->rhgw", weights[..., :shared], shared_values)
        return (from_shared + weights[..., shared:] @ own_values).reshape(rows, query.shape[1], 1, -1)


def _attend(
    module: Any, query: Tensor, keys: Tensor, values: Tensor, mask: Any, *, memory: Any, **options: Any
) -> tuple[Tensor, None]:
    output = memory.attend(query, keys, values, options.get("scaling"), options.get("sliding_window"))
    return output.transpose(1, 2).contiguous(), None


AttentionInterface.register(IMPLEMENTATION, _attend)
