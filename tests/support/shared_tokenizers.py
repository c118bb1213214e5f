"""The usual models' tokenizers, each loaded once in a process."""

from functools import cache

from common import SHARED_MODELS
from transformers import AutoTokenizer

_load = AutoTokenizer.from_pretrained
_load_once = cache(_load)


def load(name, **options):
    return _load_once(name) if name in SHARED_MODELS else _load(name, **options)
