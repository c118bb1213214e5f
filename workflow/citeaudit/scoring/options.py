"""The options of `score` and `compare`, on the command line and in Python."""

from dataclasses import dataclass
from typing import Literal

from citeaudit.datasets.options import FileOptions, option
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.judges import BY_LANGUAGE


@dataclass
class ScoringOptions(FileOptions):
    judge: str = option(BY_LANGUAGE, "An NLI classifier, a text-to-text model in TRUE's form, or `overlap`.")
    judge_prompt: str | None = option(None, "What that model reads, with {premise} and {claim} in it.")
    judge_label: str | None = option(None, "The label or the token by which it says supported.")
    judge_server: str | None = option(None, "An OpenAI-compatible address, whose model --judge names.")
    judge_key_variable: str | None = option(None, "The environment variable with that server's key.", metavar="NAME")
    afresh: bool = option(False, "Forget the judge's cached verdicts, and ask it again.", flag="--afresh")
    rules: Rules = option("strict", "Every statement and mark, or ALCE's rules as they are.", case_sensitive=False)
    dataset: Literal["asqa", "qampari", "eli5"] | None = option(
        None, "By default, read off each answer's fields.", case_sensitive=False
    )
    language: str | None = option(None, "Such as tr or de, for splitting sentences and choosing the judge.")
    pattern: str | None = option(None, "Your own marks: a regular expression with the number or ID in a group.")
    first_mark: int = option(1, "The number that cites the first passage.", min=0, max=1)
    marks: Literal["id", "place"] | None = option(
        None, "What a mark's number is. By default a passage's own ID, unless more are places.", case_sensitive=False
    )
    where: list[str] | None = option(None, "Read only the rows with this value.", metavar="COLUMN=VALUE")
