"""The stored values that every part of citeaudit shares. docs/formats.md describes every field."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

Finish = Literal["stop", "length", "error"]


class Stored(BaseModel):
    model_config = ConfigDict(defer_build=True)


class Record(Stored):
    id: str


class Document(Stored):
    title: str = ""
    text: str


class Gold(Stored):
    short_answers: list[list[str]] | None = None
    answers: list[list[str]] | None = None
    claims: list[str] | None = None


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
