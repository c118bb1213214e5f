"""Rules that are found from a table's numbers, and those that must not be."""

import random

import pytest
from papers import RESULTS, changed, grid, markdown


def table(names, rule, seed, rows=7):
    draw = random.Random(seed)
    pairs = [(round(draw.uniform(20, 50), 1), round(draw.uniform(55, 95), 1)) for _ in range(rows)]
    return [["Model", *names], *([f"M{n}", f"{a}", f"{b}", f"{rule(a, b):.2f}"] for n, (a, b) in enumerate(pairs))]


@pytest.mark.parametrize(
    ("names", "rule"),
    [
        (["cat", "dog", "Score"], lambda a, b: (a + b) / 2),
        (["PRE", "REC", "MaxF"], lambda a, b: 2 * a * b / (a + b)),
        (["Seen", "Unseen", "H"], lambda a, b: 2 * a * b / (a + b)),
        (["Ours (s)", "Theirs (s)", "Speed-up"], lambda a, b: b / a),
        (["Right", "Asked", "Rate"], lambda a, b: 100 * a / b),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_a_rule_is_found_by_its_numbers(names, rule, seed, accused):
    rows = table(names, rule, seed)
    assert accused(markdown(rows), "supported") and not accused(markdown(rows))
    [reason] = accused(markdown(changed(rows, r2c3=f"{float(rows[2][3]) * 1.1:.2f}")))
    assert "row M1" in reason


@pytest.mark.parametrize("seed", range(12))
def test_scores_that_only_rise_together_obey_no_rule(seed, findings):
    draw, rows = random.Random(seed), [["Model", *"ABCDEF"]]
    for number in range(10):
        level = draw.uniform(40, 80)
        rows.append(
            [f"M{number}", *(f"{level + step + draw.gauss(0, 0.05 * (1 + seed)):.1f}" for step in (0, 6, 3, 9, 5, 1))]
        )
    assert not [one for one in findings(markdown(rows)) if one["verdict"] in ("contradicted", "inconclusive")]


def test_a_speed_up_over_one_row(accused):
    rows = grid("Cores|Time (s)|Speed-up;1|120.4|1.00×;2|63.1|1.91×;4|33.0|3.65×;8|18.2|6.62×;16|11.9|10.12×")
    assert not accused(markdown(rows)) and "against 1 is 6.62" in accused(markdown(changed(rows, r4c2="7.62×")))[0]


def test_a_percentage_beside_its_count(accused):
    rows = grid("Model|Solved;a|76.0% (38/50);b|62.0% (31/50);c|84.0% (41/50)")
    [reason] = accused(markdown(rows))
    assert "row c" in reason and "82" in reason


def test_f1_is_never_below_the_exact_match(accused):
    rows = grid("Model|Dev EM|Dev F1;a|61.0|70.2;b|66.4|64.9;c|70.1|79.0")
    assert "below the exact match of 66.4" in accused(markdown(rows))[0]
    assert not accused(markdown(rows, "Table 1: Exact match and macro F1."))


def test_every_wrong_bold_cell_is_told(accused):
    rows = grid("M|A|B|C|D|E;a|1.0|1.1|1.2|**1.3**|1.9;b|2.0|2.1|2.2|2.3|**2.4**;c|**3.0**|**3.1**|**3.2**|3.3|3.4")
    assert len(accused(markdown(rows, "Table 1: Accuracy. The best is in bold."))) == 2


@pytest.mark.parametrize(
    ("cells", "caption"),
    [
        ("a|70.1 ± 0.9|60.0 ± 0.2;b|**70.5** ± 0.8|**66.0** ± 0.2", "Table 1: Accuracy."),
        ("a|70.1|50.0;b|**70.5**|**66.0**", "Table 1: Accuracy on 200 questions."),
    ],
)
def test_a_bold_lead_within_noise_is_named(cells, caption, accused):
    [reason] = accused(markdown(grid(f"Model|Arbel|Brisk;{cells}"), caption), "inconclusive")
    assert "Arbel (0.4" in reason and "Brisk" not in reason


def test_no_doubt_is_offered_under_a_rule_that_no_row_obeys(findings):
    assert not findings(markdown([RESULTS[0], *([*row[:4], "12.5"] for row in RESULTS[1:])]))
