"""The whole of `params.yaml`, with one preset laid over its shared settings."""

from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from citeaudit.config.base import Strict, validate
from citeaudit.config.common import Dataset, Dtype, Name, Resources, Task
from citeaudit.config.guided import Guided
from citeaudit.config.search import Search
from citeaudit.errors import InputError
from citeaudit.files import read_yaml


class Family(Strict):
    """Comparisons that share one Holm correction, for each data set, model and metric."""

    study: Literal["guided", "search"]
    question: str = ""
    metrics: list[str] = Field(min_length=1)
    pairs: list[tuple[str, str]] = Field(min_length=1)
    claims: list[str] = Field(default_factory=list)
    expect: Literal["higher", "lower", "different", "nothing"] = "different"
    needs: Literal["all", "any"] = "all"


class Statistics(Strict):
    margins: dict[str, PositiveFloat] = Field(default_factory=dict)
    families: dict[Name, Family] = Field(default_factory=dict)
    extrapolate_to: PositiveInt = 100_000


class Settings(Strict):
    preset: Name
    seed: NonNegativeInt = 0
    dtype: Dtype = "float32"
    pin_automatically: bool = False
    audit_papers: bool = True
    resources: Resources = Resources()
    datasets: dict[Name, Dataset]
    guided: Guided
    search: Search
    statistics: Statistics = Statistics()

    @model_validator(mode="after")
    def _runs_fit_their_data(self) -> Self:
        for run in self.guided.runs:
            self._require_dataset("guided.runs", run.dataset, ("squad", "statutes", "own"))
        prompts = self.search.writing.prompts
        tasks = tuple(task for task in get_args(Task) if task in prompts.write and task in prompts.recall)
        for search_run in self.search.runs:
            self._require_dataset("search.runs", search_run.dataset, tasks)
        if self.search.calibration:
            self._require_dataset("search.calibration", self.search.calibration.dataset, ("wice",))
        for key, runs in (("guided", self.guided.runs), ("search", self.search.runs)):
            if len({(run.dataset, run.model) for run in runs}) < len(runs):
                raise ValueError(f"{key}.runs lists one data set with one model twice")
        return self

    def _require_dataset(self, key: str, name: str, layouts: tuple[str, ...]) -> None:
        allowed = [known for known, dataset in self.datasets.items() if dataset.layout in layouts]
        if name not in allowed:
            raise ValueError(f"{key}: dataset {name!r} cannot be used here; allowed: {', '.join(allowed)}")


def merged(base: Any, override: Any) -> Any:
    """Mappings merge key by key; anything else, a list too, is replaced."""
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return {**base, **{key: merged(base.get(key), value) for key, value in override.items()}}


def load_settings(path: Path, preset: str | None = None) -> Settings:
    """Every preset is checked, so that a slip shows now and not on the day it is used."""
    shared = read_yaml(path)
    presets = shared.pop("presets", None) if isinstance(shared, dict) else None
    if not isinstance(presets, dict) or not presets:
        raise InputError(f"{path}: needs a `presets` section with at least one preset")
    default = validate(Settings, shared, path).preset
    chosen = default if preset is None else str(preset)
    every = {}
    for name, overrides in presets.items():
        if not isinstance(overrides or {}, dict):
            raise InputError(f"{path}: presets.{name}: should be keys with values")
        values = merged(shared, overrides or {}) | {"preset": str(name)}
        every[str(name)] = validate(Settings, values, f"{path}: presets.{name}")
    if chosen not in every:
        raise InputError(f"{path}: preset: unknown preset {chosen!r}; allowed: {', '.join(every)}")
    if chosen in ("cells", "cache", "logs", "reference"):
        raise InputError(f"{path}: presets.{chosen}: results/{chosen} is taken; choose another name")
    return every[chosen]
