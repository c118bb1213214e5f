"""What study 2's cells hold for each question."""

from typing import Self

from pydantic import Field

from citeaudit.files import digest
from citeaudit.records import Document, Gold, Record, Stored


class Cost(Stored):
    """Logical cost: what the calls would take with no cache."""

    calls: int = 0
    prompt_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Cost") -> Self:
        return type(self)(**{name: value + getattr(other, name) for name, value in self})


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

    @property
    def text(self) -> str:
        return self.answers[-1].output

    @property
    def digest(self) -> str:
        """Of every text that the model wrote on the way to its answers, and of how many tokens those took."""
        steps = [*(node.step for node in self.tree if node.step), *(step for draft in self.drafts for step in draft)]
        written = [(step.queries, step.reflections, step.sentence, step.cited) for step in steps]
        answers = [(one.output, one.cited, one.costs.get("policy", Cost()).output_tokens) for one in self.answers]
        return digest(written, answers)[:12]

    def docs_of(self, answer: Answer) -> list[Document]:
        return [self.passages[position] for position in answer.cited]


class RatedReward(Stored):
    """One rated answer: for each sentence its tokens, and its log-ratio with the question and without it."""

    system: str
    utility: float
    correctness: float
    words: int
    tokens: list[int] = Field(default_factory=list)
    log_ratios: list[float] = Field(default_factory=list)
    unasked_log_ratios: list[float] = Field(default_factory=list)


class RatingsRecord(Record):
    part: str
    answers: list[RatedReward]
