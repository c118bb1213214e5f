"""How one question's new scores differ from the stored ones."""

import json
import math

from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies import STUDIES

# These are another's on each run.
_TIMINGS = ("seconds",)
_OF_TOKENS = ("digest", "generated_tokens")


def _values(cell: Scored, question: str) -> dict[tuple[str, str], tuple[float, float]]:
    return {
        (view, metric): (float(sample.numerators[at]), float(sample.denominators[at]))
        for view, samples in cell.views.items()
        for metric, sample in samples.items()
        if metric not in _TIMINGS and question in sample.ids
        for at in [sample.ids.index(question)]
    }


def _shown(value: tuple[float, float] | None) -> str:
    return "absent" if value is None else f"{value[0]:g}" + f" of {value[1]:g}" * (value[1] != 1)


def digest_of(cell: Scored, question: str) -> str | None:
    return cell.notes.get("digests", {}).get(question)


def differences(stored: Scored, again: Scored, question: str, tolerance: float) -> list[str]:
    """In words. A score that is computed from logits may be off by `tolerance`, and any other must be the same."""
    found, ours = [], _values(again, question)
    if (then := digest_of(stored, question)) and then != digest_of(again, question):
        found.append(f"the digest of its tokens is {digest_of(again, question)}, stored as {then}")
    for name, note in stored.notes.items():
        if name != "digests" and isinstance(note, dict) and question in note:
            noted = json.loads(json.dumps(again.notes.get(name, {}).get(question)))
            found += [f"its entry in {name} is {noted}, stored as {note[question]}"] * (noted != note[question])
    theirs = _values(stored, question)
    kept = [(view, metric) for view, metric in ours.keys() - theirs.keys() if metric in stored.views.get(view, {})]
    found += [f"{metric} ({view}) is {_shown(ours[view, metric])}, and is not stored" for view, metric in sorted(kept)]
    for (view, metric), value in theirs.items():
        now, slack = ours.get((view, metric)), tolerance if STUDIES[stored.study].from_logits(view, metric) else 1e-9
        pairs = zip(value, now or value, strict=True)
        if now is None or not all(math.isclose(a, b, rel_tol=slack, abs_tol=slack) for a, b in pairs):
            found.append(f"{metric} ({view}) is {_shown(now)}, stored as {_shown(value)}")
    return found


def differing_pieces(stored: Scored, again: Scored, question: str) -> list[str]:
    """A view with a digest of its own is a piece of the answer, such as a node, and the `origin` of its requests.

    A piece's name starts with that of the piece that it follows, so the first here follows none that differs.
    """
    theirs, ours = _values(stored, question), _values(again, question)
    pieces = [view for view, metric in theirs if metric == "digest"]
    return sorted(
        piece for piece in pieces if any(theirs.get((piece, one)) != ours.get((piece, one)) for one in _OF_TOKENS)
    )
