"""The settings that every study shares. `plan.params` adds a section for each study."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, field_validator, model_validator

from citeaudit.datasets.settings import Dataset, Split
from citeaudit.engines import engines_that
from citeaudit.engines.serving import Serving
from citeaudit.scoring.judges import OVERLAP, model_of
from citeaudit.validation import Dtype, Name, Strict

PARAMS_FORMAT = 2
# As the second of a family's pair, it stands for each of the user's own methods or backends.
EACH_OWN = "own"


class Resources(Strict):
    """What a job asks for. None of it is part of a cell's name."""

    threads: PositiveInt = 1
    mem_mb: PositiveInt = 3500
    gpus: NonNegativeInt = 0
    gpu_mb: PositiveInt | None = None
    batch: PositiveInt = 16


class Run(Strict):
    dataset: Name
    model: str
    questions: PositiveInt | None = None
    split: Split = "test"


class StudySettings(Strict):
    """A study's section of `params.yaml`."""

    # Where a run is made in parts: the keys that may differ between any two, and between those on other data.
    choosing_cells: ClassVar[set[str]] = {"runs", "shards"}
    suited_to_data: ClassVar[frozenset[str]] = frozenset()
    # The keys of a run that may differ too, where its parts can be of different questions.
    choosing_questions: ClassVar[frozenset[str]] = frozenset()

    runs: Sequence[Run] = Field(default_factory=list)
    shards: Annotated[int, Field(ge=1, le=1000)] = 1

    def analysis_code(self) -> list[str]:
        """What of the user's own the analysis calls, each as `module:name`."""
        return []

    def with_analysis_code_of(self, other: Self) -> Self:
        return self

    def check(self, settings: "Settings") -> None:
        """Raises ValueError where this section does not fit the shared settings."""


Own = TypeVar("Own", bound=StudySettings)


class Family(Strict):
    """Comparisons that share one Holm correction, for each data set, model and metric."""

    study: str
    question: str = ""
    metrics: list[str] = Field(min_length=1)
    pairs: list[tuple[str, str]] = Field(min_length=1)
    claims: list[str] = Field(default_factory=list)
    paper: str | None = None
    expect: Literal["higher", "lower", "different", "nothing"] = "different"
    needs: Literal["all", "any"] = "all"
    # Said with each verdict of a family that was changed after its data was seen.
    amended: str = ""


class Statistics(Strict):
    margins: dict[str, PositiveFloat] = Field(default_factory=dict)
    families: dict[Name, Family] = Field(default_factory=dict)
    extrapolate_to: PositiveInt = 100_000
    time_margin: PositiveFloat = 0.05

    @field_validator("margins", "families", mode="before")
    @classmethod
    def _null_removes_a_default(cls, given: Any) -> Any:
        return {name: one for name, one in given.items() if one is not None} if isinstance(given, dict) else given

    def families_of(self, study: str) -> dict[str, Family]:
        return {name: family for name, family in self.families.items() if family.study == study}


class Settings(Strict):
    preset: Name
    seed: NonNegativeInt = 0
    dtype: Dtype = "float32"
    pin_automatically: bool = False
    audit_papers: bool = True
    parts: list[Name] = Field(default_factory=list)
    expected: str | None = None
    resources: Resources = Resources()
    models: dict[str, Serving] = Field(default_factory=dict)
    datasets: dict[Name, Dataset]
    statistics: Statistics = Statistics()

    @model_validator(mode="after")
    def _studies_fit(self) -> Self:
        for key, study in self.studies.items():
            study.check(self)
            if len({(run.dataset, run.model) for run in study.runs}) < len(study.runs):
                raise ValueError(f"{key}.runs lists one data set with one model twice")
        return self

    @property
    def studies(self) -> dict[str, StudySettings]:
        return {key: value for key, value in self if isinstance(value, StudySettings)}

    def as_params(self) -> dict[str, object]:
        """The content of a `params.yaml` that has this preset alone, and takes nothing from a later release."""
        return (
            {"format": PARAMS_FORMAT, "complete": True} | self.model_dump(mode="json") | {"presets": {self.preset: {}}}
        )

    def of(self, kind: type[Own]) -> Own:
        return next(study for study in self.studies.values() if isinstance(study, kind))

    def serving_of(self, model: str) -> Serving:
        return self.models.get(model_of(model)) or Serving()

    def gpus_for(self, models: Iterable[str | None]) -> dict[str, list[int]]:
        """The GPUs of each model of one job, numbered from 0 with no gap, so that the job asks for no idle one."""
        wanted = {}
        for name in filter(None, models):
            serving = self.serving_of(name)
            usual = self.resources.gpus if serving.can.span_gpus else min(self.resources.gpus, 1)
            count = usual if serving.gpus is None else serving.gpus
            if not serving.can.remote and name != OVERLAP:
                wanted[name] = range(serving.device, serving.device + count)
        used = sorted({number for numbers in wanted.values() for number in numbers})
        return {name: list(map(used.index, numbers)) for name, numbers in wanted.items()}

    def limited(self, questions: int) -> "Settings":
        """A pilot: the first questions of each run, in one shard."""
        studies = {}
        for name, study in self.studies.items():
            runs = [run.model_copy(update={"questions": fewest(run.questions, questions)}) for run in study.runs]
            studies[name] = study.model_copy(update={"shards": 1, "runs": runs})
        return self.model_copy(update=studies)

    def require_encoders(self, *models: str | None) -> None:
        for name in filter(None, models):
            if not self.serving_of(name).can.run_encoders:
                raise ValueError(f"models.{name}: a judge or a retriever runs only on {engines_that('run_encoders')}")

    def require_judges(self, *judges: str | None) -> None:
        self.require_encoders(*(name for name in judges if name and not self.serving_of(name).can.remote))

    def require_dataset(self, key: str, name: str, layouts: tuple[str, ...]) -> None:
        allowed = [known for known, dataset in self.datasets.items() if dataset.layout in layouts]
        if name not in allowed:
            raise ValueError(f"{key}: dataset {name!r} cannot be used here; allowed: {', '.join(allowed)}")


def fewest(questions: int | None, limit: int) -> int:
    """None is all of them."""
    return min(questions or limit, limit)
