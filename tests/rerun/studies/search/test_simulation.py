"""Simulated trees, against trees whose law is known."""

from itertools import product
from random import Random
from statistics import fmean

import pytest
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.studies.search.analysis import simulated_policies
from citeaudit.rerun.studies.search.analysis.policy_comparison import replayed
from citeaudit.rerun.studies.search.analysis.replays import PolicyReplayer, Setting
from citeaudit.rerun.studies.search.analysis.simulated_policies import Simulator, describe
from citeaudit.rerun.studies.search.tree.replay import WholeTree
from citeaudit.rerun.studies.search.tree.simulation import SentenceChain
from citeaudit.scoring.answers.generation_reward import generation_reward

RECALL = "citation_recall"
ADDRESSES = [one for depth in (1, 2, 3) for one in product(range(3), repeat=depth)]
SIMULATOR = Simulator([RECALL], "shifted", 0.2, 0)


def tree_of(sentence, form="shifted"):
    """`sentence` gives, for an address: whether it earns R_a, whether it is supported, and its log-ratio."""
    sentences, nodes = {address: sentence(address) for address in ADDRESSES}, {}
    for address in ADDRESSES:
        earned, supported, ratios = zip(*(sentences[address[: n + 1]] for n in range(len(address))), strict=True)
        nodes[address] = {
            "attribution_reward": fmean(earned),
            "generation_reward": generation_reward(form, ratios, [10] * len(ratios)),
            RECALL: fmean(supported),
        } | {"end": False, "failed": False, "generated_tokens": 10, "em_recall": 0.0}
    return WholeTree(nodes, 3, 3)


def simulated(trees):
    measured = replayed(trees, PolicyReplayer(["em_recall", RECALL], 0.2, {}, 0))
    found = describe(Group("search", "data", "model", {}), trees, measured, SIMULATOR, {RECALL: 0.05})
    return found.sentences[0], found.exhibits[0].rows


@pytest.mark.parametrize("form", ["shifted", "telescoping", "released"])
def test_a_deeper_answer_is_scored_as_the_real_rewards_would_score_it(form):
    ratios = [2.0, -1.0, 5.0]
    tree = tree_of(lambda address: (len(address) != 2, len(address) == 1, ratios[len(address) - 1]), form)
    leaves = SentenceChain(tree, [RECALL], form).grow(6, Random(0)).leaves()
    expected = {"attribution_reward": 5 / 6, RECALL: 1 / 6, "sentences": 6}
    expected["generation_reward"] = generation_reward(form, [*ratios, 5.0, 5.0, 5.0], [10] * 6)
    assert len(leaves) == 3**6 and {name: leaves[-1][name] for name in expected} == pytest.approx(expected)


def test_what_passes_from_a_parent_to_its_children_still_does_at_depth_six():
    tree = tree_of(lambda address: (address[0] == 0, address[0] == 0, 0.0))
    recalls = [round(leaf[RECALL], 9) for leaf in SentenceChain(tree, [RECALL], "shifted").grow(6, Random(0)).leaves()]
    assert sorted(recalls) == [0.0] * (2 * 3**5) + [1.0] * 3**5


def test_an_end_keeps_its_parents_scores_and_has_no_children():
    tree = tree_of(lambda address: (True, len(address) == 1, 0.0))
    for address in ADDRESSES[12:]:
        tree.nodes[address] = {"end": True, "failed": False}
    leaves = SentenceChain(tree, [RECALL], "shifted").grow(6, Random(0)).leaves()
    assert [(leaf[RECALL], leaf["sentences"]) for leaf in leaves] == [(0.5, 2)] * 27


def test_an_empty_sentence_does_not_make_the_next_count_for_more_than_one():
    tree = tree_of(lambda address: (False, False, 0.0))
    for address in ADDRESSES[12:]:
        tree.nodes[address][RECALL] = 0.5
    assert SentenceChain(tree, [RECALL], "shifted").grow(6, Random(0)).leaves()[0][RECALL] == pytest.approx(4 / 6)


def independent_trees(questions):
    random = Random(0)
    return {str(n): tree_of(lambda _: (good := random.random() < 0.3, good, 0.0)) for n in range(questions)}


def test_on_independent_sentences_the_curves_are_those_of_probability():
    curves = SIMULATOR.curves(independent_trees(60), 4, [4])
    assert curves[Setting("random-path", "paper", 4)][RECALL].value == pytest.approx(0.3, abs=0.05)
    assert curves[Setting("greedy", "paper", 4)][RECALL].value == pytest.approx(1 - 0.7**3, abs=0.05)


def test_the_papers_size_is_simulated_where_the_measured_curves_come_back():
    sentence, rows = simulated({"q": tree_of(lambda address: (True, len(address) < 3, 0.0))})
    [greedy] = [r for r in rows if (r["policy"], r["expansions"], r["metric"]) == ("greedy", 30, RECALL)]
    assert "no verdict" in sentence and (greedy["depth"], greedy["value"]) == (6, pytest.approx(2 / 6))


def test_noise_alone_does_not_fail_the_check_on_a_pilot(monkeypatch):
    monkeypatch.setattr(simulated_policies, "PAPERS_DEPTH", 4)
    monkeypatch.setattr(simulated_policies, "_TREES_A_QUESTION", 2)
    assert "no verdict" in simulated(independent_trees(12))[0]


def test_it_is_not_where_the_trees_have_a_pattern_that_the_model_lacks():
    """The first sentence's R_g foretells which later ones are supported."""
    tree = tree_of(lambda address: (False, address[0] == 0, float(address == (0,))))
    sentence, rows = simulated({str(n): tree for n in range(12)})
    assert "not simulated" in sentence and {row["depth"] for row in rows} == {3}
