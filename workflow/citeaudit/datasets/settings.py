"""Where a data set is, and how it is read."""

from typing import Literal, Self

from pydantic import Field, PositiveInt, model_validator

from citeaudit.datasets.options import FileOptions
from citeaudit.errors import InputError
from citeaudit.validation import Strict, validate

AlceTask = Literal["asqa", "qampari", "eli5"]
Role = Literal[
    "id",
    "question",
    "answer",
    "passages",
    "passage_ids",
    "gold_passage",
    "gold_ids",
    "reply",
    "finish",
    "text",
    "output",
    "citations",
    "qa_pairs",
    "answers",
    "claims",
]
Split = Literal["test", "development"]
GUIDED_LAYOUTS = ("squad", "statutes", "hotpotqa", "musique", "own")


class Reading(Strict):
    """How a data file is understood."""

    layout: Literal["squad", "statutes", "hotpotqa", "musique", "own", "asqa", "qampari", "eli5", "wice", "ratings"]
    encoding: str = "utf-8"
    sheet: str | None = None
    columns: dict[Role, str] = Field(default_factory=dict)
    absent_gold: Literal["refuse", "keep"] = "refuse"


class Dataset(Reading):
    source: str | None = None
    path: str | None = None
    corpus: str | None = None
    about: str = ""
    size: PositiveInt | None = None

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if (self.source is None) == (self.path is None):
            raise ValueError("give either `source` (a name in data/sources.yaml) or `path` (a local file)")
        return self

    def reading(self) -> Reading:
        return Reading(**self.model_dump(include=set(Reading.model_fields)))


def reading_from(options: FileOptions) -> Reading:
    mapping = {}
    for column in options.columns or []:
        role, equals, name = column.partition("=")
        if not equals:
            raise InputError(f"--column {column}: write it as ROLE=NAME, such as question=Soru")
        role = role.strip().lower()
        mapping["passages" if role == "docs" else role] = name.strip()
    given = {"layout": "own", "encoding": options.encoding, "sheet": options.sheet, "columns": mapping}
    return validate(Reading, given, "--column")
