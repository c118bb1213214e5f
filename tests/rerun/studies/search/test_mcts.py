"""Whole trees, worked out on paper, with a scripted agent."""

from dataclasses import dataclass

import pytest
from citeaudit.rerun.studies.search.tree.mcts import search
from hypothesis import given
from hypothesis import strategies as st


@dataclass(frozen=True)
class Move:
    name: str
    end: bool
    error: str | None = None


def grow(*scripts, iterations, children=2, depth=3, exploration=0.2):
    """A script gives each path's reward, such as "ab" for the second child of the first. None ends it; a text fails."""

    def agent(expansions):
        names = ["".join("abc"[child] for child in one.address) for one in expansions]
        found = [one.problem.get(name) for name, one in zip(names, expansions, strict=True)]
        return [
            Move(name, not isinstance(v, float), v if isinstance(v, str) else None)
            for name, v in zip(names, found, strict=True)
        ]

    def reward(paths):
        return [script[moves[-1].name] for script, moves in paths]

    return search(
        scripts, agent, reward, iterations=iterations, children=children, depth=depth, exploration=exploration
    )


def state(tree):
    return {node.move.name if node.move else "": (node.visits, round(node.value, 4)) for node in tree.nodes}


def chosen(tree):
    return [node.move.name for node in tree.chosen]


def test_three_iterations():
    # 1: a = 0.6, b = 0.4.  2: a is expanded, and falls to (0.6 + 0.2 + 0.1) / 3 = 0.3.
    # 3: UCT is 0.3 + 0.2 sqrt(ln 4 / 3) = 0.436 for a, and 0.4 + 0.2 sqrt(ln 4) = 0.635 for b; bb ends at b's 0.4.
    [tree] = grow({"a": 0.6, "b": 0.4, "aa": 0.2, "ab": 0.1, "ba": 1.0}, iterations=3)
    assert state(tree) == {
        "": (6, 0.45),
        "a": (3, 0.3),
        "b": (3, 0.6),
        "aa": (1, 0.2),
        "ab": (1, 0.1),
        "ba": (1, 1.0),
        "bb": (1, 0.4),
    }
    assert [node.iteration for node in tree.nodes] == [0, 1, 1, 2, 2, 3, 3]
    # With no end yet, the path of highest value; then the finished node, though "ba" has more.
    assert chosen(tree) == ["a", "b", "bb"]


@pytest.mark.parametrize(("exploration", "expanded"), [(0.2, "aaa"), (0.3, "ba")])
def test_exploration_decides_the_third_expansion(exploration, expanded):
    # a leads by 0.12, and b's bonus is larger by w (sqrt(ln 4) - sqrt(ln 4 / 3)) = 0.498 w.
    [tree] = grow({"a": 0.5, "b": 0.38, "aa": 0.5, "ab": 0.5}, iterations=3, exploration=exploration)
    assert tree.nodes[5].move.name == expanded


def test_a_finished_or_deepest_leaf_is_backed_up_again():
    [tree] = grow({"a": 0.9, "b": 0.1}, iterations=3, depth=1)
    assert state(tree) == {"": (4, 0.7), "a": (3, 0.9), "b": (1, 0.1)}
    # Only once b has ended too.
    [tree] = grow({"a": 0.9, "b": 0.1}, iterations=4)
    ends = {"aa": (2, 0.9), "ab": (1, 0.9), "ba": (1, 0.1), "bb": (1, 0.1)}
    assert state(tree) == {"": (7, 0.5571), "a": (4, 0.9), "b": (3, 0.1)} | ends


def test_the_search_escapes_a_trap_that_no_search_falls_into():
    trap = {"a": 0.6, "aa": 0.0, "ab": 0.0, "b": 0.4, "ba": 1.0, "bb": 0.5}
    [searched], [greedy] = grow(trap, iterations=5), grow(trap, iterations=3, children=1)
    assert (chosen(searched)[-1], searched.chosen[-1].value) == ("baa", 1.0)
    assert (chosen(greedy)[-1], greedy.chosen[-1].value) == ("aaa", 0.0)


def test_a_failed_branch_is_the_answer_only_where_there_is_no_other():
    assert chosen(grow({"a": "too long", "b": -0.5}, iterations=1)[0]) == ["b"]
    assert chosen(grow({"a": "too long", "b": "too long"}, iterations=2)[0]) == ["a", "a"]


SCRIPTS = st.dictionaries(st.text("ab", min_size=1, max_size=3), st.floats(-1, 2))


@given(SCRIPTS, SCRIPTS, st.integers(1, 7))
def test_a_tree_holds_every_shorter_search_and_ignores_its_neighbours(script, other, iterations):
    [alone], [_, longer] = grow(script, iterations=iterations), grow(other, script, iterations=8)
    assert chosen(longer)[:iterations] == chosen(alone)
    assert longer.nodes[0].visits == sum(child.visits for child in longer.nodes[0].children)
