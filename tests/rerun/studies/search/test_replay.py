"""Policies on whole trees: worked out on paper, on random trees, and against a live search."""

import re
from itertools import product
from pathlib import Path
from random import Random
from statistics import fmean
from types import SimpleNamespace

import pytest
from citeaudit.engines.call_cache import CachedEngine
from citeaudit.errors import InputError
from citeaudit.rerun.cells.reading import read_cell
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.compare.workers import runner
from citeaudit.rerun.stages.analysis import Stages
from citeaudit.rerun.stages.invocation import Invocation
from citeaudit.rerun.stages.reference_parts import read_parts
from citeaudit.rerun.stages.sources import FinishedCells
from citeaudit.rerun.studies.search.analysis import policy_comparison
from citeaudit.rerun.studies.search.analysis.node_scores import addresses, whole_trees
from citeaudit.rerun.studies.search.analysis.policy_comparison import sibling_agreement
from citeaudit.rerun.studies.search.analysis.replays import (
    PAPERS_PARTS,
    PolicyReplayer,
    Setting,
    TreeSearches,
    draw_paths,
    reward_parts,
)
from citeaudit.rerun.studies.search.records import SearchRecord
from citeaudit.rerun.studies.search.tree import policies
from citeaudit.rerun.studies.search.tree.replay import TreeReplay, WholeTree
from citeaudit.stats.controls import Control
from citeaudit.stats.intervals import estimate
from citeaudit.stats.samples import RATE, collect
from common import ROOT, edit
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import change, default_settings, make_missing, plan, publish, rows_of, take_scores
from tiny_models import tiny_model

[EXAMPLE] = re.findall(r"```python\n# commit.py\n(.+?)```", (ROOT / "docs/search-policies.md").read_text(), re.DOTALL)


def node(reward, correct=0.0, end=False):
    rewards = {} if end else {"attribution_reward": 0.0, "generation_reward": reward}
    return rewards | {"end": end, "failed": False, "generated_tokens": 10, "em_recall": correct}


def tree_of(**rewards):
    """`ab` is the second child of the first. Each answer is as correct as its reward is high."""
    nodes = {tuple("ab".index(letter) for letter in name): node(value, value) for name, value in rewards.items()}
    return WholeTree(nodes, 2, 2)


def random_tree(seed, ends=0.2):
    random, nodes = Random(seed), {}
    for address in (one for depth in (1, 2, 3) for one in product(range(3), repeat=depth)):
        if not address[:-1] or (address[:-1] in nodes and not nodes[address[:-1]]["end"]):
            ended = len(address) > 1 and random.random() < ends
            nodes[address] = node(random.random(), random.random(), ended)
    return WholeTree(nodes, 3, 3)


def scores(tree, **own):
    return PolicyReplayer(["em_recall"], 0.2, own, 0).scores("q", tree)


def outcome(correct, tokens, found_highest):
    return {"em_recall": pytest.approx(correct), "generated_tokens": tokens, "found_highest_reward": found_highest}


def test_greedy_falls_into_a_trap_that_a_wider_search_escapes():
    found = scores(tree_of(a=0.5, b=0.4, aa=0.1, ab=0.2, ba=0.9, bb=0.3))
    assert found[Setting("greedy", "paper", 3)] == outcome(0.2, tokens=40, found_highest=0)
    for policy in ("mcts", "beam", "best-of-n", "exhaustive"):
        assert found[Setting(policy, "paper", 3)] == outcome(0.9, tokens=60, found_highest=1)
    assert found[Setting("beam", "paper", 2)] == found[Setting("greedy", "paper", 2)]


def test_a_tie_is_averaged_over_the_orders_of_the_children():
    found = scores(tree_of(a=0.5, b=0.5, aa=0.1, ab=0.2, ba=0.9, bb=0.3))
    assert found[Setting("greedy", "paper", 2)] == outcome((0.2 + 0.9) / 2, tokens=40, found_highest=0.5)


def test_the_authors_rule_stops_at_the_first_finished_answer_above_one():
    found = scores(tree_of(a=1.5, b=0.4, aa=1.1, ab=0.2, ba=1.9, bb=0.3))
    assert found[Setting("mcts:stopping", "paper", 3)] == outcome(1.1, tokens=40, found_highest=0)
    assert found[Setting("mcts", "paper", 3)]["em_recall"] == pytest.approx(1.9)


def test_every_policy_falls_back_on_the_sentences_before_a_failed_call():
    tree = tree_of(a=0.5, b=0.4, aa=0, ab=0, ba=0, bb=0)
    for address in product(range(2), repeat=2):
        tree.nodes[address].update(end=True, failed=True)
    found = scores(tree)
    for policy in ("mcts", "greedy", "beam", "best-of-n", "exhaustive"):
        assert (
            found[Setting(policy, "paper", 3)]["em_recall"] == max(leaf["em_recall"] for leaf in tree.leaves()) == 0.5
        )


@given(st.integers(0, 10**6), st.integers(3, 13))
def test_best_of_n_pays_only_for_nodes_that_exist(seed, budget):
    tree = random_tree(seed, ends=0.6)
    assert list(policies.random_paths(replay := TreeReplay(tree, tree.rewards(PAPERS_PARTS), [0, 1, 2], budget, seed)))
    assert len(replay.written) == min(3 * budget, len(tree.nodes))


@given(st.integers(0, 10**6))
def test_one_draw_of_paths_gives_the_best_of_n_that_each_budget_would_alone(seed):
    tree = random_tree(seed, ends=0.4)
    rewards = tree.rewards(PAPERS_PARTS)
    found = dict(
        TreeSearches(tree, rewards, [0, 1, 2], seed, range(3, 14)).simpler(draw_paths(tree, [0, 1, 2], 13, seed, 1))
    )
    for budget, outcome in found["best-of-n"].items():
        leaves = list(policies.random_paths(replay := TreeReplay(tree, rewards, [0, 1, 2], budget, seed)))
        assert outcome == (policies.best_of(leaves).address, list(replay.written))
        assert found["random-path"][budget].address == leaves[0].address == found["random-path"][budget].written[-1]


def test_a_random_path_scores_about_the_mean_of_the_leaves():
    trees = [random_tree(seed, ends=0) for seed in range(4)]
    found = [scores(tree)[Setting("random-path", "paper", 3)]["em_recall"] for tree in trees]
    assert found == pytest.approx([fmean(leaf["em_recall"] for leaf in tree.leaves()) for tree in trees], abs=0.07)


def test_siblings_agree_where_the_higher_reward_has_the_better_best_leaf():
    assert sibling_agreement(tree_of(a=0.5, b=0.4, aa=0.1, ab=0.2, ba=0.9, bb=0.3), "em_recall", PAPERS_PARTS) == (0, 1)
    assert sibling_agreement(tree_of(a=0.3, b=0.4, aa=0.1, ab=0.2, ba=0.9, bb=0.3), "em_recall", PAPERS_PARTS) == (1, 1)
    assert sibling_agreement(tree_of(a=0.3, b=0.4, aa=0.1, ab=0.9, ba=0.9, bb=0.3), "em_recall", PAPERS_PARTS) == (0, 0)


@settings(max_examples=25)
@given(st.integers(0, 10**6))
def test_each_policy_keeps_its_budget_and_with_the_whole_of_it_finds_the_best_reward(seed):
    tree, example = random_tree(seed), {}
    exec(EXAMPLE, example)
    rewards = tree.rewards(["generation_reward"])
    best = max(reward for address, reward in rewards.items() if tree.is_leaf(address))
    searches = [policies.beam, lambda replay: policies.best_of(policies.random_paths(replay))]
    for policy, budget in product([*searches, policies.greedy, example["early"]], range(3, 14)):
        answer = policy(replay := TreeReplay(tree, rewards, [2, 0, 1], budget, seed))
        assert answer.is_leaf and len(replay.written) <= 3 * budget
        assert answer.reward == best if budget == 13 and policy in searches else answer.reward <= best
    *_, (answer, written) = policies.mcts_by_iteration(TreeReplay(tree, rewards, [2, 0, 1], 13, seed), 0.2)
    assert answer.reward == best and len(written) == len(tree.nodes)


@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        (policies.exhaustive, "too many nodes: 3 expansions pay for 9"),
        (lambda replay: replay.root, "must return a leaf"),
        (lambda replay: replay.root.child(0), "must return a leaf"),
    ],
)
def test_a_policy_that_breaks_the_rules_is_named(policy, cause):
    with pytest.raises(InputError, match=f"the policy mine .*{cause}"):
        scores(random_tree(1, ends=0), mine=policy)


@pytest.mark.parametrize(("failed", "given"), [(None, True), ("copy-passage", True), ("cite-first", False)])
def test_the_replays_give_precision_unless_the_citations_are_no_better_than_the_first_shown(failed, given, monkeypatch):
    tree = tree_of(a=0.5, b=0.4, aa=0.1, ab=0.2, ba=0.9, bb=0.3)
    for own in tree.nodes.values():
        own.update(citation_recall=1.0, citation_precision=0.5, words=4)
    monkeypatch.setattr(policy_comparison, "whole_trees", lambda cell: {"q": tree, "r": tree})
    run = SimpleNamespace(task="asqa", methods={"whole-tree": SimpleNamespace(views={"final": {}})})
    samples = collect([{"q": {"failed": 0}, "r": {"failed": 0}}], {"failed": RATE})
    found = estimate(samples["failed"])
    controls = [
        Control(name, "whole-tree", found, "", name != failed, "", frozenset({"citation_precision"}))
        for name in ("copy-passage", "cite-first")
    ]
    group = Group("search", "data", "model", {System("whole-tree"): samples}, controls=controls)
    compared = policy_comparison.describe(run, group, default_settings()).exhibits[0].rows
    withheld_by = {row["withheld_by"] for row in compared if row["metric"] == "citation_precision"}
    assert withheld_by == ({failed or ""} if given else set())


def test_a_replay_of_the_stored_numbers_is_the_live_search_and_a_users_policy_needs_no_model(
    stored, tmp_path, monkeypatch
):
    tuned, reference = (tiny_model("llama", tmp_path, seed) for seed in (0, 1))
    search = {
        "runs": [{"dataset": "sample-asqa", "model": tuned, "questions": 2}],
        "methods": ["think-cite", "whole-tree"],
        "judge": "overlap",
        "independent_judge": None,
        "tree": {"revision": 2, "iterations": 5, "children": 2, "reflections": 0, "passages": 1, "query_tokens": 3},
        "writing": {"depth": 3, "shortest": 2, "sentence_tokens": 5},
        "generation_reward": {"tuned": tuned, "reference": reference},
    }
    change(audit_papers=False, guided={"runs": []}, search=search)
    asked, generate = [], CachedEngine.generate
    monkeypatch.setattr(CachedEngine, "generate", lambda self, own: asked.extend(own) or generate(self, own))
    planned = make_missing()
    take_scores(planned, Path("kept"))
    [whole] = [cell for cell in read_parts(Path("kept"))["stored"].scored if cell.labels.method == "whole-tree"]
    [live] = [cell for cell in planned.cells if cell.kind == "search" and cell.labels.method == "think-cite"]
    trees, records = whole_trees(whole), read_cell(live.path, SearchRecord)[1]
    assert len(records) == 2
    assert {one.origin for one in asked} - {""} == {view for view in whole.views if "digest" in whole.views[view]}
    for record in records:
        tree = trees[record.id]
        replay = TreeReplay(tree, tree.rewards(reward_parts("em_recall")["paper"]), [0, 1], 5, 0)
        for answer, (chosen, written) in zip(record.answers, policies.mcts_by_iteration(replay, 0.2), strict=True):
            assert chosen.address == addresses(record)[answer.node]
            assert (
                sum(tree.nodes[one.address]["generated_tokens"] for one in written)
                == answer.costs["policy"].output_tokens
            )
        assert [one.address for one in written] == addresses(record)[1:]
        assert [one.reward for one in written] == pytest.approx([one.reward for one in record.tree[1:]], abs=1e-4)

    Path("commit.py").write_text(EXAMPLE)
    change(search={"policies": ["commit:early"]})
    assert not plan().missing
    publish(plan())
    budgets = rows_of("search_policies", policy="commit:early", reward="oracle", metric="em_recall")
    assert [(row["expansions"], row["n"]) for row in budgets] == [(str(budget), "2") for budget in range(3, 8)]
    [row] = rows_of("search_policy_comparisons", family="own-policies", metric="citation_recall")
    assert (row["a"], row["verdict"]) == ("mcts", "inconclusive") and "copy-passage" in row["withheld_by"]
    assert all(float(row["value"]) >= 0 for row in rows_of("search_room_above_greedy"))
    assert [(row["value"], row["passed"]) for row in rows_of("controls", control="failed-nodes")] == [("0.0", "True")]
    assert not rows_of("search_policies", metric="citation_precision")
    assert [row["passed"] for row in rows_of("controls", control="cite-first")] == ["False"]

    # The stored part was made before the policy was written.
    kept = Invocation({"into": "kept"})
    with runner(1) as one_at_a_time:
        Stages(kept.publication(), one_at_a_time, cached=False).tables()
    assert Path("kept/tables/search_policies.csv").read_text().count("commit:early,oracle,") == 5 * 5
    before = FinishedCells(plan()).fingerprint, kept.publication().fingerprint
    edit("commit.py", "max(", "min(")
    assert FinishedCells(plan()).fingerprint != before[0] and kept.publication().fingerprint != before[1]
