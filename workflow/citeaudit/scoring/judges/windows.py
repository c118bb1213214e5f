"""A premise that is too long for a judge is read in overlapping windows, so that none of it is cut."""

from collections.abc import Sequence

from citeaudit.records import Verdict
from citeaudit.scoring.judges.pairs import Judge, Pair

# In characters. A window of English fits 512 tokens with a claim. A sentence within the overlap is whole in one.
_WINDOW, _OVERLAP, _SHORTEST = 1600, 400, 200


def windows_of(premise: str) -> list[str]:
    size = min(_WINDOW, len(premise) * 2 // 3)
    overlap = min(_OVERLAP, size // 2)
    return [premise[start : start + size] for start in range(0, len(premise) - overlap, size - overlap)]


def in_windows(judge: Judge) -> Judge:
    """A claim is supported if any window supports it. Only a claim that is itself too long stays cut."""

    def judged(pairs: Sequence[Pair]) -> list[Verdict]:
        verdicts = judge(pairs)
        windows = {
            position: [Pair(window, pair.claim) for window in windows_of(pair.premise)]
            for position, (pair, verdict) in enumerate(zip(pairs, verdicts, strict=True))
            if verdict.cut and not verdict.supported and verdict.tokens and len(pair.premise) > _SHORTEST
        }
        found = iter(judged([pair for own in windows.values() for pair in own]) if windows else [])
        for position, own in windows.items():
            verdicts[position] = max((next(found) for _ in own), key=lambda one: (one.supported, one.probability))
        return [one.model_copy(update={"cut": False}) if one.supported and one.cut else one for one in verdicts]

    return judged
