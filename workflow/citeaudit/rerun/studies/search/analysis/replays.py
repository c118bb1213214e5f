"""Every policy's scores on one question's whole tree, at every budget."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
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
    TreeReplay,
    WholeTree,
    expansions_in,
)
from citeaudit.stats.samples import Scores

TOKENS, FOUND_HIGHEST = "generated_tokens", "found_highest_reward"
MCTS, RANDOM_PATH, GREEDY, BEAM, BEST_OF_N, EXHAUSTIVE = (
    "mcts",
    "random-path",
    "greedy",
    "beam",
    "best-of-n",
    "exhaustive",
)
PAPERS_REWARD, PAPERS_PARTS = "paper", ("attribution_reward", "generation_reward")
REWARD_PARTS: dict[str, tuple[str, ...]] = {
    PAPERS_REWARD: PAPERS_PARTS,
    "attribution": ("attribution_reward",),
    "generation": ("generation_reward",),
}
OTHER_EXPLORATIONS = (0.0, 0.5, 1.0, 2.0)
_MOST_ORDERS = 24
# In each order of the children. With one, chance moved a mean over 40 questions by more than 2 points.
_RANDOM_DRAWS = 16


class Setting(NamedTuple):
    policy: str
    reward: str
    expansions: int


class SearchOutcome(NamedTuple):
    """Where a search's answer ends, and all that it wrote."""

    address: NodeAddress
    written: list[NodeAddress]


ByBudget = dict[int, SearchOutcome]


def reward_parts(correctness: str) -> dict[str, tuple[str, ...]]:
    return REWARD_PARTS | {"oracle": (correctness,)}


def _orders(children: int) -> list[Sequence[int]]:
    """All of them where they are few, or else each rotation, so that every child is first as often."""
    every = list(islice(permutations(range(children)), _MOST_ORDERS + 1))
    rotations = [[(first + step) % children for step in range(children)] for first in range(children)]
    return [*(every if len(every) <= _MOST_ORDERS else rotations)]


class RandomPaths(NamedTuple):
    """One draw, which serves every reward and budget. `paid` is how many nodes it took to reach each leaf."""

    paid: dict[NodeAddress, int]
    written: list[NodeAddress]


def draw_paths(tree: WholeTree, order: Sequence[int], expansions: int, seed: int, draws: int) -> list[RandomPaths]:
    found, no_rewards = [], tree.rewards([])
    for draw in range(draws):
        replay, paid = TreeReplay(tree, no_rewards, order, expansions, seed + draw), dict[NodeAddress, int]()
        # Where an answer ends early, several paths lead to its leaf.
        for leaf in policies.random_paths(replay):
            paid.setdefault(leaf.address, len(replay.written))
        found.append(RandomPaths(paid, list(replay.written)))
    return found


@dataclass(frozen=True)
class TreeSearches:
    """The searches of one tree, with one reward and one order of the children. `budgets` rise."""

    tree: WholeTree
    rewards: Mapping[NodeAddress, float]
    order: Sequence[int]
    seed: int
    budgets: Sequence[int]

    def _replay(self, expansions: int) -> TreeReplay:
        return TreeReplay(self.tree, self.rewards, self.order, expansions, self.seed)

    def mcts(self, exploration: float) -> ByBudget:
        """One search gives every budget up to the last."""
        found = policies.mcts_by_iteration(self._replay(self.budgets[-1]), exploration)
        return {
            iteration: SearchOutcome(answer.address, [node.address for node in written])
            for iteration, (answer, written) in enumerate(found, 1)
        }

    def stopping_early(self, mcts: ByBudget) -> ByBudget:
        for budget, outcome in mcts.items():
            if self.tree.is_leaf(outcome.address) and self.rewards[outcome.address] > policies.STOP_ABOVE:
                return mcts | {later: outcome for later in mcts if later > budget}
        return mcts

    def outcome(self, name: str, policy: policies.Policy, budget: int) -> SearchOutcome:
        replay = self._replay(budget)
        try:
            answer = policy(replay)
        except OverBudget:
            paid = f"{budget} expansions pay for {budget * replay.children}"
            raise InputError(f"the policy {name} asked for too many nodes: {paid}") from None
        # A shorter answer is easier to support, so stopping early must not be a way to win.
        if answer not in replay.written.values() or not answer.is_leaf:
            raise InputError(f"the policy {name} must return a leaf that it has written")
        return SearchOutcome(answer.address, list(replay.written))

    def at_each_budget(self, name: str, policy: policies.Policy) -> ByBudget:
        return {budget: self.outcome(name, policy, budget) for budget in self.budgets}

    def _at_random(self, paths: RandomPaths) -> Iterator[tuple[str, ByBudget]]:
        """A random path is the first of the draw."""
        first, best = next(iter(paths.paid)), ByBudget()
        ranked = sorted(paths.paid, key=lambda leaf: self.tree.rank(leaf, self.rewards), reverse=True)
        for budget in self.budgets:
            nodes = budget * self.tree.children
            leaf = next(leaf for leaf in ranked if paths.paid[leaf] <= nodes)
            best[budget] = SearchOutcome(leaf, paths.written[:nodes])
        yield RANDOM_PATH, dict.fromkeys(self.budgets, SearchOutcome(first, paths.written[: len(first)]))
        yield BEST_OF_N, best

    def simpler(self, draws: Sequence[RandomPaths]) -> Iterator[tuple[str, ByBudget]]:
        """The searches that MCTS is compared with. Each random one comes once for each draw."""
        yield GREEDY, dict.fromkeys(self.budgets, self.outcome(GREEDY, policies.greedy, self.budgets[0]))
        yield BEAM, self.at_each_budget(BEAM, policies.beam)
        for paths in draws:
            yield from self._at_random(paths)


@dataclass(frozen=True)
class PolicyReplayer:
    """`metrics` are those of the answer, the first being its correctness. `own` are a user's policies."""

    metrics: Sequence[str]
    exploration: float
    own: Mapping[str, policies.Policy]
    seed: int

    def scores(self, question: str, tree: WholeTree) -> dict[Setting, Scores]:
        """Each is a mean over the orders of the children, which decide ties, and over any random draws."""
        scores: dict[Setting, Scores] = {}
        budgets = range(tree.depth, expansions_in(tree.children, tree.depth) + 1)
        orders = _orders(tree.children)
        seeds = [seed_from(self.seed, question, list(order)) for order in orders]
        draws = [
            draw_paths(tree, order, budgets[-1], seed, _RANDOM_DRAWS) for order, seed in zip(orders, seeds, strict=True)
        ]
        for reward, parts in reward_parts(self.metrics[0]).items():
            rewards, outcomes = tree.rewards(parts), defaultdict[str, list[ByBudget]](list)
            for order, seed, drawn in zip(orders, seeds, draws, strict=True):
                for policy, found in self._outcomes(TreeSearches(tree, rewards, order, seed, budgets), drawn):
                    outcomes[policy].append(found)
            highest = tree.highest_leaves(rewards)
            for policy, searches in outcomes.items():
                for budget in budgets:
                    # An exhaustive search has only the last budget.
                    if at_budget := [found[budget] for found in searches if budget in found]:
                        scores[Setting(policy, reward, budget)] = self._mean(tree, at_budget, highest)
        return scores

    def _outcomes(self, searches: TreeSearches, draws: list[RandomPaths]) -> list[tuple[str, ByBudget]]:
        mcts, whole = searches.mcts(self.exploration), searches.budgets[-1]
        found = [(MCTS, mcts), *searches.simpler(draws)]
        found += [(f"{MCTS}:exploration={w:g}", searches.mcts(w)) for w in OTHER_EXPLORATIONS if w != self.exploration]
        found.append((f"{MCTS}:stopping", searches.stopping_early(mcts)))
        found += [(name, searches.at_each_budget(name, policy)) for name, policy in self.own.items()]
        return [*found, (EXHAUSTIVE, {whole: searches.outcome(EXHAUSTIVE, policies.exhaustive, whole)})]

    def _mean(self, tree: WholeTree, outcomes: list[SearchOutcome], highest: set[NodeAddress]) -> Scores:
        answers = [tree.answer(outcome.address) for outcome in outcomes]
        means: Scores = {metric: fmean([own[metric] for own in answers]) for metric in self.metrics}
        tokens = {address: own[TOKENS] for address, own in tree.nodes.items()}
        means[TOKENS] = fmean([sum([tokens[node] for node in outcome.written]) for outcome in outcomes])
        means[FOUND_HIGHEST] = fmean([outcome.address in highest for outcome in outcomes])
        return means
