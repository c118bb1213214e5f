"""What scoring a file takes."""

import re
from functools import cached_property
from typing import Any

from citeaudit.datasets.settings import reading_from
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import OPENAI_KEY, Serving
from citeaudit.errors import InputError
from citeaudit.scoring.judges import DEFAULT_JUDGE, OVERLAP, calibration, model_of
from citeaudit.scoring.judges.excerpts import excerpt_first
from citeaudit.scoring.judges.known_pairs import require_known_pairs
from citeaudit.scoring.judges.loading import Remembering, load_judge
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

    @cached_property
    def _judge(self) -> Judge:
        from platformdirs import user_cache_path

        model, folder = model_of(self.judge), user_cache_path("citeaudit") / "verdicts"
        if self.judge_prompt and not {"premise", "claim"} <= placeholders(self.judge_prompt):
            raise InputError("--judge-prompt needs both {premise} and {claim}")
        if (self.judge_prompt or self.judge_label) and (self.judge_server or model == OVERLAP):
            raise InputError("--judge-prompt and --judge-label go with a classifier or a text-to-text model")
        if self.judge_server:
            if self.judge == DEFAULT_JUDGE:
                raise InputError("--judge-server: name its model with --judge")
            given = {
                "engine": "openai",
                "url": self.judge_server,
                "key_variable": self.judge_key_variable or OPENAI_KEY,
            }
            runtime = Runtime(
                serving={model: validate(Serving, given, "--judge-server")}, cache=folder, afresh=self.afresh
            )
            judge = load_judge(self.judge, runtime, allow_unread=True)
        elif model == OVERLAP:
            judge = load_judge(self.judge, Runtime())
        else:
            judge = in_windows(local_judge(model, JudgeForm(self.judge_prompt, self.judge_label), folder, self.afresh))
            judge = judge if model == self.judge else excerpt_first(judge)
        require_known_pairs(judge, self.judge)
        return judge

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
        if not about["verdicts"]:
            return []
        cuts = [f"A statement was too long for it in {count(about['premises_cut'], 'verdict')}."] * bool(
            about["premises_cut"]
        )
        return [" ".join([f"The judge {calibration.in_words(self.judge, about['wice'])}.", *cuts])]
