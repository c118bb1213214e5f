"""Does a backend let a right reply through, in the tokens that a tokenizer usually gives it? Needs no weights."""

import json
import re
from dataclasses import replace
from time import perf_counter

from citeaudit.datasets.types import Question
from citeaudit.engines.backends import load_backend
from citeaudit.engines.backends.base import Vocabulary, first_refused
from citeaudit.engines.backends.vocabulary import token_bytes
from citeaudit.rerun.studies.guided.design.messages import example_reply
from citeaudit.rerun.studies.guided.grammars.causes import Explainer, Side
from citeaudit.rerun.studies.guided.records import ConformanceRecord, Passing
from citeaudit.rerun.studies.guided.settings import ConformanceJob
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import Schema, validator_for


class ConformanceTest:
    """A right reply cites the gold passage, and gives that passage, of one sentence, as its answer."""

    def __init__(self, job: ConformanceJob, vocabulary: Vocabulary, schema: Schema) -> None:
        self._conversation, self._vocabulary, self._validator = job.conversation, vocabulary, validator_for(schema)
        self._explainer = Explainer(token_bytes(vocabulary))
        whitespace = job.conversation.whitespace
        self._grammars = {name: load_backend(name, vocabulary, whitespace).compile(schema) for name in job.backends}

    def _tokens(self, text: str) -> list[int]:
        return [*self._vocabulary.encode(text), self._vocabulary.end_tokens[0]]

    def _right_reply(self, question: Question, answer: str) -> list[int]:
        text = example_reply(replace(question, answer=answer), self._conversation)
        self._validator.validate(json.loads(text))
        return self._tokens(text)

    def _cause(self, backend: str, tokens: list[int]) -> str:
        def side(written: list[int]) -> Side:
            record = GuidedRecord.model_construct(token_ids=written)
            return Side(backend, record, self._grammars[backend], self._validator)

        refusal = self._explainer.intervention(side(tokens), side([]))
        return refusal.cause if refusal else ""

    def record(self, question: Question) -> ConformanceRecord:
        sentence = " ".join(question.gold[0].text.split())
        whole, bare = (self._right_reply(question, one) for one in (sentence, re.sub(r"\W+$", "", sentence)))
        invalid, backends = self._tokens(json.dumps({self._conversation.reply.answer_field: 1})), {}
        for name, grammar in self._grammars.items():
            started = perf_counter()
            passed = first_refused(grammar, whole)
            seconds = perf_counter() - started
            backends[name] = Passing(
                accepted=passed == len(whole),
                accepted_without_stop=first_refused(grammar, bare) == len(bare),
                accepted_invalid=first_refused(grammar, invalid) == len(invalid),
                cause="" if passed == len(whole) else self._cause(name, whole),
                mask_seconds=seconds / min(passed + 1, len(whole)),
            )
        return ConformanceRecord(id=question.id, backends=backends)
