"""How each model is run."""

import re
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from citeaudit.engines import ENGINES, Abilities, engines_that
from citeaudit.engines.backends import BACKENDS, SERVED_ONLY
from citeaudit.validation import Strict, one_of

OPENAI_KEY = "OPENAI_API_KEY"


def _plain_address(url: str) -> str:
    """An address is stored in every cell, so it must hold no secret."""
    parts = urlsplit(url)
    if "@" in url or parts.query or parts.fragment:
        raise ValueError("an address must hold no user, password or query; put the key in the environment")
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("expected an address such as http://localhost:8000/v1")
    return url.rstrip("/") + ("" if parts.path.strip("/") else "/v1")


def _variable_name(name: str) -> str:
    """What was given is not repeated, since it may be the key itself."""
    if not re.fullmatch(r"[A-Z][A-Z0-9_]*", name):
        raise ValueError("expected the name of an environment variable that holds the key, such as MY_SERVER_KEY")
    return name


Address = Annotated[str, AfterValidator(_plain_address)]


class Served(Strict):
    """What can change a model's replies, and so is part of a cell's name."""

    engine: Annotated[str, one_of(ENGINES)] = "torch"
    context_length: PositiveInt | None = None
    quantization: str | None = None
    url: Address | None = None

    @property
    def can(self) -> Abilities:
        return ENGINES[self.engine]


class Serving(Served):
    """A model spans `gpus` GPUs, from the job's GPU number `device` on."""

    gpus: NonNegativeInt | None = None
    device: NonNegativeInt = 0
    memory_share: Annotated[float, Field(gt=0, le=1)] = 0.9
    urls: dict[Annotated[str, one_of([*BACKENDS, *SERVED_ONLY])], Address] = Field(default_factory=dict)
    key_variable: Annotated[str, AfterValidator(_variable_name)] = OPENAI_KEY
    tokenizer: str | None = None
    concurrency: PositiveInt = 8
    timeout: PositiveFloat = 600.0
    retries: NonNegativeInt = 8

    @model_validator(mode="after")
    def _fits_its_engine(self) -> Self:
        if self.can.remote != bool(self.url or self.urls):
            raise ValueError(f"{engines_that('remote')} and an address (`url` or `urls`) go together")
        if (self.quantization and not self.can.quantize) or ((self.gpus or 0) > 1 and not self.can.span_gpus):
            raise ValueError(f"quantization and more than one GPU need {engines_that('span_gpus')}")
        return self

    def serves(self, backend: str | None) -> bool:
        return bool(self.served(backend).url) if self.can.remote else backend not in SERVED_ONLY

    def tokenizer_of(self, model: str) -> str | None:
        return self.tokenizer if self.can.remote else model

    def served(self, backend: str | None = None) -> Served:
        """An unguided request can go to any of the model's servers."""
        addresses: dict[Any, str | None] = dict(self.urls.items())
        addresses[None] = self.url or next(iter(self.urls.values()), None)
        shared = self.model_dump(include=set(Served.model_fields))
        return Served.model_validate(shared | {"url": addresses.get(backend)})
