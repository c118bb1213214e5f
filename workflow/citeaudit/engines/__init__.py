"""Generating and scoring text, in batches."""

from citeaudit.engines.base import Engine, Runtime


def open_engine(name: str, runtime: Runtime, backend: str | None = None) -> Engine:
    """vLLM fixes its structured-output backend when it starts, so it must be told which one will be asked for."""
    kind = runtime.serving_of(name).engine
    if kind == "openai":
        from citeaudit.engines.openai_engine import OpenAiEngine

        return OpenAiEngine(name, runtime)
    if kind == "vllm":
        from citeaudit.engines.vllm_engine import VllmEngine

        return VllmEngine(name, runtime, backend)
    from citeaudit.engines.torch_engine import TorchEngine

    return TorchEngine(name, runtime)
