"""From a user's file and options to a preset of its own, checked before anything is generated."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from citeaudit.cli.options import RunOptions
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Dataset, reading_from
from citeaudit.engines.backends import SERVED_ONLY
from citeaudit.engines.base import Runtime
from citeaudit.errors import InputError
from citeaudit.files import MAX_SETTINGS_BYTES, PARAMS, digest, project_file, read_text, write_yaml
from citeaudit.own_code import is_own
from citeaudit.rerun.cells.grid import Grid
from citeaudit.rerun.plan.params import Params, load_settings, merged, study_defaults
from citeaudit.rerun.studies import STUDIES
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.settings import EVERY_ARM, Guided, GuidedJob
from citeaudit.scoring.replies.own_schema import reply_form, system_prompt_for
from citeaudit.validation import validate

_PLENTY_OF_QUESTIONS = 20


def _listed(text: str | None) -> list[str] | None:
    names = None if text is None else text.replace(",", " ").split()
    return names and [name if is_own(name) else name.lower() for name in names]


class OwnData:
    def __init__(self, path: Path, options: RunOptions, dataset: Dataset | None = None) -> None:
        self._path, self._options, self._servers = path, options, None
        self._reading = reading_from(options)
        if dataset:
            columns = dataset.columns | self._reading.columns
            self._reading = dataset.reading().model_copy(update={"columns": columns})
            self._options = options = replace(
                options, corpus=options.corpus or (Path(dataset.corpus) if dataset.corpus else None)
            )
        self._collection = read_collection(self._reading, path, options.corpus)
        self._name = "own-" + (re.sub(r"[^\w.-]+", "-", path.stem)[:50].strip("-.") or "data")
        self._base = load_settings(project_file(PARAMS))
        if options.servers:
            from citeaudit.cli.servers import ask_servers

            self._servers = ask_servers(options.servers, options.model, options.tokenizer, options.key_variable)
            self._options = replace(options, model=self._servers.model)
        elif needless := [name for name in ("tokenizer", "key_variable", "afresh") if getattr(options, name)]:
            raise InputError(f"--{needless[0].replace('_', '-')} goes with --server")
        self.skip([])
        if self._settings.of(Guided).rank_by == "answer_f1" and not any(
            q.answer for q in self._experiment.trials.tests
        ):
            raise InputError(f"--rank-by answer_f1 needs reference answers, and {path} has none")

    @property
    def _arms(self) -> list[Any]:
        own = [arm for arm in SERVED_ONLY if self._servers and arm in self._servers.serving.urls]
        return _listed(self._options.arms) or [*self._base.of(Guided).arms, *own]

    def _runnable_arms(self) -> list[Any]:
        """An arm with no server stays only where the unguided replies can be replayed through it."""
        servers, arms = self._servers, self._arms
        if servers is None or (servers.serving.tokenizer and "none" in arms) or not set(arms) <= set(EVERY_ARM):
            return arms
        if not (served := [arm for arm in arms if arm not in servers.unserved(arms)]):
            raise InputError("\n".join(servers.advice(arms)))
        return served

    def advice(self) -> list[str]:
        return self._servers.advice(self._arms) if self._servers else []

    def _guided(self, skip: list[str]) -> dict[str, Any]:
        options, base = self._options, self._base
        prompt = read_text(options.prompt, options.encoding, MAX_SETTINGS_BYTES).strip() if options.prompt else None
        form = reply_form(options.schema, options.answer_field, options.ids_field, prompt)
        if form == type(form)():
            form = base.of(Guided).conversation.reply
        elif not prompt:
            prompt = system_prompt_for(form)
        # The usual prompt asks for one ID.
        several = any(len(question.gold) > 1 for question in self._collection.questions)
        if (
            several
            and not prompt
            and base.of(Guided).conversation.system == study_defaults()["guided"]["conversation"]["system"]
        ):
            prompt = system_prompt_for(form)
        if not (model := options.model or next((run.model for run in base.of(Guided).runs), None)):
            raise InputError("name a model with --model")
        turns = _listed(options.turns) or list(map(str, base.of(Guided).turns))
        if not all(text.isdecimal() for text in turns):
            raise InputError(f"--turns {options.turns}: expected whole numbers, such as 0,1,2")
        # Where the data can spare them, as many are held out whatever the turns, so that more turns reuse the cells.
        spare = base.of(Guided).conversation.examples if len(self._collection.questions) >= _PLENTY_OF_QUESTIONS else 0
        conversation = {"system": prompt, "max_tokens": options.max_tokens, "reply": form.model_dump()}
        # A preset's cuts suit its own data, and are never laid on a user's unasked.
        bounds = {"answer_characters": options.max_answer, "ids": options.max_ids}
        if form.json_schema and any(bounds.values()):
            raise InputError("--max-answer and --max-ids bound our schema; in yours, write maxLength and maxItems")
        design = {"bounds": bounds, "sentences": options.sentences, "reorder": options.reorder}
        return {
            "runs": [{"dataset": self._name, "model": model, "questions": options.questions, "skip": skip}],
            "arms": self._runnable_arms(),
            "turns": turns,
            "timing": {"turns": [max(map(int, turns))]},
            "extractor": base.of(Guided).extractor if form.tagged else "mention",
            "rank_by": options.rank_by or base.of(Guided).rank_by or "valid_success",
            "conversation": {key: value for key, value in conversation.items() if value}
            | {"examples": max(spare, *map(int, turns))}
            | design,
        }

    def skip(self, questions: list[str]) -> None:
        corpus = self._options.corpus
        dataset = self._reading.model_dump() | {
            "path": str(self._path),
            "corpus": corpus and str(corpus),
            "size": len(self._collection.questions),
            "about": f"from {self._path.name}",
        }
        others: dict[str, Any] = {name: {"runs": []} for name in STUDIES} | {
            "search": {"runs": [], "calibration": None, "ratings": None}
        }
        values = merged(self._base.model_dump(), others | {"guided": self._guided(questions)})
        own: dict[str, Any] = {"preset": self._name, "datasets": {self._name: dataset}, "pin_automatically": True}
        if self._servers:
            own["models"] = {self._servers.model: self._servers.serving.model_dump()}
        self._settings = validate(Params, values | own | {"audit_papers": False, "expected": None}, "the options")
        cells = STUDIES["guided"].cells(Grid("guided", self._settings, {}))
        jobs = [cell.settings for cell in cells if isinstance(cell.settings, GuidedJob)]
        self._job = max(jobs, key=lambda job: job.turns)
        try:
            self._experiment = Experiment(self._job, self._collection)
        except InputError as error:
            raise InputError(f"{self._path}: {error}") from error

    def too_long(self) -> dict[str, str]:
        """By question, with the most example turns."""
        serving = self._settings.serving_of(self._job.model)
        if not (name := serving.tokenizer_of(self._job.model)):
            return {}
        reasons = self._experiment.too_long(name, Runtime(serving={name: serving}))
        if len(reasons) == len(self._experiment.trials.tests) and self._options.skip_too_long:
            raise InputError(f"{self._path}: every prompt is too long, so none is left: {next(iter(reasons.values()))}")
        return reasons

    def summary(self) -> dict[str, Any]:
        collection, trials = self._collection, self._experiment.trials
        return {
            "questions": len(collection.questions),
            "with_an_answer": sum(question.answer is not None for question in collection.questions),
            "passages": len(collection.corpus),
            "ids": "your own" if collection.own_ids else "made up, in the paper's shape",
            "distractors": "your own" if all(question.context for question in collection.questions) else "by BM25",
            "read": collection.notes,
            "held_out_for_example_turns": len(trials.examples),
            "asked": len(trials.tests),
            "not_asked": trials.left_out,
            "sample_prompt": self._experiment.request(trials.tests[0]).messages,
        }

    def write_params(self) -> Path:
        # Named by its content, since the jobs of an earlier run may still be reading theirs.
        path = Path("results", self._name, f"params-{digest(self._settings.model_dump_json())[:12]}.yaml")
        write_yaml(path, self._settings.as_params(), "Written by `citeaudit run --data`.")
        return path
