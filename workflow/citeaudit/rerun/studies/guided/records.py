"""What the cells of causes hold for each question."""

from citeaudit.records import Record, Stored


class Divergence(Stored):
    a: str
    b: str
    position: int
    shared_text: str
    token_a: str
    token_b: str
    a_allows_b: bool | None
    b_allows_a: bool | None
    cause: str


class CausesRecord(Record):
    """One entry for each pair of arms whose replies differ."""

    divergences: list[Divergence]
