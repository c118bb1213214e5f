"""Simulated trees of any depth, from a Markov chain that is fitted to one whole tree.

A node's state is its level, and whether its own sentence earned R_a. Its children's sentences are those of a real node
in the same state, drawn together, since siblings are alike. Levels below the real tree are like its last.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from random import Random

from citeaudit.rerun.studies.search.tree.replay import NodeAddress, NodeScores, WholeTree

# For an answer of so many sentences: the weights of its parent's score and of its last sentence, in its own score.
Weights = Callable[[int], tuple[float, float]]


def _mean(sentences: int) -> tuple[float, float]:
    return (sentences - 1) / sentences, 1 / sentences


# Each is exact where the sentences are equally long.
_GENERATION_REWARD: dict[str, Weights] = {
    "shifted": lambda sentences: (1, 1 / sentences),
    "telescoping": lambda sentences: (1, 1),
    "released": _mean,
}


def _earned(sentence: NodeScores) -> bool:
    return sentence.get("attribution_reward", 0.0) > 0.5


class SentenceChain:
    """`rates` are the scores, beside the rewards, that are means over an answer's sentences. `form` is R_g's."""

    def __init__(self, tree: WholeTree, rates: Sequence[str], form: str) -> None:
        self._children, self._depth = tree.children, tree.depth
        self._rates = [*rates, "attribution_reward"]
        self._weights: dict[str, Weights] = dict.fromkeys(self._rates, _mean)
        self._weights["generation_reward"] = _GENERATION_REWARD[form]
        sentences = {address: self._sentence_at(address, tree.nodes) for address in sorted(tree.nodes)}
        self._siblings = defaultdict[tuple[int, bool], list[list[NodeScores]]](list)
        for parent in [(), *sentences]:
            if not tree.is_leaf(parent):
                state = len(parent), _earned(sentences.get(parent, {}))
                self._siblings[state].append([sentences[*parent, number] for number in range(tree.children)])

    def _sentence_at(self, address: NodeAddress, nodes: Mapping[NodeAddress, NodeScores]) -> NodeScores:
        own, parent = nodes[address], nodes.get(address[:-1], {})
        sentence = {"end": own["end"], "failed": own["failed"]}
        if not own["end"]:
            for name, weights in self._weights.items():
                of_parent, of_sentence = weights(len(address))
                sentence[name] = (own[name] - of_parent * parent.get(name, 0.0)) / of_sentence
            # A level is not always one statement, and a rate is then no mean over the levels.
            for name in self._rates:
                sentence[name] = min(max(sentence[name], 0.0), 1.0)
        return sentence

    def _answer(self, parent: NodeScores, sentence: NodeScores, level: int) -> NodeScores:
        answer = dict(sentence) | {"sentences": level - sentence["end"]}
        for name, weights in self._weights.items():
            of_parent, of_sentence = (1, 0) if sentence["end"] else weights(level)
            answer[name] = of_parent * parent.get(name, 0.0) + of_sentence * sentence.get(name, 0.0)
        return answer

    def _draws(self, level: int, earned: bool, random: Random) -> Iterator[list[NodeScores]]:
        """Each set of siblings comes once before any comes again. Their own order decides ties, so it is drawn too."""
        sets = self._siblings[level, earned] or self._siblings[level, not earned]
        while True:
            for siblings in random.sample(sets, len(sets)):
                yield random.sample(siblings, len(siblings))

    def grow(self, depth: int, random: Random) -> WholeTree:
        draws = {state: self._draws(*state, random) for state in product(range(self._depth), (False, True))}
        nodes: dict[NodeAddress, NodeScores] = {}
        growing: list[tuple[NodeAddress, bool]] = [((), False)]
        while growing:
            parent, earned = growing.pop()
            for number, sentence in enumerate(next(draws[min(len(parent), self._depth - 1), earned])):
                address = (*parent, number)
                nodes[address] = self._answer(nodes.get(parent, {}), sentence, len(address))
                if len(address) < depth and not sentence["end"]:
                    growing.append((address, _earned(sentence)))
        return WholeTree(nodes, self._children, depth)
