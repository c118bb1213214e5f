"""Settings of study 2, Think&Cite."""

from typing import Annotated, Any, ClassVar, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    model_validator,
)

from citeaudit.datasets.settings import AlceTask, Reading, Split
from citeaudit.engines import engines_that
from citeaudit.engines.serving import Served
from citeaudit.errors import InputError
from citeaudit.own_code import is_own
from citeaudit.rerun.cells.grid import JudgeJob
from citeaudit.rerun.settings import Run, Settings, StudySettings
from citeaudit.rerun.studies.search.methods import METHODS, WHOLE_TREE, arguments_of
from citeaudit.rerun.studies.search.tree.replay import expansions_in
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.judges import model_of
from citeaudit.text import placeholders
from citeaudit.validation import Dtype, Name, Strict, one_of, without_repeats

_MOST_EXPANSIONS = 400


def _require_own(name: str) -> str:
    if not is_own(name):
        raise ValueError(f"{name!r} is not of the form module:name; the built-in policies are always replayed")
    return name


def _refuse_printed(form: Any) -> Any:
    if form == "printed":
        raise ValueError(
            "`printed` cannot be run: Equation 9 divides its first term by the length of the empty answer, "
            "which is zero. Use shifted, telescoping or released"
        )
    return form


RewardForm = Annotated[Literal["shifted", "telescoping", "released"], BeforeValidator(_refuse_printed)]
Method = Annotated[str, one_of(METHODS, or_own=True)]
Methods = Annotated[list[Method], Field(min_length=1), AfterValidator(without_repeats)]


class Prompt(Strict):
    """A user turn, and the words that the model's reply is started with."""

    user: str
    start: str = ""

    @model_validator(mode="after")
    def _known_placeholders(self) -> Self:
        allowed = ["question", "answer", "passages", "query", "critique", "sentence", "searches"]
        for name in placeholders(self.user + self.start).difference(allowed):
            raise ValueError(f"unknown placeholder {{{name}}}; allowed: {', '.join(allowed)}")
        return self


class Prompts(Strict):
    system: str
    passage: str
    search: str = ""
    decide: Prompt
    query: Prompt
    reflect: Prompt
    critique: Prompt
    rewrite: Prompt
    cite: Prompt
    write: dict[AlceTask, Prompt]
    recall: dict[AlceTask, Prompt]


class Demonstration(Strict):
    """`passages` are texts by title."""

    question: str
    passages: dict[str, str]
    answer: str


class Writing(Strict):
    """How any method writes and cites a sentence. An answer has from `shortest` to `depth` of them."""

    released_defaults: ClassVar = {"depth": 6, "shortest": 1}

    depth: PositiveInt = 3
    shortest: PositiveInt = 2
    demonstrations: dict[AlceTask, list[Demonstration]] | None = None
    citations: Annotated[int, Field(ge=1, le=3)] = 3
    citing: Literal["asked", "likeliest", "first"] = "asked"
    sentence_temperature: NonNegativeFloat = 0.5
    sentence_tokens: PositiveInt = 48
    prompts: Prompts


class Retrieval(Strict):
    retriever: str = "bm25"
    corpus: Literal["pooled", "own"] = "pooled"


class TreeSettings(Strict):
    """Revision 1 only names stored cells: docs/formats.md."""

    released_defaults: ClassVar = {"revision": 1, "iterations": 30, "reflections": 10}

    revision: Literal[1, 2] = 2
    iterations: PositiveInt = 10
    children: PositiveInt = 3
    reflections: NonNegativeInt = 1
    passages: Annotated[int, Field(ge=1, le=10)] = 3
    exploration: NonNegativeFloat = 0.2
    query_temperature: NonNegativeFloat = 1.0
    query_tokens: PositiveInt = 20


class GenerationReward(Strict):
    form: RewardForm = "shifted"
    beta: PositiveFloat = 0.1
    tuned: str
    reference: str


class Sweeps(Strict):
    iterations: list[PositiveInt] = Field(default_factory=list)
    children: list[PositiveInt] = Field(default_factory=list)
    reflections: list[NonNegativeInt] = Field(default_factory=list)
    form: list[RewardForm] = Field(default_factory=list)


class SearchRun(Run):
    """`offset` leaves out the first questions of the split, for another part of the run to ask."""

    offset: NonNegativeInt = 0
    methods: Methods | None = None
    sweeps: Sweeps | None = None


class Calibration(Strict):
    dataset: Name
    claims: PositiveInt | None = None
    judges: Annotated[list[str], AfterValidator(without_repeats)]


class SearchTiming(Strict):
    """The first questions are answered again with reuse off, for the cost table. None is every method."""

    questions: NonNegativeInt = 0
    methods: list[Method] | None = None


class Search(StudySettings):
    choosing_cells = StudySettings.choosing_cells | {
        "methods",
        "policies",
        "sweeps",
        "timing",
        "calibration",
        "ratings",
    }
    choosing_questions = frozenset({"questions", "offset"})
    suited_to_data = frozenset({"writing"})

    runs: list[SearchRun] = Field(default_factory=list)
    methods: Methods
    # They decide no score of a cell, so a stored part leaves them out.
    policies: list[Annotated[str, AfterValidator(_require_own)]] = Field(default_factory=list, exclude=True)
    sweeps: Sweeps = Sweeps()
    development: NonNegativeInt = 4
    baseline_passages: Annotated[int, Field(ge=1, le=10)] = 5
    rerank_samples: PositiveInt = 4
    rules: Rules = "alce"
    judge: str
    independent_judge: str | None = None
    calibration: Calibration | None = None
    ratings: Name | None = None
    baseline_prompts: dict[str, Prompt] = Field(default_factory=dict)
    timing: SearchTiming = SearchTiming()
    tree: TreeSettings = TreeSettings()
    generation_reward: GenerationReward
    retrieval: Retrieval = Retrieval()
    writing: Writing

    @model_validator(mode="after")
    def _second_judge_is_another(self) -> Self:
        if self.independent_judge and model_of(self.independent_judge) == model_of(self.judge):
            raise ValueError("independent_judge must differ from judge, which the search optimises")
        return self

    def analysis_code(self) -> list[str]:
        return self.policies

    def with_analysis_code_of(self, other: Self) -> Self:
        return self.model_copy(update={"policies": other.policies})

    def check(self, settings: Settings) -> None:
        prompts, pair = self.writing.prompts, self.generation_reward
        tasks = tuple(task for task in get_args(AlceTask) if task in prompts.write and task in prompts.recall)
        for run in self.runs:
            settings.require_dataset("search.runs", run.dataset, tasks)
        if self.calibration:
            settings.require_dataset("search.calibration", self.calibration.dataset, ("wice",))
        if self.ratings:
            settings.require_dataset("search.ratings", self.ratings, ("ratings",))
        methods = {method for run in self.runs for method in run.methods or self.methods}
        if WHOLE_TREE in methods and expansions_in(self.tree.children, self.writing.depth) > _MOST_EXPANSIONS:
            raise ValueError(
                f"{WHOLE_TREE} takes at most {_MOST_EXPANSIONS} expansions; lower search.tree.children or "
                "search.writing.depth"
            )
        for method in methods:
            try:
                arguments_of(method, self)
            except KeyError as error:
                raise ValueError(f"search.baseline_prompts: {method} needs the prompt {error}") from error
        settings.require_judges(self.judge, self.independent_judge)
        settings.require_encoders(self.retrieval.retriever)
        scoring = {run.model: "citing: likeliest" for run in self.runs if self.writing.citing == "likeliest"}
        if self.runs or self.ratings:
            scoring |= {pair.tuned: "R_g", pair.reference: "R_g"}
        for name, use in scoring.items():
            if not settings.serving_of(name).can.score:
                raise ValueError(
                    f"models.{name}: {use} needs log-probabilities of a prompt, so use {engines_that('score')}"
                )


class Procedure(Strict):
    """One way to answer. What a method does not use is None, so an ablation is only an argument."""

    kind: str
    seed: int = 0
    dtype: Dtype = "float32"
    model: str | None = None
    writing: Writing | None = None
    retrieval: Retrieval = Retrieval()
    tree: TreeSettings | None = None
    generation_reward: GenerationReward | None = None
    judge: str | None = None
    passages: int | None = None
    samples: int = 1
    prompts: dict[str, Prompt] = Field(default_factory=dict)
    oracle: bool = False
    # Gives the answer that ends at each node, in place of that after each iteration.
    every_node: bool = False

    def require_current(self) -> None:
        if self.tree and self.tree.revision == 1:
            raise InputError("trees of revision 1 still open, but are no longer made; set search.tree.revision to 2")

    def models(self) -> list[str | None]:
        pair = self.generation_reward
        dense = self.retrieval.retriever if self.retrieval.retriever != "bm25" else None
        return [self.model, self.judge and model_of(self.judge), dense, *([pair.tuned, pair.reference] if pair else [])]


class SearchJob(Strict):
    """All that decides one cell's answers, beside the pins."""

    reading: Reading
    questions: int | None = None
    offset: int = 0
    split: Split = "test"
    development: int
    served: dict[str, Served] = Field(default_factory=dict)
    timed: bool = False
    procedure: Procedure


class CalibrationJob(JudgeJob):
    reading: Reading
    claims: int | None = None
    seed: int = 0


class RatingsJob(Strict):
    reading: Reading
    tuned: str
    reference: str
    dtype: Dtype = "float32"
    served: dict[str, Served] = Field(default_factory=dict)
