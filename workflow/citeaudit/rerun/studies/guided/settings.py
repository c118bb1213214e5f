"""Settings of study 1, guided decoding."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from citeaudit.datasets.settings import GUIDED_LAYOUTS, Reading, Split
from citeaudit.engines import engines_that
from citeaudit.engines.backends import BACKENDS, SERVED_ONLY
from citeaudit.engines.serving import Served
from citeaudit.own_code import is_own
from citeaudit.rerun.settings import Run, Settings, StudySettings
from citeaudit.scoring.replies.form import Bounds, Extractor, ReplyForm
from citeaudit.text import placeholders
from citeaudit.validation import Dtype, Strict, one_of, without_repeats

ARMS = ("none", *BACKENDS, "grounded")
EVERY_ARM = (*ARMS, *SERVED_ONLY)
Arm = Annotated[str, one_of(EVERY_ARM, or_own=True)]
Whitespace = Literal["default", "single"]


def backend_of(arm: Arm) -> str | None:
    """The library that enforces an arm's schema."""
    return {"none": None, "grounded": "xgrammar"}.get(arm, arm)


def replayable(arms: Iterable[Arm]) -> list[Arm]:
    """Those whose grammar can be asked here why it refused a token, which a server's own cannot. In a fixed order."""
    return [arm for arm in ARMS if arm in arms] + sorted(filter(is_own, arms))


class Conversation(Strict):
    """What is put to the model, the same in every arm. The three templates are in prompts.yaml."""

    released_defaults: ClassVar = {
        "user": "rag ctx: {ctx} query: {q}",
        "passage": None,
        "passages": 3,
        "gold_position": "shuffled",
        "max_tokens": 192,
    }

    system: str
    user: str
    passage: str | None
    passages: PositiveInt = 4
    sentences: PositiveInt | None = None
    gold_position: Literal["shuffled", "balanced"] = "balanced"
    reorder: bool = False
    examples: NonNegativeInt = 2
    example_form: Literal["json", "paper"] = "json"
    max_tokens: PositiveInt = 320
    whitespace: Whitespace = "default"
    bounds: Bounds = Bounds()
    reply: ReplyForm = ReplyForm()

    @model_validator(mode="after")
    def _has_its_placeholders(self) -> Self:
        if not {"ctx", "q"} <= placeholders(self.user):
            raise ValueError("`user` must hold both {ctx} and {q}")
        if self.passage is not None and not {"id", "text"} <= placeholders(self.passage):
            raise ValueError("`passage` must hold both {id} and {text}")
        return self


class GuidedRun(Run):
    skip: list[str] = Field(default_factory=list)


class GuidedTiming(Strict):
    """The first questions are asked again with reuse off, for the seconds a sample. None is every turn count."""

    questions: NonNegativeInt = 0
    turns: list[NonNegativeInt] | None = None


class Conformance(Strict):
    """`tokenizers` are models, or the published vocabularies Qwen and Llama-3. Each language has its data set."""

    tokenizers: Annotated[list[str], Field(min_length=1), AfterValidator(without_repeats)]
    languages: dict[str, str] = Field(min_length=1)
    questions: PositiveInt
    backends: list[Annotated[str, one_of(BACKENDS)]] = Field(default_factory=lambda: list(BACKENDS), min_length=1)
    optional_field: bool = False


class Guided(StudySettings):
    choosing_cells = StudySettings.choosing_cells | {"arms", "turns", "seeds", "timing", "conformance"}
    suited_to_data = frozenset({"conversation"})

    runs: list[GuidedRun] = Field(default_factory=list)
    arms: Annotated[list[Arm], Field(min_length=1), AfterValidator(without_repeats)]
    turns: Annotated[list[NonNegativeInt], Field(min_length=1), AfterValidator(without_repeats)]
    seeds: Annotated[list[NonNegativeInt], AfterValidator(without_repeats)] = Field(default_factory=list)
    temperature: PositiveFloat = 0.7
    extractor: Extractor = "tag"
    judge: str | None = None
    timing: GuidedTiming = GuidedTiming()
    conformance: Conformance | None = None
    rank_by: (
        Literal["valid_success", "success", "reference_recall", "answer_f1", "hallucination", "fabricated"] | None
    ) = None
    conversation: Conversation

    @model_validator(mode="after")
    def _enough_examples(self) -> Self:
        if max(self.turns) > self.conversation.examples:
            raise ValueError(
                f"turns goes up to {max(self.turns)}, but conversation.examples holds out only "
                f"{self.conversation.examples} questions"
            )
        return self

    def check(self, settings: Settings) -> None:
        settings.require_judges(self.judge)
        for dataset in self.conformance.languages.values() if self.conformance else ():
            settings.require_dataset("guided.conformance.languages", dataset, GUIDED_LAYOUTS)
        for run in self.runs:
            settings.require_dataset("guided.runs", run.dataset, GUIDED_LAYOUTS)
            serving = settings.serving_of(run.model)
            if self.conversation.whitespace != "default" and not serving.can.mix_backends:
                raise ValueError(
                    f"guided.conversation.whitespace: only {engines_that('mix_backends')} can set one policy for all"
                )
            if any(map(is_own, self.arms)) and not serving.can.mix_backends:
                raise ValueError(f"guided.arms: a backend of your own needs {engines_that('mix_backends')}")
            unserved = [arm for arm in self.arms if not serving.serves(backend_of(arm))]
            if unserved and not (serving.tokenizer and "none" in self.arms and set(unserved).isdisjoint(SERVED_ONLY)):
                raise ValueError(
                    f"models.{run.model}.urls: no address for the arm {unserved[0]}; give one, or a `tokenizer` "
                    "and the arm none, whose replies are then replayed through it"
                )


class GuidedJob(Strict):
    """All that decides one cell's replies, beside the pins."""

    reading: Reading
    questions: int | None = None
    split: Split = "test"
    skip: list[str] = Field(default_factory=list)
    seed: int = 0
    model: str
    dtype: Dtype = "float32"
    arm: Arm
    turns: int
    temperature: float = 0.0
    sample_seed: int | None = None
    served: Served = Served()
    timed: bool = False
    conversation: Conversation


class ReplayJob(Strict):
    """The arms that no server could run, whose constraints are laid over the unguided replies instead."""

    conversation: Conversation
    arms: list[Arm]


class ConformanceJob(Strict):
    reading: Reading
    language: str
    questions: int
    seed: int
    tokenizer: str
    backends: list[str]
    optional_field: bool = False
    conversation: Conversation
