"""Ways to search a replayed tree. Each gives the node at which its answer ends."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import product

from citeaudit.rerun.studies.search.tree import mcts
from citeaudit.rerun.studies.search.tree.replay import OverBudget, ReplayedNode, TreeReplay

Policy = Callable[[TreeReplay], ReplayedNode]
# The authors' code stops once a finished answer has a higher value.
STOP_ABOVE = 1.0


def _ranked(nodes: Iterable[ReplayedNode]) -> list[ReplayedNode]:
    """The best first. A tie goes to the earlier."""
    return sorted(nodes, key=lambda node: node.rank, reverse=True)


def best_of(nodes: Iterable[ReplayedNode]) -> ReplayedNode:
    return _ranked(nodes)[0]


def greedy(replay: TreeReplay) -> ReplayedNode:
    node = replay.root
    while not node.is_leaf:
        node = best_of(node.expand())
    return node


def beam(replay: TreeReplay) -> ReplayedNode:
    """The expansions are shared evenly among the levels. What a level cannot use goes to the deeper ones."""
    left, growing, leaves = replay.expansions, [replay.root], []
    for levels_left in range(replay.depth, 0, -1):
        kept = _ranked(growing)[: left // levels_left]
        left -= len(kept)
        born = [child for node in kept for child in node.expand()]
        leaves += [node for node in born if node.is_leaf]
        growing = [node for node in born if not node.is_leaf]
    return best_of(leaves)


def random_paths(replay: TreeReplay) -> Iterator[ReplayedNode]:
    """The leaves of as many different paths as the budget pays for. A start that they share is paid for once."""
    paths = list(product(range(replay.children), repeat=replay.depth))
    replay.random.shuffle(paths)
    with suppress(OverBudget):
        for path in paths:
            node = replay.root
            while not node.is_leaf:
                node = node.child(path[len(node.address)])
            yield node


def exhaustive(replay: TreeReplay) -> ReplayedNode:
    """It needs the budget of the whole tree."""

    def leaves(node: ReplayedNode) -> list[ReplayedNode]:
        return [node] if node.is_leaf else [leaf for child in node.expand() for leaf in leaves(child)]

    return best_of(leaves(replay.root))


def _recall(expansions: Sequence[mcts.Expansion[TreeReplay, ReplayedNode]]) -> list[ReplayedNode]:
    return [(one.moves[-1] if one.moves else one.problem.root).child(one.address[-1]) for one in expansions]


def mcts_by_iteration(replay: TreeReplay, exploration: float) -> Iterator[tuple[ReplayedNode, list[ReplayedNode]]]:
    """The live search's own code. After each iteration: its answer, and all that it has written."""
    [tree] = mcts.search(
        [replay],
        _recall,
        lambda paths: [moves[-1].reward for _, moves in paths],
        iterations=replay.expansions,
        children=replay.children,
        depth=replay.depth,
        exploration=exploration,
    )
    for iteration, chosen in enumerate(tree.chosen, 1):
        assert chosen.move
        yield chosen.move, [node.move for node in tree.nodes if node.move and node.iteration <= iteration]
