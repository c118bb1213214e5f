"""A model's vocabulary, loaded without its weights."""

from contextlib import suppress

from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from citeaudit.engines.backends.base import Vocabulary
from citeaudit.errors import InputError


def load_vocabulary(name: str, revision: str | None = None) -> Vocabulary:
    try:
        tokenizer = AutoTokenizer.from_pretrained(name, revision=revision, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the tokenizer of {name!r}: {str(error).splitlines()[0]}") from error
    size, ends = len(tokenizer), [tokenizer.eos_token_id]
    # A tokenizer may be published alone, without either of these files.
    with suppress(OSError, ValueError):
        config = AutoConfig.from_pretrained(name, revision=revision, trust_remote_code=False)
        size = max(size, config.get_text_config().vocab_size)
    with suppress(OSError):
        more = GenerationConfig.from_pretrained(name, revision=revision).eos_token_id
        ends += more if isinstance(more, list) else [more]
    end_tokens = tuple(dict.fromkeys(token for token in ends if token is not None))
    if not end_tokens:
        raise InputError(f"the tokenizer of {name!r} has no end token, so it cannot write a reply")
    return Vocabulary(tokenizer, size, end_tokens)


def token_bytes(vocabulary: Vocabulary) -> list[bytes]:
    """Each token's exact bytes. Decoding one token alone garbles half a character."""
    from xgrammar import TokenizerInfo

    pieces = list(TokenizerInfo.from_huggingface(vocabulary.tokenizer).decoded_vocab)
    pieces += [b""] * (vocabulary.size - len(pieces))
    for token in vocabulary.end_tokens:
        pieces[token] = b""
    return pieces
