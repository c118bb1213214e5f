"""XGrammar."""

import json
from typing import Any

import xgrammar

from citeaudit.engines.backends.base import Grammar, Mask, Vocabulary


class _Matcher:
    def __init__(self, compiled: Any, vocabulary: Vocabulary) -> None:
        self._matcher = xgrammar.GrammarMatcher(compiled)
        self._bitmask = xgrammar.allocate_token_bitmask(1, vocabulary.size)
        self._vocabulary = vocabulary

    def allowed(self) -> Mask:
        self._matcher.fill_next_token_bitmask(self._bitmask)
        return self._vocabulary.unpack(self._bitmask[0].numpy())

    def accept(self, token: int) -> None:
        if not self._matcher.accept_token(token):
            raise ValueError(f"XGrammar refused token {token}, which its own mask allowed")


class XGrammarBackend:
    def __init__(self, vocabulary: Vocabulary, single_spaces: bool) -> None:
        info = xgrammar.TokenizerInfo.from_huggingface(
            vocabulary.tokenizer, vocab_size=vocabulary.size, stop_token_ids=list(vocabulary.end_tokens)
        )
        # With its cache off, each schema's compile time is its own, and one schema a question leaks nothing.
        self._compiler = xgrammar.GrammarCompiler(info, cache_enabled=False)
        self._vocabulary = vocabulary
        self._any_whitespace = not single_spaces

    def compile(self, schema: dict[str, Any]) -> Grammar:
        text = json.dumps(schema, ensure_ascii=False)
        compiled = self._compiler.compile_json_schema(text, any_whitespace=self._any_whitespace)
        return lambda: _Matcher(compiled, self._vocabulary)
