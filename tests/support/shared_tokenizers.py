"""The usual models' tokenizers, each loaded once in a process."""

import os
from functools import cache

from common import SHARED_MODELS
from transformers import AutoTokenizer

_load = AutoTokenizer.from_pretrained
_load_once = cache(_load)


def load(name, **options):
    """With no network, whether it loads at all is the subject."""
    is_shared = name in SHARED_MODELS and "HF_HUB_OFFLINE" not in os.environ
    return _load_once(name) if is_shared else _load(name, **options)
