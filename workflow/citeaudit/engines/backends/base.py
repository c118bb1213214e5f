"""The interface that every decoding backend is put behind."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Vocabulary:
    """`size` is the width of the logits, which can pass the tokenizer's; a model can have several ends."""

    tokenizer: Any
    size: int
    end_tokens: tuple[int, ...]

    def encode(self, text: str) -> list[int]:
        return self.tokenizer.encode(text, add_special_tokens=False)

    def decode(self, tokens: list[int]) -> str:
        return self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False)

    def mask_of(self, tokens: list[int]) -> Mask:
        mask = np.zeros(self.size, dtype=bool)
        mask[np.fromiter(tokens, np.intp, len(tokens))] = True
        return mask

    def unpack(self, bitmask: NDArray[Any]) -> Mask:
        return np.unpackbits(bitmask.view(np.uint8), bitorder="little", count=self.size).view(bool)


class Matcher(Protocol):
    """One reply's way through a grammar."""

    def allowed(self) -> Mask: ...

    def accept(self, token: int) -> None:
        """Move past a token that `allowed` has just offered."""


Grammar = Callable[[], Matcher]


class Backend(Protocol):
    def compile(self, schema: dict[str, Any]) -> Grammar: ...


def follow(grammar: Grammar, tokens: Iterable[int]) -> Mask | None:
    """What the grammar allows after these tokens, or None if it refuses one of them."""
    matcher = grammar()
    for token in tokens:
        if not matcher.allowed()[token]:
            return None
        matcher.accept(token)
    return matcher.allowed()


def first_refused(grammar: Grammar, tokens: list[int]) -> int:
    """The position of the first token that the grammar refuses, or the length if it takes them all."""
    matcher = grammar()
    for position, token in enumerate(tokens):
        if position:
            matcher.accept(tokens[position - 1])
        if not matcher.allowed()[token]:
            return position
    return len(tokens)
