"""How often the 95% intervals hold the truth, by seeded simulation. Prints the table of docs/methods.md."""

from collections.abc import Callable
from unittest.mock import patch

import numpy as np
from citeaudit.stats.intervals import estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import RATE, Sample, Scale, Values

TRIALS = 400
SIZES = (8, 20, 100, 750)
Trial = Callable[[np.random.Generator, int], tuple[float, float, float]]


def sample(numerators: Values, denominators: Values, scale: Scale = RATE) -> Sample:
    return Sample(tuple(map(str, range(len(numerators)))), numerators, denominators, scale)


def share_of_thirds(random: np.random.Generator, n: int) -> tuple[float, float, float]:
    found = estimate(sample(random.binomial(3, 0.35, n) / 3, np.ones(n)))
    return found.low, 0.35, found.high


def events_a_reference(rate: float) -> Trial:
    def trial(random: np.random.Generator, n: int) -> tuple[float, float, float]:
        references = random.integers(1, 13, n).astype(float)
        found = estimate(sample(random.poisson(rate * references) * 1.0, references, Scale(bounded=False)))
        return found.low, rate, found.high

    return trial


def paired_shares(changed: float) -> Trial:
    def trial(random: np.random.Generator, n: int) -> tuple[float, float, float]:
        first = random.binomial(3, 0.35, n) / 3
        second = np.where(random.random(n) < changed, random.binomial(3, 0.55, n) / 3, first)
        found = paired_difference(sample(first, np.ones(n)), sample(second, np.ones(n)))
        return found.low, 0.2 * changed, found.high

    return trial


CASES: dict[str, Trial] = {
    "a share in thirds, mean 35%": share_of_thirds,
    "events a reference, 10%": events_a_reference(0.1),
    "events a reference, 0.5%": events_a_reference(0.005),
    "paired shares, half redrawn": paired_shares(0.5),
    "paired shares, 5% redrawn": paired_shares(0.05),
}

if __name__ == "__main__":
    # The p-value takes most of the time, and no interval depends on it.
    patch("citeaudit.stats.paired._permutation_p", lambda a, b: 1.0).start()
    print("| Questions |", " | ".join(map(str, SIZES)), "|\n|" + " --- |" * (len(SIZES) + 1))
    for name, trial in CASES.items():
        cells = []
        for size in SIZES:
            random = np.random.default_rng(size)
            held = [low <= truth <= high for low, truth, high in (trial(random, size) for _ in range(TRIALS))]
            cells.append(f"{np.mean(held):.0%}")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)
