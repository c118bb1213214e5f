"""A whole tree as numbers only: a view of the cell's scores for each node, such as `node-2.0.1`."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from citeaudit.files import digest
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.search.records import Cost, SearchRecord, Step
from citeaudit.rerun.studies.search.tree.replay import NODE, NodeAddress, WholeTree, node_name
from citeaudit.stats.samples import Scores


def addresses(record: SearchRecord) -> list[NodeAddress]:
    found, born = list[NodeAddress](), Counter[int]()
    for node in record.tree:
        if node.parent is None:
            found.append(())
        else:
            found.append((*found[node.parent], born[node.parent]))
            born[node.parent] += 1
    return found


def _of_step(step: Step) -> Scores:
    """An end has no reward of its own."""
    rewards = {"attribution_reward": step.attribution_reward, "generation_reward": step.generation_reward}
    scores: Scores = {
        "end": step.end,
        "generated_tokens": step.costs.get("policy", Cost()).output_tokens,
        "digest": int(digest(step.queries, step.reflections, step.sentence, step.cited)[:8], 16),
    }
    scores.update((name, value) for name, value in rewards.items() if value is not None)
    return scores


def node_views(record: SearchRecord, quality: dict[int | None, Scores]) -> Iterator[tuple[str, Scores]]:
    """`quality` has, for each node, the scores of the answer that ends there."""
    for position, (node, address) in enumerate(zip(record.tree, addresses(record), strict=True)):
        if node.step:
            yield node_name(address), quality[position] | _of_step(node.step)


def whole_trees(cell: Scored) -> dict[str, WholeTree]:
    """By question."""
    nodes = defaultdict[str, dict[NodeAddress, dict[str, float]]](dict)
    for view, samples in cell.views.items():
        if view.startswith(NODE):
            address = tuple(map(int, view.removeprefix(NODE).split(".")))
            for metric, sample in samples.items():
                for question, value in zip(sample.ids, sample.numerators.tolist(), strict=True):
                    nodes[question].setdefault(address, {})[metric] = value
    return {question: WholeTree(own, cell.notes["children"], cell.notes["depth"]) for question, own in nodes.items()}
