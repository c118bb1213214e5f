"""Small NLI models miss a claim that a long premise holds word for word. A sentence or two of it they can read."""

from collections.abc import Sequence
from itertools import pairwise

from citeaudit.records import Verdict
from citeaudit.scoring.judges.pairs import Judge, Pair
from citeaudit.sentences import split_at_stops
from citeaudit.text import search_terms


def closest_excerpt(pair: Pair) -> str:
    """The one or two adjacent sentences with the most of the claim's words; of those, the shortest."""
    sentences, wanted = split_at_stops(pair.premise), set(search_terms(pair.claim))
    windows = [*sentences, *map(" ".join, pairwise(sentences))]
    return max(windows, key=lambda window: (len(wanted.intersection(search_terms(window))), -len(window)))


def excerpt_first(judge: Judge) -> Judge:
    """A claim is supported if the closest excerpt supports it, or else the whole premise does."""

    def judged(pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = judge([Pair(closest_excerpt(pair), pair.claim) for pair in pairs])
        open_ = [position for position, verdict in enumerate(verdicts) if not verdict.supported]
        for position, whole in zip(open_, judge([pairs[position] for position in open_]), strict=True):
            first = verdicts[position]
            verdicts[position] = first.model_copy(
                update={
                    "supported": whole.supported,
                    "probability": max(first.probability, whole.probability),
                    "cut": whole.cut,
                    "tokens": first.tokens + whole.tokens,
                    "seconds": first.seconds + whole.seconds,
                }
            )
        return verdicts

    return judged
