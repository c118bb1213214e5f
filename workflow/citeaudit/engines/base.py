"""What an engine is asked, and what it answers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from citeaudit.engines.near_ties import NearTies
from citeaudit.engines.serving import Serving
from citeaudit.files import digest
from citeaudit.records import Finish, Stored

Messages = list[dict[str, str]]


@dataclass(frozen=True)
class Runtime:
    """Where and how a job's models run.

    `gpus` gives each model's GPU numbers within the job, and `rooms_mb` its room for keys and values on torch.
    `versions` keeps cached calls of other library versions apart. `progress` is told of work done, in replies.
    `server_pins` is what each server must still say of its model. `afresh` empties a model's cache of calls first.
    With `reuse` off, no request gains from another: it is the plain path, for timings and for tests.
    `ties` is told of the close choices that the torch engine makes.
    """

    revisions: Mapping[str, str] = field(default_factory=dict)
    dtype: str = "float32"
    serving: Mapping[str, Serving] = field(default_factory=dict)
    gpus: Mapping[str, list[int]] = field(default_factory=dict)
    threads: int | None = None
    batch: int = 16
    rooms_mb: Mapping[str, int] = field(default_factory=dict)
    reuse: bool = True
    cache: Path | None = None
    versions: str = ""
    server_pins: Mapping[str, str] = field(default_factory=dict)
    afresh: bool = False
    ties: NearTies | None = None
    progress: Callable[[float], object] = lambda replies: None

    def revision(self, model: str) -> str | None:
        return None if Path(model).is_dir() else self.revisions.get(model)

    def serving_of(self, model: str) -> Serving:
        return self.serving.get(model) or Serving()

    def device_of(self, model: str) -> str:
        return f"cuda:{self.gpus[model][0]}" if self.gpus.get(model) else "cpu"


@dataclass(frozen=True)
class Guidance:
    backend: str
    schema: dict[str, Any]
    whitespace: str = "default"


@dataclass(frozen=True)
class Request:
    """`start` opens the model's turn. `stop` is a pattern; the text is cut where it matches.

    `origin` names the piece of an answer that it is for, such as a node of a tree. It has no effect on the reply.
    """

    messages: Messages
    max_tokens: int
    start: str = ""
    min_tokens: int = 0
    temperature: float = 0.0
    seed: int = 0
    stop: str | None = None
    choices: tuple[str, ...] = ()
    guidance: Guidance | None = None
    origin: str = ""


class Reply(Stored):
    """`token_ids` includes the end token; a server may give only `reported_tokens`, their number.

    `seconds` is this reply's share of its batch, or the wait for a server's answer.
    """

    text: str = ""
    token_ids: list[int] = Field(default_factory=list)
    reported_tokens: int | None = None
    finish: Finish = "length"
    error: str | None = None
    prompt_tokens: int = 0
    seconds: float = 0.0
    compile_seconds: float | None = None
    mask_microseconds: list[int] = Field(default_factory=list)


@dataclass(frozen=True)
class Continuation:
    """Asks for log p(text | context), where the context is plain text with any chat markup in it."""

    context: str
    text: str


def call_digest(call: Any) -> str:
    """Of all that can change the result."""
    return digest({name: value for name, value in asdict(call).items() if name != "origin"})


class Likelihood(Stored):
    log_probability: float
    tokens: int
    prompt_tokens: int
    seconds: float


class Engine(Protocol):
    def generate(self, requests: Sequence[Request]) -> list[Reply]: ...

    def score(self, continuations: Sequence[Continuation]) -> list[Likelihood]: ...

    def render(self, messages: Messages) -> str:
        """The text that the model sees before its turn."""

    def describe(self, backend: str | None) -> dict[str, Any]:
        """For a cell's header: what serves this backend, with what could not be verified under `declared`."""


class RemoteEngine(Engine, Protocol):
    def stream(self, requests: Sequence[Request]) -> Iterator[tuple[int, Reply]]:
        """Each reply with its request's position, as it arrives."""
