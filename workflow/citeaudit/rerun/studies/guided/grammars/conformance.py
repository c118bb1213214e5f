"""Does a backend let a right reply through, in the tokens that a tokenizer usually gives it? Needs no weights."""

import json
import re
from dataclasses import replace
from time import perf_counter

from citeaudit.datasets.types import Question
from citeaudit.engines.backends.base import Grammar, Vocabulary, first_refused
from citeaudit.engines.backends.vocabulary import token_bytes
from citeaudit.engines.base import Guidance
from citeaudit.engines.grammars import CannotCompile, Grammars
from citeaudit.errors import InputError
from citeaudit.rerun.studies.guided.design.messages import example_reply
from citeaudit.rerun.studies.guided.grammars.causes import Explainer, Side
from citeaudit.rerun.studies.guided.records import ConformanceRecord, Passing
from citeaudit.rerun.studies.guided.settings import ConformanceJob, Conversation
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import Schema, validator_for


def right_replies(question: Question, conversation: Conversation) -> tuple[str, str]:
    """Each cites the gold passage, of one sentence, and gives it as the answer: whole, and without its final stop."""
    sentence = " ".join(question.gold[0].text.split())
    whole, bare = (replace(question, answer=answer) for answer in (sentence, re.sub(r"\W+$", "", sentence)))
    return example_reply(whole, conversation), example_reply(bare, conversation)


def with_optional_ids(schema: Schema, form: ReplyForm) -> Schema:
    return schema | {"required": [name for name in schema.get("required", []) if name != form.ids_field]}


class ConformanceTest:
    def __init__(self, job: ConformanceJob, vocabulary: Vocabulary, schema: Schema) -> None:
        self._conversation, self._vocabulary, self._validator = job.conversation, vocabulary, validator_for(schema)
        self._explainer, self._compiler = Explainer(token_bytes(vocabulary)), Grammars(vocabulary)
        self._grammars = {name: self._compile(name, schema) for name in job.backends}
        optional = with_optional_ids(schema, job.conversation.reply)
        self._optional = {name: self._compile(name, optional) for name in job.backends if job.optional_field}

    def _compile(self, backend: str, schema: Schema) -> Grammar:
        try:
            return self._compiler.compile(Guidance(backend, schema, self._conversation.whitespace))[0]
        except CannotCompile as error:
            raise InputError(f"{error}; leave it out of guided.conformance.backends") from error

    def _tokens(self, text: str) -> list[int]:
        return [*self._vocabulary.encode(text), self._vocabulary.end_tokens[0]]

    def _accepts(self, grammar: Grammar, text: str) -> bool:
        return first_refused(grammar, tokens := self._tokens(text)) == len(tokens)

    def _cause(self, backend: str, tokens: list[int]) -> str:
        def side(written: list[int]) -> Side:
            record = GuidedRecord.model_construct(token_ids=written)
            return Side(backend, record, self._grammars[backend], self._validator)

        refusal = self._explainer.intervention(side(tokens), side([]))
        return refusal.cause if refusal else ""

    def _field_is_optional(self, backend: str, reply: str) -> bool | None:
        if backend not in self._optional:
            return None
        fields = {key: value for key, value in json.loads(reply).items() if key != self._conversation.reply.ids_field}
        without = json.dumps(fields, ensure_ascii=False)
        return all(self._accepts(self._optional[backend], text) for text in (reply, without))

    def record(self, question: Question) -> ConformanceRecord:
        whole, bare = right_replies(question, self._conversation)
        for text in (whole, bare):
            self._validator.validate(json.loads(text))
        tokens, invalid, backends = self._tokens(whole), json.dumps({self._conversation.reply.answer_field: 1}), {}
        for name, grammar in self._grammars.items():
            started = perf_counter()
            passed = first_refused(grammar, tokens)
            seconds = perf_counter() - started
            backends[name] = Passing(
                accepted=passed == len(tokens),
                accepted_without_stop=self._accepts(grammar, bare),
                accepted_invalid=self._accepts(grammar, invalid),
                optional_field=self._field_is_optional(name, bare),
                cause="" if passed == len(tokens) else self._cause(name, tokens),
                mask_seconds=seconds / min(passed + 1, len(tokens)),
            )
        return ConformanceRecord(id=question.id, backends=backends)
