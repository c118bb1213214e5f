"""The arithmetic that no engine can avoid, and how fast this machine multiplies matrices."""

from functools import partial
from itertools import takewhile
from time import perf_counter
from typing import Any

import torch
from citeaudit.engines.torch.cpu_weights import has_fbgemm, has_onednn
from torch.nn.functional import linear
from transformers import AutoConfig

from benchmarks.measure import MODEL


def operations(sequences: list[tuple[list[int], list[int]]], model: str = MODEL) -> float:
    """Of prompts with their replies. Each distinct start is computed once, and logits only for a reply's tokens."""
    config = AutoConfig.from_pretrained(model)
    width, keys = config.hidden_size, config.num_key_value_heads * config.head_dim
    a_token = 2 * width * (2 * width + 2 * keys + 3 * config.intermediate_size) * config.num_hidden_layers
    a_key, total, before = 4 * width * config.num_hidden_layers, 0.0, list[int]()
    for tokens, prompt_length in sorted((prompt + reply[:-1], len(prompt)) for prompt, reply in sequences):
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(before, tokens, strict=False))
        new = range(len(list(shared)), len(tokens))
        read = sum(position >= prompt_length - 1 for position in new)
        total += len(new) * a_token + sum(new) * a_key + read * 2 * width * config.vocab_size
        before = tokens
    return total


def encoder_operations(lengths: list[int], model: str) -> float:
    """Of texts of these lengths, in plain layers. DeBERTa's further products, for relative positions, are left out."""
    config = AutoConfig.from_pretrained(model)
    width = config.hidden_size
    a_token, a_key = 2 * width * (4 * width + 2 * config.intermediate_size), 4 * width
    return float(config.num_hidden_layers * sum(length * (a_token + length * a_key) for length in lengths))


def matrix_speed(shard: int, barrier: Any) -> float:
    """Operations a second on one core, while the others do the same: the best of torch's three libraries."""
    torch.set_num_threads(1)
    left, right, speeds = torch.rand(1024, 1536), torch.rand(1536, 1536), []
    products = [partial(linear, left, right)]
    if has_onednn():
        products.append(partial(linear, left.to_mkldnn(), right.to_mkldnn()))
    if has_fbgemm():
        packed = torch.ops.quantized.linear_prepack_fp16(right, None)
        products.append(partial(torch.ops.quantized.linear_dynamic_fp16, left, packed))
    barrier.wait()
    for product in products * 10:
        started = perf_counter()
        product()
        speeds.append(2 * 1024 * 1536**2 / (perf_counter() - started))
    return max(speeds)
