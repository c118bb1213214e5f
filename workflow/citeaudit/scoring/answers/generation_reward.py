"""Think&Cite's score for an answer's wording, R_g, from each sentence's log-ratio and its length in tokens."""

from collections.abc import Sequence
from itertools import accumulate

RELEASED_WHEN_EMPTY = 0.1


def generation_reward(
    form: str, log_ratios: Sequence[float], lengths: Sequence[int], beta: float = 0.1, first_k: int = 0
) -> float:
    """`printed` is here for the audit to evaluate. Summed from k = 0, it raises ZeroDivisionError."""
    written = list(accumulate(lengths, initial=0))
    if form == "printed":
        return sum(ratio / before for ratio, before in zip(log_ratios[first_k:], written[first_k:-1], strict=True))
    if form == "shifted":
        return sum(ratio / after for ratio, after in zip(log_ratios, written[1:], strict=True) if after)
    if form == "telescoping":
        return beta * sum(log_ratios)
    if form == "released":
        return sum(log_ratios) / written[-1] if written[-1] else RELEASED_WHEN_EMPTY
    raise ValueError(f"unknown form {form!r}")
