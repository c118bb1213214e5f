"""One cell of study 1: its requests, and the records made of the replies."""

import json

from citeaudit.config.guided import GuidedJob, backend_of
from citeaudit.datasets.types import Collection, Question
from citeaudit.engines.base import Engine, Guidance, Request
from citeaudit.errors import InputError
from citeaudit.files import seed_from
from citeaudit.guided.prompt import example_reply, messages_for
from citeaudit.guided.schema import check_reply_form, grounded_schema, response_schema, validator_for
from citeaudit.guided.trials import id_characters, prepare
from citeaudit.records.types import GuidedRecord


class Experiment:
    def __init__(self, job: GuidedJob, collection: Collection) -> None:
        self._job = job
        conversation = job.conversation
        check_reply_form(conversation.reply)
        self.trials = prepare(collection, conversation, job.seed, job.questions, job.skip)
        self.examples = self.trials.examples[: job.turns]
        self.schema = response_schema(conversation.reply, id_characters(collection))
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
        job, conversation, schema = self._job, self._job.conversation, self.schema
        if job.arm == "grounded":
            schema = grounded_schema(schema, conversation.reply, [passage.id for passage in question.context])
        backend = backend_of(job.arm)
        return Request(
            messages_for(question, self.examples, conversation),
            max_tokens=conversation.max_tokens,
            temperature=job.temperature,
            seed=seed_from(job.seed, job.sample_seed, question.id, "reply"),
            guidance=Guidance(backend, schema, conversation.whitespace) if backend else None,
        )

    def run(self, engine: Engine, questions: list[Question]) -> list[GuidedRecord]:
        replies = engine.generate([self.request(question) for question in questions])
        return [
            GuidedRecord(
                id=question.id,
                question=question.text,
                answer=question.answer,
                gold_ids=[passage.id for passage in question.gold],
                context_ids=[passage.id for passage in question.context],
                example_ids=[passage.id for example in self.examples for passage in example.context],
                **reply.model_dump(),
            )
            for question, reply in zip(questions, replies, strict=True)
        ]
