"""Putting stored replies back under their grammars. Needs the tokenizer, and no weights."""

from citeaudit.config.guided import Arm, Conversation, backend_of
from citeaudit.constraints import load_backend
from citeaudit.constraints.base import Grammar
from citeaudit.constraints.vocabulary import load_vocabulary, token_bytes
from citeaudit.guided.causes import Explainer, Side
from citeaudit.guided.schema import Schema, grounded_schema, validator_for
from citeaudit.records.types import CausesRecord, GuidedRecord


class Replay:
    def __init__(
        self,
        model: str,
        revision: str | None,
        conversation: Conversation,
        schema: Schema,
        arms: dict[Arm, list[GuidedRecord]],
    ) -> None:
        vocabulary = load_vocabulary(model, revision)
        names = set(filter(None, map(backend_of, arms)))
        self._backends = {name: load_backend(name, vocabulary, conversation.whitespace) for name in names}
        self._explainer = Explainer(token_bytes(vocabulary))
        self._records = {arm: {record.id: record for record in records} for arm, records in arms.items()}
        self._schema, self._form = schema, conversation.reply
        self._compiled: dict[Arm, Grammar] = {}

    def _side(self, arm: Arm, record: GuidedRecord) -> Side:
        schema, backend = self._schema, backend_of(arm)
        if arm == "grounded":
            schema = grounded_schema(schema, self._form, record.context_ids)
            self._compiled.pop(arm, None)
        # An arm that wrote no token is asked nothing, and may be one that cannot compile the schema.
        if backend and record.token_ids and arm not in self._compiled:
            self._compiled[arm] = self._backends[backend].compile(schema)
        return Side(arm, record, self._compiled.get(arm), validator_for(schema))

    def explain(self, question: str) -> CausesRecord:
        sides = [self._side(arm, records[question]) for arm, records in self._records.items()]
        return CausesRecord(id=question, divergences=self._explainer.explain(sides))
