"""LM Format Enforcer, through its core: its transformers integration does not import under transformers 5."""

from itertools import count
from typing import Any

from lmformatenforcer import JsonSchemaParser, TokenEnforcer, TokenEnforcerTokenizerData

from citeaudit.engines.backends.base import Grammar, Mask, Vocabulary


class _Matcher:
    def __init__(self, enforcer: TokenEnforcer, reply_number: int, vocabulary: Vocabulary) -> None:
        self._enforcer = enforcer
        # LMFE tells replies apart by their prompts, and never reads them.
        self._sequence = [reply_number]
        self._vocabulary = vocabulary

    def allowed(self) -> Mask:
        tokens = self._enforcer.get_allowed_tokens(self._sequence).allowed_tokens
        # It would keep a vocabulary-sized list for every token of every reply.
        self._enforcer.prefix_states.pop(tuple(self._sequence[:-1]), None)
        return self._vocabulary.mask_of(tokens)

    def accept(self, token: int) -> None:
        self._sequence.append(token)


class LmfeBackend:
    def __init__(self, vocabulary: Vocabulary, single_spaces: bool) -> None:
        special = set(vocabulary.tokenizer.all_special_ids) | set(vocabulary.end_tokens)
        digit = vocabulary.encode("0")[-1]
        tokens = []
        for token in range(len(vocabulary.tokenizer)):
            if token not in special:
                # Some tokenizers show a word's leading space only after another token.
                in_text = vocabulary.decode([digit, token])[1:]
                tokens.append((token, in_text, len(in_text) > len(vocabulary.decode([token]))))
        self._data = TokenEnforcerTokenizerData(
            tokens,
            lambda sequence: vocabulary.decode(sequence).rstrip("\ufffd"),
            list(vocabulary.end_tokens),
            use_bitmask=False,
            vocab_size=vocabulary.size,
        )
        self._vocabulary = vocabulary
        self._single_spaces = single_spaces

    def compile(self, schema: dict[str, Any]) -> Grammar:
        parser = JsonSchemaParser(schema)
        enforcer = TokenEnforcer(self._data, parser)
        if self._single_spaces:
            # Set afterwards, since TokenEnforcer replaces the parser's configuration.
            parser.config.max_consecutive_whitespaces = 1
        replies = count()
        return lambda: _Matcher(enforcer, next(replies), self._vocabulary)
