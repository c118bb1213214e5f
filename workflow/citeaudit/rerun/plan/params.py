"""A run's settings: the studies' own files, then `params.yaml`, then one preset, each laid over the last."""

import re
from functools import cache, reduce
from pathlib import Path
from typing import Any

from pydantic import Field, create_model

from citeaudit.errors import InputError
from citeaudit.files import BUNDLED, read_yaml
from citeaudit.rerun.plan.format_1 import format_1_defaults, is_format_1
from citeaudit.rerun.settings import EACH_OWN, PARAMS_FORMAT, Settings
from citeaudit.rerun.studies import STUDIES
from citeaudit.validation import validate

# A file that is older than a study has no section for it.
_SECTIONS: dict[str, Any] = {
    name: (study.settings, Field(default_factory=dict, validate_default=True)) for name, study in STUDIES.items()
}
Params = create_model("Params", __base__=Settings, __module__=__name__, **_SECTIONS)


def merged(base: Any, override: Any) -> Any:
    """Mappings merge key by key; anything else, a list too, is replaced."""
    if not (isinstance(base, dict) and isinstance(override, dict)):
        return override
    return {**base, **{key: merged(base.get(key), value) for key, value in override.items()}}


@cache
def study_defaults() -> dict[str, Any]:
    return reduce(merged, (study.read(name) for study in STUDIES.values() for name in ("prompts", "comparisons")))


def _keys(value: Any, where: object) -> dict[str, Any]:
    if not isinstance(value or {}, dict):
        raise InputError(f"{where}: should be keys with values")
    return dict(value or {})


def _preset(name: str, files: dict[str, Path], within: tuple[str, ...] = ()) -> dict[str, Any]:
    own = _keys(read_yaml(files[name]), files[name])
    if (base := own.pop("extends", None)) is None:
        return own
    if base not in (allowed := [other for other in files if other not in (name, *within)]):
        raise InputError(f"{files[name]}: extends: cannot extend {base!r}; allowed: {', '.join(allowed)}")
    return merged(_preset(base, files, (name, *within)), own)


def load_settings(path: Path, preset: str | None = None) -> Settings:
    """Each of the project's presets is checked, so that a slip shows now and not on the day it is used."""
    shared = _keys(read_yaml(path), path)
    if is_format_1(shared):
        shared = merged(format_1_defaults(Params), shared)
    if (written := shared.pop("format", PARAMS_FORMAT)) != PARAMS_FORMAT:
        raise InputError(f"{path}: format: this citeaudit reads {PARAMS_FORMAT}, not {written!r}")
    inline = {str(name): one for name, one in _keys(shared.pop("presets", None), f"{path}: presets").items()}
    files = {}
    if not shared.pop("complete", False):
        shared = merged(study_defaults(), shared)
        files = {
            file.stem: file
            for home in (BUNDLED, Path(), path.parent)
            for file in sorted(home.glob("presets/[!.]*.yaml"))
        }
    default = validate(Params, shared, path).preset
    if (chosen := default if preset is None else str(preset)) not in files | inline:
        raise InputError(f"{path}: preset: unknown preset {chosen!r}; allowed: {', '.join(files | inline)}")
    every = {}
    for name in dict.fromkeys(
        [*(name for name, file in files.items() if file.parent.parent == path.parent), *inline, chosen]
    ):
        where = f"{path}: presets.{name}" if name in inline else files[name]
        layers = [shared, _preset(name, files) if name in files else {}, _keys(inline.get(name), where)]
        every[name] = validate(Params, reduce(merged, layers) | {"preset": name}, where)
    _check_parts(every[chosen], path, list(files | inline))
    _check_names(every[chosen], path)
    return every[chosen]


def _check_parts(settings: Settings, params: Path, presets: list[str]) -> None:
    name = settings.preset
    if name in ("cells", "cache", "logs") or (name == "reference" and not settings.parts):
        raise InputError(f"{params}: presets.{name}: results/{name} is taken; choose another name")
    if settings.parts and name != "reference":
        raise InputError(f"{params}: presets.{name}: parts: only the preset reference has parts")
    allowed = [other for other in presets if other != name]
    for part in set(settings.parts).difference(allowed):
        raise InputError(f"{params}: presets.{name}: parts: unknown preset {part!r}; allowed: {', '.join(allowed)}")


def _check_names(settings: Settings, params: Path) -> None:
    every_metric = [name for study in STUDIES.values() for name in study.metrics]
    for name in set(settings.statistics.margins).difference(every_metric):
        raise InputError(f"{params}: statistics.margins: unknown metric {name!r}; allowed: {', '.join(every_metric)}")
    for key, family in settings.statistics.families.items():
        where = f"{params}: statistics.families.{key}"
        if not (study := STUDIES.get(family.study)):
            raise InputError(f"{where}.study: unknown study {family.study!r}; allowed: {', '.join(STUDIES)}")
        for name in set(family.metrics).difference(study.metrics):
            raise InputError(f"{where}.metrics: unknown metric {name!r}; allowed: {', '.join(study.metrics)}")
        for name in (
            name for pair in family.pairs for name in pair if not re.fullmatch(f"{study.systems}|{EACH_OWN}", name)
        ):
            raise InputError(f"{where}.pairs: unknown name {name!r}; allowed: {study.systems_in_words}")
