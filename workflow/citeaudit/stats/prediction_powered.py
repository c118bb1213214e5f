"""The rate that people would give, from a judge's scores on every item and people's labels on a random few.

This is PPI++ (Angelopoulos, Duchi and Zrnic) for a finite population, with labels clustered by question.
"""

import math

import numpy as np
import scipy

from citeaudit.stats.intervals import ALPHA, Estimate, IntervalMethod
from citeaudit.stats.samples import Values


def corrected_rate(scores: Values, labels: Values, questions: Values, weights: Values) -> Estimate:
    """`labels` is NaN where nobody gave one. The rate is the sum of `weights` times labels, over every item."""
    known, total = ~np.isnan(labels), weights.sum()
    n, share = int(known.sum()), weights[known] / weights[known].sum()
    label_mean, score_mean = share @ labels[known], share @ scores[known]
    centred = scores[known] - score_mean
    # The judge is trusted as far as it follows the labels, so a useless one costs next to nothing.
    trust = max(0.0, share @ (centred * labels[known]) / spread) if (spread := share @ centred**2) > 1e-12 else 0.0
    rate = float(np.clip(label_mean + trust * (weights @ scores / total - score_mean), 0, 1))
    residuals = share * (labels[known] - label_mean - trust * centred)
    group = np.unique(questions, return_inverse=True)[1]
    sizes, labelled = np.bincount(group), np.bincount(group, known)
    by_question = np.bincount(group[known], residuals)[np.unique(group[known])]
    if (clusters := len(by_question)) < 3:
        return Estimate(rate * total, 0.0, float(total), n, IntervalMethod.FEW_LABELS)
    # Horvitz and Thompson's variance. Errors within a question add up as far as its statements were drawn together.
    drawn, alone = n / len(labels), residuals @ residuals
    together = float(labelled @ (labelled - 1)) / max(float(labelled @ (sizes - 1)), 1.0)
    within = max(0.0, 1 - drawn / together) * (by_question @ by_question - alone) if together else 0.0
    # With one more disagreement than was seen, so that labels which all agree with the judge leave some doubt.
    variance = ((1 - drawn) * (alone + 1 / n**2) + max(within, 0.0)) * clusters / (clusters - 1)
    z = -float(scipy.special.stdtrit(clusters - 1, ALPHA / 2))
    # Wilson's interval, at the number of independent labels that would give this variance.
    inverse = variance / (rate * (1 - rate)) if 0.01 < rate < 0.99 else (1 - drawn) / n
    middle, reach = rate + z**2 * inverse / 2, z * math.sqrt(inverse * (rate * (1 - rate) + z**2 * inverse / 4))
    low, high = (float(total * (middle + sign * reach) / (1 + z**2 * inverse)) for sign in (-1, 1))
    return Estimate(float(rate * total), low, high, n, IntervalMethod.PREDICTION_POWERED)
