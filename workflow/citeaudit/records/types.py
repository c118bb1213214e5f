"""What a cell holds for each question. docs/formats.md describes every field."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field

Finish = Literal["stop", "length", "error"]


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Record(Stored):
    id: str


class GuidedRecord(Record):
    question: str
    answer: str | None
    gold_ids: list[str]
    context_ids: list[str]
    example_ids: list[str]
    text: str
    token_ids: list[int] = Field(default_factory=list)
    reported_tokens: int | None = None
    finish: Finish = "stop"
    error: str | None = None
    prompt_tokens: int = 0
    seconds: float = 0.0
    compile_seconds: float | None = None
    mask_microseconds: list[int] = Field(default_factory=list)

    @property
    def tokens(self) -> int:
        return self.reported_tokens or len(self.token_ids)


class Divergence(Stored):
    a: str
    b: str
    position: int
    shared_text: str
    token_a: str
    token_b: str
    a_allows_b: bool | None
    b_allows_a: bool | None
    cause: str


class CausesRecord(Record):
    """One entry for each pair of arms whose replies differ."""

    divergences: list[Divergence]


class Cost(Stored):
    """Logical cost: what the calls would take with no cache."""

    calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Cost") -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})


class Document(Stored):
    title: str = ""
    text: str


class Gold(Stored):
    short_answers: list[list[str]] | None = None
    answers: list[list[str]] | None = None
    claims: list[str] | None = None


class Step(Stored):
    """One sentence of an answer, or its end. Passages are positions in the record's `passages`."""

    queries: list[str] = Field(default_factory=list)
    reflections: list[str] = Field(default_factory=list)
    retrieved: list[int] = Field(default_factory=list)
    sentence: str = ""
    cited: list[int] = Field(default_factory=list)
    end: bool = False
    error: str | None = None
    log_ratio: float | None = None
    tokens: int | None = None
    generation_reward: float | None = None
    attribution_reward: float | None = None
    costs: dict[str, Cost] = Field(default_factory=dict)

    def charge(self, role: str, cost: Cost) -> None:
        self.costs[role] = self.costs.get(role, Cost()) + cost


class StoredNode(Stored):
    parent: int | None
    iteration: int
    step: Step | None
    reward: float
    value: float
    visits: int


class Answer(Stored):
    """Text whose mark [n] cites the record's passage at `cited[n - 1]`, and the whole cost of reaching it."""

    output: str
    cited: list[int]
    costs: dict[str, Cost] = Field(default_factory=dict)
    node: int | None = None
    error: str | None = None


class SearchRecord(Record):
    question: str
    gold: Gold
    answers: list[Answer]
    passages: list[Document] = Field(default_factory=list)
    tree: list[StoredNode] = Field(default_factory=list)
    drafts: list[list[Step]] = Field(default_factory=list)
    error: str | None = None

    def docs_of(self, answer: Answer) -> list[Document]:
        return [self.passages[position] for position in answer.cited]


class Verdict(Stored):
    supported: bool
    probability: float
    cut: bool = False
    tokens: int = 0
    seconds: float = 0.0


class VerdictsRecord(Record):
    """A judge's verdicts by the hash of (premise, claim), and the sentence splits they were asked for."""

    verdicts: dict[str, Verdict]
    splits: dict[str, list[str]] = Field(default_factory=dict)


class CalibrationRecord(Record):
    label: bool
    verdicts: list[Verdict]
