"""Monte Carlo tree search without rollouts. It knows nothing of language models.

Many trees advance together, so that an agent can batch its work; no tree's result depends on another.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, Protocol, TypeVar


class Move(Protocol):
    @property
    def end(self) -> bool: ...

    @property
    def error(self) -> str | None:
        """Why the move could not be made. Such a move ends its path, and is no answer while there is another."""


P = TypeVar("P")
M = TypeVar("M", bound=Move)


@dataclass(eq=False)
class Node(Generic[M]):
    index: int
    parent: "Node[M] | None" = None
    move: M | None = None
    iteration: int = 0
    reward: float = 0.0
    value: float = 0.0
    visits: int = 0
    children: "list[Node[M]]" = field(default_factory=list)
    depth: int = 0

    @property
    def finished(self) -> bool:
        return self.move is not None and self.move.end

    def moves(self) -> list[M]:
        return [*self.parent.moves(), self.move] if self.parent and self.move else []

    def address(self) -> tuple[int, ...]:
        """Which child was taken at each level: the same in any search that grows this node."""
        return (*self.parent.address(), self.parent.children.index(self)) if self.parent else ()


@dataclass
class Tree(Generic[P, M]):
    """`chosen[i]` ends the answer that a search of i + 1 iterations gives."""

    problem: P
    nodes: list[Node[M]] = field(default_factory=lambda: [Node(0)])
    chosen: list[Node[M]] = field(default_factory=list)


@dataclass(frozen=True)
class Expansion(Generic[P, M]):
    problem: P
    moves: list[M]
    address: tuple[int, ...]


# An agent proposes one move for each expansion. A reward values each path of moves.
Agent = Callable[[Sequence[Expansion[P, M]]], Sequence[M]]
Reward = Callable[[Sequence[tuple[P, list[M]]]], Sequence[float]]


def select(root: Node[M], exploration: float, allowed: Callable[[Node[M]], bool]) -> Node[M]:
    """Descend by UCT to a leaf, through allowed nodes while there are any. A tie goes to the earlier child."""
    node = root
    while node.children:
        log_visits, options = math.log(node.visits), list(filter(allowed, node.children)) or node.children
        node = max(options, key=lambda child: child.value + exploration * math.sqrt(log_visits / child.visits))
    return node


def back_up(node: Node[M] | None, reward: float) -> None:
    while node:
        node.visits += 1
        node.value += (reward - node.value) / node.visits
        node = node.parent


def best_node(nodes: list[Node[M]], depth: int) -> Node[M]:
    """The best node that is finished or `depth` deep, or else the end of the path of highest value."""
    sound = [node for node in nodes if node.move and not node.move.error]
    if finished := [node for node in sound if node.finished or node.depth == depth]:
        return max(finished, key=lambda node: node.value)
    node = nodes[0]
    while options := [child for child in node.children if child in sound]:
        node = max(options, key=lambda child: child.value)
    return node if node.parent else node.children[0]


def search(
    problems: Sequence[P],
    agent: Agent[P, M],
    reward: Reward[P, M],
    *,
    iterations: int,
    children: int,
    depth: int,
    exploration: float,
    on_iteration: Callable[[], object] = lambda: None,
) -> list[Tree[P, M]]:
    """No iteration is spent on a part of the tree that cannot grow."""

    def can_grow(node: Node[M]) -> bool:
        return any(map(can_grow, node.children)) if node.children else not node.finished and node.depth < depth

    trees: list[Tree[P, M]] = [Tree(problem) for problem in problems]
    for iteration in range(1, iterations + 1):
        growing = []
        for tree in trees:
            leaf = select(tree.nodes[0], exploration, can_grow)
            if not can_grow(leaf):
                # Without this the counts would stand still, and the same leaf be chosen for ever.
                back_up(leaf, leaf.value)
            else:
                growing += [(tree, leaf, child) for child in range(children)]
        moves = agent([Expansion(tree.problem, leaf.moves(), (*leaf.address(), n)) for tree, leaf, n in growing])
        born = []
        for (tree, leaf, _), move in zip(growing, moves, strict=True):
            # An end keeps its parent's value; any other move's reward is set below.
            node = Node(len(tree.nodes), leaf, move, iteration, reward=leaf.value, depth=leaf.depth + 1)
            leaf.children.append(node)
            tree.nodes.append(node)
            born.append((tree.problem, node))
        unfinished = [(problem, node) for problem, node in born if not node.finished]
        rewards = reward([(problem, node.moves()) for problem, node in unfinished])
        for (_, node), value in zip(unfinished, rewards, strict=True):
            node.reward = value
        for _, node in born:
            back_up(node, node.reward)
        for tree in trees:
            tree.chosen.append(best_node(tree.nodes, depth))
        on_iteration()
    return trees
