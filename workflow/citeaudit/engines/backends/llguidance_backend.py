"""llguidance."""

from typing import Any

import numpy as np
from llguidance import LLMatcher
from llguidance.hf import from_tokenizer

from citeaudit.engines.backends.base import Grammar, Mask, Vocabulary

_SINGLE_SPACES = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}


class _Matcher:
    def __init__(self, matcher: Any, vocabulary: Vocabulary) -> None:
        self._matcher = matcher
        self._vocabulary = vocabulary

    def allowed(self) -> Mask:
        bitmask = self._matcher.compute_bitmask()
        if self._matcher.is_error():
            raise ValueError(self._matcher.get_error())
        return self._vocabulary.unpack(np.frombuffer(bitmask, dtype=np.uint8))

    def accept(self, token: int) -> None:
        self._matcher.consume_token(token)


class LlguidanceBackend:
    def __init__(self, vocabulary: Vocabulary, single_spaces: bool) -> None:
        self._tokenizer = from_tokenizer(
            vocabulary.tokenizer, n_vocab=vocabulary.size, eos_token=list(vocabulary.end_tokens)
        )
        self._vocabulary = vocabulary
        self._options = _SINGLE_SPACES if single_spaces else None

    def compile(self, schema: dict[str, Any]) -> Grammar:
        grammar = LLMatcher.grammar_from_json_schema(schema, overrides=self._options)
        matcher = LLMatcher(self._tokenizer, grammar, log_level=0)
        if matcher.is_error():
            raise ValueError(matcher.get_error())
        return lambda: _Matcher(matcher.deep_copy(), self._vocabulary)
