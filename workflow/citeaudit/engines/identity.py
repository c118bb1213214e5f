"""A server's weights cannot be seen from outside, so what it says of a model stands for them."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from typing import Any, NamedTuple

from citeaudit.engines.canary import EngineFault
from citeaudit.errors import InputError
from citeaudit.files import digest


class ServedModel(NamedTuple):
    model: str
    url: str

    def __str__(self) -> str:
        return f"{self.model} at {self.url}"


class ModelChanged(EngineFault):
    """The replies since the last check may be another model's."""


def pin_of(reported: Mapping[str, Any]) -> str:
    return digest(reported)[:16]


def require_one_model(model: str, reports: Iterable[Mapping[str, Any]]) -> None:
    """Replies that are compared must come from the same weights. Two programs describe those in different ways."""
    for first, second in combinations({pin_of(report): report for report in reports}.values(), 2):
        shared = sorted(first.keys() & second.keys() - {"max_model_len"})
        differing = [key for key in shared if first[key] != second[key]]
        if differing and "owned_by" not in differing:
            raise InputError(
                f"{model} is not one model: a server gave its {differing[0]} as {first[differing[0]]!r}, and as "
                f"{second[differing[0]]!r}. Serve the same one at every address. If it was replaced, ask again with "
                "`citeaudit run --data FILE --afresh`, or `citeaudit pin --afresh` for a preset"
            )
