"""Weights on a CPU, held so that they are fast to use and small. No value changes."""

import copy
import ctypes
import platform
from typing import Any

import torch
from torch import Tensor

_ROWS_AT_ONCE = 256
_FLOAT16_EXPONENT = 15


class _PackedLinear(torch.nn.Module):
    """Weights laid out once as oneDNN wants them. A stock layer does that anew in every call."""

    def __init__(self, linear: Any) -> None:
        super().__init__()
        self._packed = torch.ops.mkldnn._reorder_linear_weight(linear.weight.detach(), None)
        self._bias = linear.bias

    def forward(self, inputs: Any) -> Any:
        return torch.ops.mkldnn._linear_pointwise(inputs, self._packed, self._bias, "none", [], "")


class _NarrowLinear(torch.nn.Module):
    """FBGEMM holds the weights as float16, and computes in float32. A pass of few rows reads half the bytes."""

    def __init__(self, scaled: Tensor, scales: Tensor, bias: Tensor | None) -> None:
        super().__init__()
        self._packed = torch.ops.quantized.linear_prepack_fp16(scaled, None)
        self._scales, self._bias = scales, bias

    def forward(self, inputs: Tensor) -> Tensor:
        outputs = torch.ops.quantized.linear_dynamic_fp16(inputs, self._packed).mul_(self._scales)
        return outputs if self._bias is None else outputs.add_(self._bias)


class _InFloat32(torch.nn.Module):
    """As hardware multiplies bfloat16: exact products are summed in float32, and the sum is rounded once."""

    def __init__(self, layer: torch.nn.Module) -> None:
        super().__init__()
        self._layer = layer

    def forward(self, inputs: Tensor) -> Tensor:
        return self._layer(inputs.float()).to(inputs.dtype)


def has_bfloat16() -> bool:
    return any(has for name, has in torch.cpu.get_capabilities().items() if name.endswith("bf16"))


def has_fbgemm() -> bool:
    """On x86 processors with AVX2."""
    return platform.machine() == "x86_64" and torch.backends.quantized.engine in ("x86", "fbgemm")


def has_onednn() -> bool:
    """torch's wheel for macOS is built without it."""
    return torch.backends.mkldnn.is_available()


def _narrowed_linear(linear: Any) -> _NarrowLinear | None:
    """A power of two for each row, which rounds nothing, moves bfloat16's small values into float16's range."""
    if not has_fbgemm():
        return None
    weight = linear.weight.detach()
    largest = torch.maximum(weight.amax(1), -weight.amin(1))
    scales = torch.ldexp(torch.ones_like(largest), largest.frexp().exponent - _FLOAT16_EXPONENT)
    scaled = weight / scales[:, None]
    return _NarrowLinear(scaled, scales, linear.bias) if _fits(scaled, torch.float16) else None


def _fits(values: Tensor, dtype: torch.dtype) -> bool:
    return all(torch.equal(part.to(dtype).float(), part) for part in values.split(_ROWS_AT_ONCE))


def pack_weights(module: Any) -> int:
    """Gives the bytes that it saves on float32. A layer is only widened where this torch has neither library."""
    saved = 0
    for name in [name for name, _ in module.named_children()]:
        if type(child := getattr(module, name)) is torch.nn.Linear:
            if narrow := _narrowed_linear(child.float()):
                saved += child.weight.nbytes // 2
                setattr(module, name, narrow)
            elif has_onednn():
                setattr(module, name, _PackedLinear(child))
        else:
            saved += pack_weights(child)
    _release_freed_memory()
    return saved


def emulate_bfloat16(module: Any) -> None:
    """For a processor without it, on which torch's own product of bfloat16 is many times slower than float32's."""
    for name, child in list(module.named_children()):
        if type(child) is not torch.nn.Linear:
            emulate_bfloat16(child)
        elif narrow := _narrowed_linear(copy.deepcopy(child).float()):
            setattr(module, name, _InFloat32(narrow))
    _release_freed_memory()


class _NarrowEmbedding(torch.nn.Module):
    def __init__(self, rows: Tensor) -> None:
        super().__init__()
        self._rows = rows

    @property
    def weight(self) -> Tensor:
        return self._rows.float()

    def forward(self, tokens: Tensor) -> Tensor:
        return self._rows[tokens].float()


def narrow_embeddings(model: Any) -> None:
    """Most checkpoints are stored in 16 bits, and a table that is only looked up need not be held in 32."""
    if (narrow := _narrowed(model.get_input_embeddings())) is not None:
        model.set_input_embeddings(narrow)
    _release_freed_memory()


def _narrowed(table: Any) -> _NarrowEmbedding | None:
    if type(table) is not torch.nn.Embedding:
        return None
    rows = table.weight.detach()
    for dtype in (torch.bfloat16, torch.float16):
        if _fits(rows, dtype):
            return _NarrowEmbedding(rows.to(dtype))
    return None


def _release_freed_memory() -> None:
    """glibc would keep the replaced weights' pages, in the arenas of the threads that loaded them."""
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
