"""How each model is run."""

from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from citeaudit.config.base import Strict

EngineName = Literal["torch", "vllm", "openai"]
Backend = Literal["outlines", "xgrammar", "lmfe", "llguidance"]


def _plain_address(url: str) -> str:
    """An address is stored in every cell, so it must hold no secret."""
    parts = urlsplit(url)
    if "@" in url or parts.query or parts.fragment:
        raise ValueError("an address must hold no user, password or query; put the key in the environment")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("expected an address such as http://localhost:8000/v1")
    return url.rstrip("/") + ("" if parts.path.strip("/") else "/v1")


Address = Annotated[str, AfterValidator(_plain_address)]


class Served(Strict):
    """What can change a model's replies, and so is part of a cell's name."""

    engine: EngineName = "torch"
    context_length: PositiveInt | None = None
    quantization: str | None = None
    url: Address | None = None


class Serving(Served):
    """A model spans `gpus` GPUs, from the job's GPU number `device` on."""

    gpus: NonNegativeInt | None = None
    device: NonNegativeInt = 0
    memory_share: Annotated[float, Field(gt=0, le=1)] = 0.9
    urls: dict[Backend, Address] = Field(default_factory=dict)
    key_variable: Annotated[str, Field(pattern=r"^[A-Z][A-Z0-9_]*$")] = "OPENAI_API_KEY"
    tokenizer: str | None = None
    concurrency: PositiveInt = 8
    timeout: PositiveFloat = 600.0
    retries: NonNegativeInt = 8

    @model_validator(mode="after")
    def _fits_its_engine(self) -> Self:
        if (self.engine == "openai") != bool(self.url or self.urls):
            raise ValueError("`engine: openai` and an address (`url` or `urls`) go together")
        if self.engine == "torch" and (self.quantization or (self.gpus or 0) > 1):
            raise ValueError("quantization and more than one GPU need `engine: vllm`")
        return self

    def served(self, backend: str | None = None) -> Served:
        """An unguided request can go to any of the model's servers."""
        addresses: dict[Any, str | None] = dict(self.urls.items())
        addresses[None] = self.url or next(iter(self.urls.values()), None)
        shared = self.model_dump(include=set(Served.model_fields))
        return Served.model_validate(shared | {"url": addresses.get(backend)})
