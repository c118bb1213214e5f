"""A whole tree that was grown before, shown to a search a node at a time. No model is called.

A node's text depends only on its path, so a replay finds what a live search would have.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random

NodeAddress = tuple[int, ...]
NodeScores = Mapping[str, float]
NODE = "node-"


def node_name(address: NodeAddress) -> str:
    return NODE + ".".join(map(str, address))


def expansions_in(children: int, depth: int) -> int:
    """How many it takes to grow a whole tree."""
    return sum(children**level for level in range(depth))


@dataclass(frozen=True)
class WholeTree:
    """`nodes` has all but the root, each under the numbers of the children that lead to it."""

    nodes: Mapping[NodeAddress, NodeScores]
    children: int
    depth: int

    def is_leaf(self, address: NodeAddress) -> bool:
        return len(address) == self.depth or bool(address and self.nodes[address]["end"])

    def answer(self, address: NodeAddress) -> NodeScores:
        """Where a call failed, the answer is what was written before it, as in a live search."""
        return self.nodes[address[:-1] if address[:-1] and self.nodes[address]["failed"] else address]

    def leaves(self, under: NodeAddress = ()) -> list[NodeScores]:
        below = (address for address in self.nodes if address[: len(under)] == under)
        return [self.answer(address) for address in below if self.is_leaf(address)]

    def rewards(self, parts: Sequence[str]) -> dict[NodeAddress, float]:
        """The sum of these scores for each node. An end takes its parent's."""
        rewards: dict[NodeAddress, float] = {(): 0.0}
        for address in sorted(self.nodes):
            own = self.nodes[address]
            rewards[address] = rewards[address[:-1]] if own["end"] else sum(own[part] for part in parts)
        return rewards

    def rank(self, address: NodeAddress, rewards: Mapping[NodeAddress, float]) -> tuple[bool, float]:
        """Every search prefers the higher. A node whose call failed is below all others."""
        return not (address and self.nodes[address]["failed"]), rewards[address]

    def highest_leaves(self, rewards: Mapping[NodeAddress, float]) -> set[NodeAddress]:
        """Those that an exhaustive search could choose."""
        ranks = {address: self.rank(address, rewards) for address in filter(self.is_leaf, self.nodes)}
        highest = max(ranks.values())
        return {address for address, rank in ranks.items() if rank == highest}


class OverBudget(Exception):
    """A policy asked for more nodes than its expansions pay for."""


class TreeReplay:
    """One search of one tree: all that a policy is given. `order` renumbers the children of every node."""

    def __init__(
        self, tree: WholeTree, rewards: Mapping[NodeAddress, float], order: Sequence[int], expansions: int, seed: int
    ) -> None:
        self.expansions, self.children, self.depth = expansions, tree.children, tree.depth
        self._tree, self._rewards, self._order, self._seed = tree, rewards, order, seed
        self.root = ReplayedNode(self, ())
        self.written: dict[NodeAddress, ReplayedNode] = {}

    @cached_property
    def random(self) -> Random:
        return Random(self._seed)

    def write(self, parent: "ReplayedNode", number: int) -> "ReplayedNode":
        if parent.is_leaf:
            raise IndexError("a leaf has no children")
        address = (*parent.address, self._order[number])
        if address not in self.written:
            if len(self.written) == self.expansions * self.children:
                raise OverBudget
            self.written[address] = ReplayedNode(self, address)
        return self.written[address]


class ReplayedNode:
    """It shows its reward, and nothing of the scores by which its answer will be judged."""

    def __init__(self, replay: TreeReplay, address: NodeAddress) -> None:
        self._replay, self.address = replay, address
        own = replay._tree.nodes.get(address, {})
        self.reward, self.is_leaf = replay._rewards[address], replay._tree.is_leaf(address)
        self.end, self.error = bool(own.get("end")), "failed" if own.get("failed") else None

    @property
    def rank(self) -> tuple[bool, float]:
        return self._replay._tree.rank(self.address, self._replay._rewards)

    def child(self, number: int) -> "ReplayedNode":
        """It is paid for the first time that it is asked for."""
        return self._replay.write(self, number)

    def expand(self) -> "list[ReplayedNode]":
        return [self.child(number) for number in range(self._replay.children)]
