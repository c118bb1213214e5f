from functools import cache
from unittest.mock import patch

import numpy as np
import pytest
from citeaudit.stats.agreement import agreement, auc, kappa, spearman
from citeaudit.stats.families import decide_family, fewest_questions, holm
from citeaudit.stats.intervals import estimate
from citeaudit.stats.paired import bonett_price, paired_difference
from citeaudit.stats.samples import COUNT, RATE, Sample, collect
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import cohen_kappa_score, roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

SIZES = [20, 50, 100, 250, 750]
MARGIN = 0.05


def sample(values, denominators=None, scale=RATE):
    ones = np.ones(len(values))
    return Sample(tuple(map(str, range(len(values)))), ones * values, ones * (denominators or 1), scale)


@cache
def rate(events, n):
    return estimate(sample([1] * events + [0] * (n - events)))


@cache
def difference(only_a, only_b, n):
    rest = [0] * (n - only_a - only_b)
    return paired_difference(sample([1] * only_a + [0] * only_b + rest), sample([0] * only_a + [1] * only_b + rest))


@given(st.integers(0, 30), st.integers(0, 30), st.integers(1, 30))
def test_yes_no_methods_match_statsmodels(only_a, only_b, same):
    n = only_a + only_b + same
    assert (rate(only_a, n).low, rate(only_a, n).high) == pytest.approx(proportion_confint(only_a, n, method="beta"))
    assert difference(only_a, only_b, n).p == pytest.approx(mcnemar([[0, only_a], [only_b, same]]).pvalue)


def test_bonett_price_matches_the_published_example():
    # From the manual of R's statpsych, for ci.prop.ps: 4 and 26 discordant pairs of 48.
    assert bonett_price(4, 26, 48) == pytest.approx((0.2548067, 0.6251933))


@given(st.lists(st.floats(0, 1), min_size=1, max_size=8))
def test_holm_matches_statsmodels(p_values):
    # statsmodels collects garbage in every call, which is slow once torch is loaded.
    with patch("gc.collect"):
        assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


@pytest.mark.parametrize("n", SIZES)
def test_rates_and_their_differences_are_covered(n):
    random = np.random.default_rng(n)
    for truth in (0.002, 0.01, 0.05, 0.2, 0.5):
        found = [rate(int(events), n) for events in random.binomial(n, truth, 2000)]
        assert np.mean([one.low <= truth <= one.high for one in found]) >= 0.92
    for only_a, only_b in [(0, 0.005), (0.002, 0.01), (0, 0.05), (0.02, 0.02), (0.02, 0.1), (0.1, 0.3)]:
        draws = random.multinomial(n, [only_a, only_b, 1 - only_a - only_b], 1500)
        found = [difference(int(a), int(b), n) for a, b, _ in draws]
        assert np.mean([one.low <= only_b - only_a <= one.high for one in found]) >= 0.92


@pytest.mark.parametrize("n", SIZES)
@pytest.mark.parametrize(
    "truths",
    [
        [(0.005, 0.005)] * 3,
        [(0.2, 0.2)] * 6,
        [(0.1, 0.1)],
        [(0, MARGIN)],
        [(0.01, 0.01 + MARGIN)] * 6,
        [(0.1, 0.1), (0.005, 0.005 + MARGIN), (0, 0.3)],
    ],
    ids=["rare", "six nulls", "one null", "at the margin", "six at the margin", "mixed"],
)
def test_few_families_hold_a_false_verdict(n, truths):
    random, wrong = np.random.default_rng(n), []
    for _ in range(400):
        draws = [random.multinomial(n, [a, b, 1 - a - b]) for a, b in truths]
        decided = decide_family([difference(int(a), int(b), n) for a, b, _ in draws], MARGIN)
        false = [{"higher": b <= a, "lower": b >= a, "equivalent": b - a > MARGIN - 1e-9} for a, b in truths]
        wrong.append(any(own.get(one.verdict) for one, own in zip(decided, false, strict=True)))
    assert np.mean(wrong) <= 0.07


@given(st.lists(st.sampled_from([0, 0.25, 0.5, 1]), min_size=1, max_size=12), st.sampled_from([RATE, COUNT]))
def test_no_interval_has_zero_width(values, scale):
    own = estimate(sample(values, scale=scale))
    against_itself = paired_difference(sample(values, scale=scale), sample(values, scale=scale))
    assert own.low <= own.value <= own.high and own.low < own.high
    assert against_itself.low < 0 < against_itself.high and against_itself.p == 1


def test_a_bootstrap_that_saw_no_difference_is_not_equivalence():
    few, counts = sample([0.5, 0.25] * 10), sample([2, 3] * 400, scale=COUNT)
    [unsure] = decide_family([paired_difference(few, few)], MARGIN)
    assert unsure.verdict == "inconclusive" and unsure.detectable > MARGIN and unsure.questions_needed > 20
    assert decide_family([paired_difference(counts, counts)], MARGIN)[0].verdict == "inconclusive"
    assert decide_family([difference(2, 2, 750)], MARGIN)[0].verdict == "equivalent"
    assert decide_family([difference(2, 2, 750)], None)[0].verdict == "inconclusive"


def test_eight_questions_cannot_pass_among_seven_comparisons():
    assert (fewest_questions(6), fewest_questions(7)) == (8, 9)
    assert decide_family([difference(0, 8, 8)] * 6, MARGIN)[0].verdict == "higher"
    assert not decide_family([difference(0, 8, 8)] * 7, MARGIN)[0].can_pass


def test_a_rate_over_references_is_a_ratio_of_sums_and_seeds_are_one_question():
    seeds = [{"q": {"r": (1, 1)}, "p": {"r": (0, 9)}}, {"q": {"r": (0, 1)}, "p": {"r": (3, 9)}}]
    found = estimate(collect(seeds, {"r": RATE})["r"])
    assert (found.value, found.n) == (pytest.approx(0.2), 2)


def test_the_permutation_test_matches_scipy_on_means():
    first, second = np.random.default_rng(1).random((2, 10))
    exact = stats.permutation_test((second - first,), np.mean, permutation_type="samples")
    assert paired_difference(sample(first), sample(second)).p == pytest.approx(exact.pvalue)


def test_agreement_matches_scikit_learn_and_scipy():
    random = np.random.default_rng(2)
    labels = random.random(40) < 0.4
    scores = (labels * 0.3 + random.random(40)).round(1)
    assert agreement(auc, labels, scores).value == pytest.approx(roc_auc_score(labels, scores))
    assert agreement(kappa, labels, scores > 0.6).value == pytest.approx(cohen_kappa_score(labels, scores > 0.6))
    assert agreement(spearman, labels, scores).value == pytest.approx(stats.spearmanr(labels, scores).statistic)
    assert np.isnan(agreement(spearman, [1, 2, 3], [1, 1, 1]).value)


def test_one_event_gives_no_narrower_interval_and_no_smaller_need_than_none():
    halves = [0.5] * 30
    none, one = (sample(values) for values in (halves, [0.75, *halves[1:]]))
    assert estimate(one).high > estimate(none).high
    [same], [nearly] = (decide_family([paired_difference(none, other)], MARGIN) for other in (none, one))
    assert nearly.questions_needed > same.questions_needed
    enough = sample([0.5] * same.questions_needed)
    assert decide_family([paired_difference(enough, enough)], MARGIN)[0].verdict == "equivalent"


def test_no_direction_is_claimed_while_the_interval_holds_zero():
    [found] = decide_family([paired_difference(sample([0] * 8), sample([0.5] * 8))], MARGIN)
    assert found.p_holm < 0.05 and found.low < 0 and found.verdict == "inconclusive"


def test_shared_resamples_give_scipys_own_interval_and_p():
    random = np.random.default_rng(3)
    ids, ones = tuple(map(str, range(40))), np.ones(40)
    first, second = (Sample(ids, random.binomial(3, rate, 40) / 3, ones, RATE) for rate in (0.4, 0.5))
    found, gaps = paired_difference(first, second), second.numerators - first.numerators
    options = {"n_resamples": 10_000, "rng": np.random.default_rng(0)}
    interval = stats.bootstrap((gaps,), np.mean, method="percentile", **options).confidence_interval
    assert (found.low, found.high) == pytest.approx(interval)
    assert found.p == pytest.approx(
        stats.permutation_test((gaps,), np.mean, permutation_type="samples", **options).pvalue, abs=0.02
    )

    def correlation(x, y, axis):
        return stats.pearsonr(stats.rankdata(x, axis=axis), stats.rankdata(y, axis=axis), axis=axis).statistic

    pair, options["rng"] = (first.numerators, gaps), np.random.default_rng(0)
    interval = stats.bootstrap(pair, correlation, paired=True, method="percentile", **options).confidence_interval
    assert (agreement(spearman, *pair).low, agreement(spearman, *pair).high) == pytest.approx(interval)
