"""Generating and scoring text, in batches. Other code asks what an engine can do, and never for its name."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from citeaudit.engines.base import Engine, Runtime


@dataclass(frozen=True)
class Abilities:
    """`packages` are pinned beside torch."""

    packages: tuple[str, ...] = ()
    # Behind an address, with no weights or tokenizer here.
    remote: bool = False
    # Gives the log-probabilities of a prompt.
    score: bool = True
    run_encoders: bool = False
    # Applies our adapters, so that one model serves every arm at once.
    mix_backends: bool = False
    span_gpus: bool = False
    quantize: bool = False
    # Takes its `memory_share` of a GPU as it starts.
    reserve_memory: bool = False


ENGINES = {
    "torch": Abilities(run_encoders=True, mix_backends=True),
    "vllm": Abilities(("vllm",), span_gpus=True, quantize=True, reserve_memory=True),
    "openai": Abilities(remote=True, score=False, span_gpus=True, quantize=True),
}


def engines_that(ability: str) -> str:
    return " or ".join(f"`engine: {name}`" for name, can in ENGINES.items() if getattr(can, ability))


def open_engine(model: str, runtime: "Runtime", backend: str | None = None) -> "Engine":
    """An engine that cannot mix backends may fix its own as it starts, so it is told which will be asked for."""
    match runtime.serving_of(model).engine:
        case "vllm":
            from citeaudit.engines.vllm.engine import VllmEngine as Chosen
        case "openai":
            from citeaudit.engines.openai.engine import OpenAiEngine as Chosen  # type: ignore[assignment]
        case _:
            from citeaudit.engines.torch.engine import TorchEngine as Chosen  # type: ignore[assignment]
    return Chosen(model, runtime, backend)
