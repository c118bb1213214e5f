"""What scoring a file takes."""

import re
from functools import cached_property
from typing import Any

from citeaudit.datasets.settings import reading_from
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import OPENAI_KEY, Serving
from citeaudit.errors import InputError
from citeaudit.scoring.judges import BY_LANGUAGE, OVERLAP, accuracy, calibration, model_of
from citeaudit.scoring.judges.known_pairs import require_known_pairs
from citeaudit.scoring.judges.languages import by_language
from citeaudit.scoring.judges.loading import Remembering, as_named, load_judge
from citeaudit.scoring.judges.local_judge import local_judge
from citeaudit.scoring.judges.pairs import Judge, JudgeForm, UnreadVerdict
from citeaudit.scoring.judges.windows import in_windows
from citeaudit.scoring.options import ScoringOptions
from citeaudit.scoring.replies.own_schema import reply_form
from citeaudit.text import count, placeholders
from citeaudit.validation import validate


class ScoringSetup(ScoringOptions):
    """The options, with what is made of them: how files are read, the form of a reply, and the judge."""

    def __init__(self, options: ScoringOptions) -> None:
        super().__init__(**vars(options))
        self.reading, self.form = reading_from(self), reply_form(self.schema, self.answer_field, self.ids_field)
        self._judges: dict[str, Judge] = {}

    def _load(self, name: str) -> Judge:
        from platformdirs import user_cache_path

        model, folder = model_of(name), user_cache_path("citeaudit") / "verdicts"
        if self.judge_server:
            given = {
                "engine": "openai",
                "url": self.judge_server,
                "key_variable": self.judge_key_variable or OPENAI_KEY,
            }
            runtime = Runtime(
                serving={model: validate(Serving, given, "--judge-server")}, cache=folder, afresh=self.afresh
            )
            return load_judge(name, runtime, allow_unread=True)
        if model == OVERLAP:
            return load_judge(name, Runtime())
        form = JudgeForm(self.judge_prompt, self.judge_label)
        return as_named(name, in_windows(local_judge(model, form, folder, self.afresh)))

    def _trusted(self, name: str) -> Judge:
        if name not in self._judges:
            require_known_pairs(judge := self._load(name), name)
            self._judges[name] = judge
        return self._judges[name]

    @cached_property
    def _judge(self) -> Judge:
        has_form = self.judge_prompt or self.judge_label
        if self.judge_prompt and not {"premise", "claim"} <= placeholders(self.judge_prompt):
            raise InputError("--judge-prompt needs both {premise} and {claim}")
        if has_form and (self.judge_server or model_of(self.judge) in (OVERLAP, BY_LANGUAGE)):
            raise InputError("--judge-prompt and --judge-label go with a classifier or a text-to-text model as --judge")
        if self.judge != BY_LANGUAGE:
            return self._trusted(self.judge)
        if self.judge_server:
            raise InputError("--judge-server: name its model with --judge")
        return by_language(self._trusted, self.language)

    @cached_property
    def asked(self) -> Remembering:
        """The judge is set up at the first pair, since some metrics need none."""
        return Remembering(lambda pairs: self._judge(pairs))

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
        verdicts, name = self.asked.verdicts.values(), " and ".join(self._judges) or self.judge
        return {
            "name": name,
            "verdicts": len(verdicts),
            "premises_cut": sum(verdict.cut for verdict in verdicts),
            "unread": sum(isinstance(verdict, UnreadVerdict) for verdict in verdicts),
            "wice": calibration.recorded().get(name),
        }

    def judge_notes(self) -> list[str]:
        notes = [f"The judge {accuracy.in_words(name)}." for name in self._judges]
        if cut := self.about_judge()["premises_cut"]:
            notes.append(f"A statement was too long for the judge in {count(cut, 'verdict')}.")
        return notes
