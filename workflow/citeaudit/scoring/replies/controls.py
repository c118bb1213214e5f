"""Controls: did the model read the passages, did its replies end, and is it all the extractor's doing?"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from statistics import median_low

import numpy as np

from citeaudit.exhibits.numbers import interval, percent
from citeaudit.scoring.replies.baselines import Layout
from citeaudit.scoring.replies.metrics import METRICS, OF_ACCURACY, OF_EXTRACTED_IDS
from citeaudit.stats.controls import Control
from citeaudit.stats.intervals import Estimate, IntervalMethod, estimate
from citeaudit.stats.samples import Sample
from citeaudit.text import count

CUT_OFF_AT_MOST = 0.10
# A reply that never ended spoils every metric, but for those that count such replies.
_OF_WHOLE_REPLIES = frozenset(METRICS) - {"truncated", "error", "invalid"}
_OF_ANSWERS = frozenset({"answer_f1", "judged_correct"})
_ROUNDING = 1e-9


@dataclass(frozen=True)
class AgainstChance:
    """How often the first ID cited is gold, among the replies that cite, and how often a random passage would be."""

    found: Estimate
    chance: float

    @property
    def lead(self) -> float:
        return self.found.low - self.chance if self.found.n else -math.inf

    def control(self, name: str, arm: str, where: str, what: str) -> Control:
        found, needs, detail = self.found, "a reply that cites", f"{where}no reply cites an ID"
        if found.n:
            needs = f"low > {self.chance:.4g}"
            detail = (
                f"{where}{what} in {interval(found.value, found.low, found.high, 1, 100)}% of "
                f"{count(found.n, 'reply that cites', 'replies that cite')}, and chance is {percent(self.chance)}"
            )
            detail += "; too few to tell" if found.value > self.chance >= found.low else ""
        # A cell that cites nothing says least about why.
        return Control(name, arm, found, needs, self.lead > 0, detail, OF_ACCURACY, -self.lead if found.n else -1.0)


def against_chance(first_gold: Sample, layouts: Mapping[str, Layout]) -> AgainstChance:
    citing = first_gold.only([name for name in first_gold.ids if name in layouts]).counted()
    chances = [layouts[name].chance for name in citing.ids]
    return AgainstChance(
        estimate(citing), float(np.average(chances, weights=citing.denominators)) if chances else math.nan
    )


def by_position(layouts: Mapping[str, Layout]) -> list[dict[str, Layout]]:
    """The questions with a gold passage at each position. The few contexts that are longer join the last."""
    last = median_low(layout.passages for layout in layouts.values()) - 1
    return [
        {name: layout for name, layout in layouts.items() if position in (min(gold, last) for gold in layout.gold)}
        for position in range(last + 1)
    ]


def first_gold_of(samples: Mapping[str, Sample]) -> tuple[Sample, str]:
    """Scores that were stored without the order of the IDs give a bound, which can only be harder to pass."""
    if "first_cited_gold" in samples:
        return samples["first_cited_gold"], "the first ID is gold"
    return samples["success_given_citation"], "only gold is cited"


def reading_controls(arm: str, samples: Mapping[str, Sample], layouts: Mapping[str, Layout]) -> list[Control]:
    """`above-chance`, and `position` at the position where it does worst."""
    if not layouts:
        return []
    (first_gold, what), groups = first_gold_of(samples), by_position(layouts)
    found = [against_chance(first_gold, group) for group in groups]
    worst = min(range(len(groups)), key=lambda position: (bool(groups[position]), found[position].lead))
    place = f"at position {worst + 1} of {len(groups)}"
    position = found[worst].control("position", arm, f"with gold {place}, ", what)
    if not groups[worst]:
        detail = f"no question has gold {place}"
        position = Control("position", arm, position.found, "gold at each position", False, detail, OF_ACCURACY)
    return [against_chance(first_gold, layouts).control("above-chance", arm, "", what), position]


def cut_off_control(arm: str, unfinished: Sample) -> Control:
    found = estimate(unfinished)
    detail = f"{percent(found.value)} of its replies were cut off or failed"
    passed = found.value <= CUT_OFF_AT_MOST + _ROUNDING
    return Control("cut-off", arm, found, f"value <= {CUT_OFF_AT_MOST}", passed, detail, _OF_WHOLE_REPLIES, found.value)


def _share_control(name: str, arm: str, share: float, replies: int, detail: str, gates: frozenset[str]) -> Control:
    found, passed = (
        Estimate(share, math.nan, math.nan, replies, IntervalMethod.NONE),
        share <= CUT_OFF_AT_MOST + _ROUNDING,
    )
    return Control(name, arm, found, f"value <= {CUT_OFF_AT_MOST}", passed, detail, gates, share)


def answered_control(arm: str, failed: Sample, empty: float) -> Control:
    """An arm that wrote nothing has not lost to any other, guided or not."""
    detail = f"{percent(failed.value)} of its replies failed, and {percent(empty)} are empty"
    return _share_control("answered", arm, failed.value + empty, len(failed.ids), detail, _OF_WHOLE_REPLIES)


def answer_bound_control(arm: str, share: float, replies: int) -> Control:
    """An answer that our own bound ended says nothing of what guidance does to answers."""
    detail = f"{percent(share)} of its answers reach the bound on their length"
    return _share_control("answer-bound", arm, share, replies, detail, _OF_ANSWERS)


def most_opposed(difference: float, others: Mapping[str, float]) -> str:
    """The extractor that agrees least with the sign of a difference."""
    return min(others, key=lambda name: np.nan_to_num(others[name] * np.sign(difference), nan=np.inf))


def extractor_control(name: str, metric: str, difference: float, extractor: str, found: Estimate) -> Control:
    """`found` is the same difference as that other extractor gives it."""
    opposed = np.sign(round(difference, 9)) * np.sign(round(found.value, 9)) < 0
    digits, factor, unit = (1, 100, " points") if METRICS[metric].is_rate else (2, 1, "")
    ours, theirs = ("undefined" if math.isnan(v) else f"{v * factor:+.{digits}f}" for v in (difference, found.value))
    detail = f"{metric} differs by {ours}{unit}, and by {theirs} under the {extractor} extractor"
    needs = "value >= 0" if difference > _ROUNDING else "value <= 0" if difference < -_ROUNDING else "any value"
    return Control("extractor", name, found, needs, not opposed, detail, OF_EXTRACTED_IDS & {metric}, abs(found.value))
