"""Putting stored replies back under their grammars. Needs the tokenizer, and no weights."""

from contextlib import suppress

from citeaudit.engines.backends.vocabulary import load_vocabulary, token_bytes
from citeaudit.engines.base import Guidance
from citeaudit.engines.grammars import CannotCompile, Grammars
from citeaudit.rerun.studies.guided.grammars.causes import Explainer, Side
from citeaudit.rerun.studies.guided.records import CausesRecord
from citeaudit.rerun.studies.guided.settings import Arm, Conversation, backend_of
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import Schema, grounded_schema, validator_for


class Replayer:
    """What every replay with one tokenizer shares."""

    def __init__(self, tokenizer: str, revision: str | None, conversation: Conversation) -> None:
        self._vocabulary, self._conversation = load_vocabulary(tokenizer, revision), conversation
        self._grammars = Grammars(self._vocabulary)
        self.explainer = Explainer(token_bytes(self._vocabulary))

    def side(self, arm: Arm, record: GuidedRecord, schema: Schema) -> Side:
        if record.text and not record.token_ids:
            # The server gave only text, so its usual tokens stand in.
            ending = list(self._vocabulary.end_tokens[:1]) if record.finish == "stop" else []
            record = record.model_copy(update={"token_ids": self._vocabulary.encode(record.text) + ending})
        if arm == "grounded":
            schema = grounded_schema(schema, self._conversation.reply, record.context_ids)
        backend, grammar = backend_of(arm), None
        # An arm that cannot compile the schema has written no token, and is asked nothing.
        with suppress(CannotCompile):
            if backend:
                grammar = self._grammars.compile(Guidance(backend, schema, self._conversation.whitespace))[0]
        return Side(arm, record, grammar, validator_for(schema))


class Replay:
    def __init__(self, replayer: Replayer, schema: Schema, arms: dict[Arm, list[GuidedRecord]]) -> None:
        self._replayer, self._schema = replayer, schema
        self._records = {arm: {record.id: record for record in records} for arm, records in arms.items()}

    def explain(self, question: str) -> CausesRecord:
        sides = [self._replayer.side(arm, records[question], self._schema) for arm, records in self._records.items()]
        return CausesRecord(id=question, divergences=self._replayer.explainer.explain(sides))

    def interventions(self, question: str, arms: list[Arm]) -> CausesRecord:
        """Where each arm's constraint would first have refused a token of the unguided reply."""
        record = self._records["none"][question]
        unguided, blank = self._replayer.side("none", record, self._schema), {"text": "", "token_ids": []}
        sides = [self._replayer.side(arm, record.model_copy(update=blank), self._schema) for arm in arms]
        found = [self._replayer.explainer.intervention(unguided, side) for side in sides]
        return CausesRecord(id=question, divergences=list(filter(None, found)))
