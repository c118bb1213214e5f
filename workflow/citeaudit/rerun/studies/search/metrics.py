"""Study 2's metrics."""

from citeaudit.scoring.answers import metrics as alce
from citeaudit.stats.samples import COUNT, RATE

INDEPENDENT = "_independent"
LENGTHS = ("words", "statements", "supported_statements", "supported_statements" + INDEPENDENT)
SEARCH_METRICS = {
    **alce.METRICS,
    **{name + INDEPENDENT: alce.METRICS[name] for name in alce.JUDGED},
    **dict.fromkeys(LENGTHS, COUNT),
    "failed": RATE,
    "empty": RATE,
}


def from_logits(view: str, metric: str) -> bool:
    """R_g after each sentence or at a node, R_g of a rated answer, and a judge's probability."""
    return view == "rewards" or metric in ("generation_reward", "shifted", "telescoping", "released", "probability")
