"""The options of `score` and `compare`, on the command line and in Python."""

from dataclasses import dataclass
from typing import Literal

from citeaudit.datasets.options import FileOptions, option
from citeaudit.scoring.answers import Rules
from citeaudit.scoring.judges import DEFAULT_JUDGE


@dataclass
class ScoringOptions(FileOptions):
    judge: str = option(DEFAULT_JUDGE, "An NLI classifier, a text-to-text model in TRUE's form, or `overlap`.")
    judge_server: str | None = option(None, "An OpenAI-compatible address, whose model --judge names.")
    judge_key_variable: str | None = option(None, "The environment variable with that server's key.", metavar="NAME")
    afresh: bool = option(False, "Forget that server's cached verdicts, and ask it again.", flag="--afresh")
    rules: Rules = option("alce", "ALCE's rules as they are, or without their quirks.", case_sensitive=False)
    dataset: Literal["asqa", "qampari", "eli5"] | None = option(
        None, "By default, read off each answer's fields.", case_sensitive=False
    )
    language: str | None = option(None, "For splitting sentences under the strict rules, such as tr or de.")
    pattern: str | None = option(None, "Your own marks: a regular expression with the number or ID in a group.")
    first_mark: int = option(1, "The number that cites the first passage.", min=0, max=1)
