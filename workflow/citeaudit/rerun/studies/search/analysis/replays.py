"""Every policy's scores on one question's whole tree, at every budget."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, permutations
from statistics import fmean
from typing import NamedTuple

from citeaudit.errors import InputError
from citeaudit.files import seed_from
from citeaudit.rerun.studies.search.tree import policies
from citeaudit.rerun.studies.search.tree.replay import (
    NodeAddress,
    OverBudget,
    ReplayedNode,
    TreeReplay,
    WholeTree,
    expansions_in,
)
from citeaudit.stats.samples import Scores

TOKENS = "generated_tokens"
MCTS, RANDOM_PATH, GREEDY, BEAM, BEST_OF_N, EXHAUSTIVE = (
    "mcts",
    "random-path",
    "greedy",
    "beam",
    "best-of-n",
    "exhaustive",
)
PAPERS_REWARD, PAPERS_PARTS = "paper", ("attribution_reward", "generation_reward")
OTHER_EXPLORATIONS = (0.0, 0.5, 1.0, 2.0)
_MOST_ORDERS = 24
SIMPLER = {
    RANDOM_PATH: policies.random_path,
    GREEDY: policies.greedy,
    BEAM: policies.beam,
    BEST_OF_N: policies.best_of_n,
}


class Setting(NamedTuple):
    policy: str
    reward: str
    expansions: int


class _Outcome(NamedTuple):
    """Where a search's answer ends, and the tokens of all that it wrote."""

    address: NodeAddress
    tokens: float


def _spent(tree: WholeTree, answer: ReplayedNode, written: Iterable[ReplayedNode]) -> _Outcome:
    return _Outcome(answer.address, sum(tree.nodes[node.address][TOKENS] for node in written))


def reward_parts(correctness: str) -> dict[str, tuple[str, ...]]:
    return {
        PAPERS_REWARD: PAPERS_PARTS,
        "attribution": ("attribution_reward",),
        "generation": ("generation_reward",),
        "oracle": (correctness,),
    }


def _orders(children: int) -> list[Sequence[int]]:
    """All of them where they are few, or else each rotation, so that every child is first as often."""
    every = list(islice(permutations(range(children)), _MOST_ORDERS + 1))
    rotations = [[(first + step) % children for step in range(children)] for first in range(children)]
    return [*(every if len(every) <= _MOST_ORDERS else rotations)]


def _stopping_early(
    outcomes: Sequence[_Outcome], tree: WholeTree, rewards: Mapping[NodeAddress, float]
) -> Iterator[_Outcome]:
    stopped = None
    for outcome in outcomes:
        if not stopped and tree.is_leaf(outcome.address) and rewards[outcome.address] > policies.STOP_ABOVE:
            stopped = outcome
        yield stopped or outcome


def _outcome(name: str, policy: policies.Policy, replay: TreeReplay, tree: WholeTree) -> _Outcome:
    try:
        answer = policy(replay)
    except OverBudget:
        paid = f"{replay.expansions} expansions pay for {replay.expansions * replay.children}"
        raise InputError(f"the policy {name} asked for too many nodes: {paid}") from None
    # A shorter answer is easier to support, so stopping early must not be a way to win.
    if answer not in replay.written.values() or not answer.is_leaf:
        raise InputError(f"the policy {name} must return a leaf that it has written")
    return _spent(tree, answer, replay.written.values())


@dataclass(frozen=True)
class PolicyReplayer:
    """`metrics` are those of the answer, the first being its correctness. `own` are a user's policies."""

    metrics: Sequence[str]
    exploration: float
    own: Mapping[str, policies.Policy]
    seed: int

    def scores(self, question: str, tree: WholeTree) -> dict[Setting, Scores]:
        """Each is a mean over the orders of the children, which decide ties."""
        outcomes = defaultdict[Setting, list[_Outcome]](list)
        for reward, parts in reward_parts(self.metrics[0]).items():
            rewards = tree.rewards(parts)
            for order in _orders(tree.children):
                seed = seed_from(self.seed, question, list(order))
                for policy, expansions, outcome in self._outcomes(tree, rewards, order, seed):
                    outcomes[Setting(policy, reward, expansions)].append(outcome)
        return {setting: self._mean(tree, own) for setting, own in outcomes.items()}

    def _outcomes(
        self, tree: WholeTree, rewards: Mapping[NodeAddress, float], order: Sequence[int], seed: int
    ) -> Iterator[tuple[str, int, _Outcome]]:
        def replay(expansions: int) -> TreeReplay:
            return TreeReplay(tree, rewards, order, expansions, seed)

        whole = expansions_in(tree.children, tree.depth)
        budgets = range(tree.depth, whole + 1)
        weights = {f"{MCTS}:exploration={w:g}": w for w in OTHER_EXPLORATIONS if w != self.exploration}
        searches = {
            name: [_spent(tree, *found) for found in policies.mcts_by_iteration(replay(whole), weight)]
            for name, weight in ({MCTS: self.exploration} | weights).items()
        }
        searches[f"{MCTS}:stopping"] = list(_stopping_early(searches[MCTS], tree, rewards))
        for name, outcomes in searches.items():
            yield from ((name, budget, outcomes[budget - 1]) for budget in budgets)
        for name, policy in {**SIMPLER, **self.own}.items():
            yield from ((name, budget, _outcome(name, policy, replay(budget), tree)) for budget in budgets)
        yield EXHAUSTIVE, whole, _outcome(EXHAUSTIVE, policies.exhaustive, replay(whole), tree)

    def _mean(self, tree: WholeTree, outcomes: list[_Outcome]) -> Scores:
        answers = [tree.answer(outcome.address) for outcome in outcomes]
        means: Scores = {metric: fmean([own[metric] for own in answers]) for metric in self.metrics}
        means[TOKENS] = fmean([outcome.tokens for outcome in outcomes])
        return means
