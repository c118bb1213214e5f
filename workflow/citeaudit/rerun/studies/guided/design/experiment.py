"""One cell of study 1: its requests, and the records made of the replies."""

import json
from collections.abc import Sequence
from typing import Any

from citeaudit.datasets.types import Collection, Question
from citeaudit.engines.base import Engine, Guidance, Reply, Request, Runtime
from citeaudit.errors import InputError
from citeaudit.files import seed_from
from citeaudit.rerun.studies.guided.design.messages import example_reply, messages_for
from citeaudit.rerun.studies.guided.design.trials import Trials, id_characters, longest_id, prepare
from citeaudit.rerun.studies.guided.settings import GuidedJob, backend_of
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import (
    bounded_schema,
    check_reply_form,
    grounded_schema,
    response_schema,
    validator_for,
)


class Experiment:
    def __init__(self, job: GuidedJob, collection: Collection, trials: Trials | None = None) -> None:
        """The cells of one run may share their `trials`."""
        self._job = job
        conversation = job.conversation
        check_reply_form(conversation.reply)
        self.trials = trials or prepare(collection, conversation, job.seed, job.questions, job.skip, job.split)
        self.examples = self.trials.examples[: job.turns]
        self.schema = response_schema(conversation.reply, id_characters(collection))
        most_gold = max(len(question.gold) for question in collection.questions)
        self.enforced = bounded_schema(
            self.schema, conversation.reply, conversation.bounds, longest_id(collection), most_gold
        )
        if conversation.example_form == "json":
            self._check_examples()

    def _check_examples(self) -> None:
        validator = validator_for(self.schema)
        for example in self.examples:
            for error in validator.iter_errors(json.loads(example_reply(example, self._job.conversation))):
                raise InputError(
                    f"the example turn made from question {example.id!r} does not fit the schema "
                    f"({error.message[:200]}); an example holds only the answer and the IDs, so change the "
                    "schema or run with --turns 0"
                )

    def request(self, question: Question) -> Request:
        job, conversation, schema = self._job, self._job.conversation, self.enforced
        if job.arm == "grounded":
            schema = grounded_schema(schema, conversation.reply, [passage.id for passage in question.context])
        backend = backend_of(job.arm)
        return Request(
            messages_for(question, self.trials.examples_for(question)[: job.turns], conversation),
            max_tokens=conversation.max_tokens,
            temperature=job.temperature,
            seed=seed_from(job.seed, job.sample_seed, question.id, "reply"),
            guidance=Guidance(backend, schema, conversation.whitespace) if backend else None,
        )

    def details(self) -> dict[str, Any]:
        """For the cell's header. A record holds no passage, so BM25's choice among them is stored here."""
        trials = self.trials
        return {
            "schema": self.schema,
            "enforced_schema": self.enforced,
            "left_out": trials.left_out,
            "available": trials.available,
            "bm25_best": trials.bm25_best,
        }

    def too_long(self, model: str, runtime: Runtime) -> dict[str, str]:
        """Why, by question. This loads the tokenizer, and no weights."""
        from citeaudit.engines.prompting import Prompter

        prompter, reasons = Prompter(model, runtime), {}
        for question in self.trials.tests:
            request = self.request(question)
            if reason := prompter.too_long(len(prompter.encode(request)), request.max_tokens):
                reasons[question.id] = reason
        return reasons

    def record(self, question: Question, reply: Reply) -> GuidedRecord:
        return GuidedRecord(
            id=question.id,
            question=question.text,
            answer=question.answer,
            gold_ids=[passage.id for passage in question.gold],
            context_ids=[passage.id for passage in question.context],
            example_ids=[passage.id for example in self.examples for passage in example.context],
            **reply.model_dump(),
        )


def run_trials(engine: Engine, trials: Sequence[tuple[Experiment, Question]]) -> list[GuidedRecord]:
    """In one call, so that the engine can share what the cells have in common."""
    replies = engine.generate([experiment.request(question) for experiment, question in trials])
    return [experiment.record(question, reply) for (experiment, question), reply in zip(trials, replies, strict=True)]
