"""Generating and scoring text, in batches."""

from citeaudit.engines.base import Engine, Runtime
from citeaudit.engines.cache import CachedEngine, CallCache


def open_engine(name: str, runtime: Runtime) -> Engine:
    from citeaudit.engines.torch_engine import TorchEngine

    return CachedEngine(TorchEngine(name, runtime), CallCache(name, runtime))
