"""One reply with its question. A cell of study 1 holds one for each question."""

from citeaudit.engines.base import Reply
from citeaudit.files import digest
from citeaudit.records import Finish, Record


class GuidedRecord(Reply, Record):
    question: str
    answer: str | None
    gold_ids: list[str]
    context_ids: list[str]
    example_ids: list[str]
    text: str
    finish: Finish = "stop"

    @property
    def digest(self) -> str:
        """A server may give no tokens."""
        return digest(self.token_ids or self.text)[:12]

    @property
    def tokens(self) -> int:
        return self.reported_tokens or len(self.token_ids)
