"""One small adapter a library. An adapter never mends its library: a quirk is a finding."""

import importlib

from citeaudit.constraints.base import Backend, Vocabulary

BACKENDS = ("outlines", "xgrammar", "lmfe", "llguidance")


def load_backend(name: str, vocabulary: Vocabulary, whitespace: str = "default") -> Backend:
    module = importlib.import_module(f"{__name__}.{name}_backend")
    return module.Adapter(vocabulary, single_spaces=whitespace == "single")
