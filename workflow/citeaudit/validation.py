"""What all validated input shares: no unknown key, and one plain message."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, ClassVar, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator

from citeaudit.errors import InputError
from citeaudit.own_code import is_own

Validated = TypeVar("Validated", bound=BaseModel)
Name = Annotated[str, Field(pattern=r"^\w[\w.-]*$", max_length=60)]
Dtype = Literal["float32", "bfloat16", "float16"]


class Strict(BaseModel):
    """A setting at the default that it was released with stays out of a cell's hash, so a new one renames no cell.

    When a default changes, the old one goes into `released_defaults`, and never changes again.
    """

    model_config = ConfigDict(frozen=True, allow_inf_nan=False, defer_build=True)
    released_defaults: ClassVar[dict[str, Any]] = {}

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, value: Any) -> Any:
        allowed = [field.alias or name for name, field in cls.model_fields.items()]
        for key in value if isinstance(value, dict) else ():
            if key not in allowed:
                raise ValueError(f"unknown key {key!r}; allowed: {', '.join(allowed)}")
        return value


def one_of(registry: Iterable[str], or_own: bool = False) -> AfterValidator:
    def check(name: str) -> str:
        if name not in registry and not (or_own and is_own(name)):
            own = ", or your own as module:name" if or_own else ""
            raise ValueError(f"unknown name {name!r}; allowed: {', '.join(map(repr, registry))}{own}")
        return name

    return AfterValidator(check)


def without_repeats(values: list[Any]) -> list[Any]:
    for position, value in enumerate(values):
        if value in values[:position]:
            raise ValueError(f"{value!r} is listed twice")
    return values


def causes_in(error: ValidationError) -> Iterator[tuple[tuple[str, ...], str]]:
    """Each fault's keys, and its cause in plain words."""
    for fault in error.errors():
        if fault["type"] == "value_error":
            cause = str(fault["ctx"]["error"])
        elif fault["type"] == "missing":
            cause = "this key is missing"
        else:
            wanted = "Input should be keys with values" if fault["type"] == "model_type" else fault["msg"]
            cause = f"{wanted}, not {repr(fault['input'])[:80]}"
        yield tuple(map(str, fault["loc"])), cause


def validate(model: type[Validated], value: Any, where: object) -> Validated:
    try:
        return model.model_validate(value)
    except ValidationError as error:
        keys, cause = next(causes_in(error))
        raise InputError(": ".join(filter(None, [str(where), ".".join(keys), cause]))) from error
