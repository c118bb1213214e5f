"""What the cells of causes and of conformance hold for each question."""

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


class Passing(Stored):
    """Of one backend. `cause` is why it refused the right reply, if it did.

    `optional_field` is whether, once the IDs are optional, it accepts the reply both with and without them.
    """

    accepted: bool
    accepted_without_stop: bool
    accepted_invalid: bool
    optional_field: bool | None = None
    cause: str
    mask_seconds: float


class ConformanceRecord(Record):
    backends: dict[str, Passing]
