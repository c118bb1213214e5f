"""What scoring a file takes."""

import re
from functools import cached_property
from typing import Any

from citeaudit.datasets.settings import reading_from
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import OPENAI_KEY, Serving
from citeaudit.errors import InputError
from citeaudit.scoring.judges import DEFAULT_JUDGE, calibration, model_of
from citeaudit.scoring.judges.loading import Remembering, load_judge
from citeaudit.scoring.judges.pairs import UnreadVerdict
from citeaudit.scoring.options import ScoringOptions
from citeaudit.scoring.replies.own_schema import reply_form
from citeaudit.text import count
from citeaudit.validation import validate


class ScoringSetup(ScoringOptions):
    """The options, with what is made of them: how files are read, the form of a reply, and the judge."""

    def __init__(self, options: ScoringOptions) -> None:
        super().__init__(**vars(options))
        self.reading, self.form = reading_from(self), reply_form(self.schema, self.answer_field, self.ids_field)

    @cached_property
    def asked(self) -> Remembering:
        runtime = Runtime()
        if self.judge_server:
            from platformdirs import user_cache_path

            if self.judge == DEFAULT_JUDGE:
                raise InputError("--judge-server: name its model with --judge")
            given = {
                "engine": "openai",
                "url": self.judge_server,
                "key_variable": self.judge_key_variable or OPENAI_KEY,
            }
            serving = {model_of(self.judge): validate(Serving, given, "--judge-server")}
            runtime = Runtime(serving=serving, cache=user_cache_path("citeaudit") / "verdicts", afresh=self.afresh)
        return Remembering(load_judge(self.judge, runtime, allow_unread=True))

    @cached_property
    def own_mark(self) -> re.Pattern[str] | None:
        try:
            pattern = re.compile(self.pattern) if self.pattern else None
        except re.error as error:
            raise InputError(f"--pattern: {error}") from error
        if pattern and pattern.groups != 1:
            raise InputError(r"--pattern needs one group, around the number or the ID, as in '\[ID:(\d+)\]'")
        return pattern

    def about_judge(self) -> dict[str, Any]:
        verdicts = self.asked.verdicts.values()
        return {
            "name": self.judge,
            "verdicts": len(verdicts),
            "premises_cut": sum(verdict.cut for verdict in verdicts),
            "unread": sum(isinstance(verdict, UnreadVerdict) for verdict in verdicts),
            "wice": calibration.recorded().get(self.judge),
        }

    def judge_notes(self) -> list[str]:
        about = self.about_judge()
        cuts = f"The premise was cut in {about['premises_cut']:,} of {count(about['verdicts'], 'verdict')}."
        return [f"The judge {calibration.in_words(self.judge, about['wice'])}. {cuts}"] if about["verdicts"] else []
