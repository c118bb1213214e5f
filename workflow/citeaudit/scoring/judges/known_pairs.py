"""Before a judge is trusted with a user's statements, it gives its verdict on a few plain ones."""

from citeaudit.errors import InputError
from citeaudit.scoring.judges.pairs import Judge, Pair

_HARBOUR = "Title: Harbour\nThe harbour of Ostrane freezes every winter. Fishermen then sell firewood."
_LIBRARY = "Title: Library\nThe town library opened in 1911, and it holds forty thousand books."
KNOWN = {
    Pair(_HARBOUR, "The harbour of Ostrane freezes every winter."): True,
    Pair(_HARBOUR, "Fishermen sell firewood."): True,
    Pair(_LIBRARY, "The town library opened in 1911."): True,
    Pair(_HARBOUR, "Camels carry salt across the desert."): False,
    Pair(_LIBRARY, "The bridge collapsed during a storm."): False,
    Pair(_LIBRARY, "Violins are made of glass."): False,
}


def require_known_pairs(judge: Judge, name: str) -> None:
    """One slip is allowed. A judge that always says the same has three."""
    wrong = [pair for pair, verdict in zip(KNOWN, judge(list(KNOWN)), strict=True) if verdict.supported != KNOWN[pair]]
    if len(wrong) > 1:
        raise InputError(
            f"the judge {name} is wrong on {len(wrong)} of {len(KNOWN)} plain statements, such as {wrong[0].claim!r}. "
            "Choose another, or say how it is asked with --judge-prompt and --judge-label"
        )
