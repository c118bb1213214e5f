"""One small adapter a library, in `NAME_backend.py`. An adapter never mends its library: a quirk is a finding."""

from typing import TYPE_CHECKING, Any, NamedTuple

from citeaudit.own_code import load_own

if TYPE_CHECKING:
    from citeaudit.engines.backends.base import Backend, Vocabulary


class Library(NamedTuple):
    """Its title, the packages that a cell pins, vLLM's own name for it, and its time to mask 150,000 tokens."""

    title: str
    packages: list[str]
    in_vllm: str | None = None
    mask_seconds: float = 0.0


BACKENDS = {
    "outlines": Library("Outlines", ["outlines", "outlines-core"], "outlines"),
    "xgrammar": Library("XGrammar", ["xgrammar"], "xgrammar"),
    # vLLM's own route to LMFE is broken in 0.32.0, and gone from later releases.
    "lmfe": Library("LM Format Enforcer", ["lm-format-enforcer"], mask_seconds=0.0127),
    "llguidance": Library("llguidance", ["llguidance"], "guidance"),
}

# Grammars that only their own servers apply.
SERVED_ONLY = ("llama-cpp", "ollama")


def load_backend(name: str, vocabulary: "Vocabulary", whitespace: str = "default") -> "Backend":
    adapter: Any
    match name:
        case "outlines":
            from citeaudit.engines.backends.outlines_backend import OutlinesBackend as adapter
        case "xgrammar":
            from citeaudit.engines.backends.xgrammar_backend import XGrammarBackend as adapter
        case "lmfe":
            from citeaudit.engines.backends.lmfe_backend import LmfeBackend as adapter
        case "llguidance":
            from citeaudit.engines.backends.llguidance_backend import LlguidanceBackend as adapter
        case _:
            return load_own(name)(vocabulary)
    return adapter(vocabulary, single_spaces=whitespace == "single")
