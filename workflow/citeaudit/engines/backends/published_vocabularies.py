"""The vocabularies of the guided-decoding paper's models, from the files of ranked tokens that their makers publish."""

import base64
from pathlib import Path
from typing import NamedTuple

from citeaudit.engines.backends.base import Vocabulary


class PublishedVocabulary(NamedTuple):
    """Its name in data/sources.yaml, the most digits in one token, and the token that ends a reply."""

    source: str
    digits: int
    end: str

    @property
    def pattern(self) -> str:
        """How text is split before its bytes are merged."""
        words = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+"
        return rf"{words}|\p{{N}}{{1,{self.digits}}}| ?[^\s\p{{L}}\p{{N}}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"


PUBLISHED = {
    "Qwen": PublishedVocabulary("qwen.tiktoken", 1, "<|im_end|>"),
    "Llama-3": PublishedVocabulary("tokenizer.model", 3, "<|eot_id|>"),
}


def read_vocabulary(path: Path, published: PublishedVocabulary) -> Vocabulary:
    from transformers import PreTrainedTokenizerFast
    from transformers.convert_slow_tokenizer import TikTokenConverter

    converter = TikTokenConverter(str(path), published.pattern, extra_special_tokens=[published.end])
    ranks = {base64.b64decode(token): int(rank) for token, rank in map(bytes.split, path.read_bytes().splitlines())}
    converter.load_tiktoken_bpe = lambda file: ranks
    tokenizer = PreTrainedTokenizerFast(tokenizer_object=converter.converted(), eos_token=published.end)
    return Vocabulary(tokenizer, len(tokenizer), (tokenizer.eos_token_id,))
