"""Outlines, with the vocabulary that it builds for a transformers model."""

import json
from typing import Any

import numpy as np
from outlines.backends.outlines_core import OutlinesCoreBackend
from outlines.models.transformers import TransformerTokenizer
from outlines_core import Guide, Index
from outlines_core.json_schema import build_regex_from_schema

from citeaudit.engines.backends.base import Grammar, Mask, Vocabulary


class _Matcher:
    def __init__(self, index: Any, vocabulary: Vocabulary) -> None:
        self._guide = Guide(index)
        self._bitmask = np.zeros((vocabulary.size + 31) // 32, dtype=np.int32)
        self._vocabulary = vocabulary

    def allowed(self) -> Mask:
        self._guide.write_mask_into(self._bitmask.ctypes.data, self._bitmask.size, self._bitmask.itemsize)
        mask = self._vocabulary.unpack(self._bitmask)
        # Outlines knows one end token; the model's others mean the same.
        mask[list(self._vocabulary.end_tokens)] = mask[self._vocabulary.end_tokens[0]]
        return mask

    def accept(self, token: int) -> None:
        self._guide.advance(token_id=token, return_tokens=False)


class OutlinesBackend:
    def __init__(self, vocabulary: Vocabulary, single_spaces: bool) -> None:
        # At most one space is already Outlines' default, so `single_spaces` changes nothing.
        tokenizer, end = TransformerTokenizer(vocabulary.tokenizer), vocabulary.end_tokens[0]
        self._tokens = OutlinesCoreBackend.create_outlines_core_vocabulary(
            vocabulary.tokenizer.get_vocab(),
            end,
            vocabulary.tokenizer.convert_ids_to_tokens(end),
            tokenizer.convert_token_to_string,
        )
        self._vocabulary = vocabulary

    def compile(self, schema: dict[str, Any]) -> Grammar:
        index = Index(build_regex_from_schema(json.dumps(schema, ensure_ascii=False)), self._tokens)
        return lambda: _Matcher(index, self._vocabulary)
