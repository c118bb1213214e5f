"""The policies on simulated trees of the paper's size. A simulation gives no verdict."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from random import Random
from statistics import fmean

from citeaudit.exhibits.numbers import number
from citeaudit.exhibits.tables import Row, Table
from citeaudit.files import seed_from
from citeaudit.rerun.compare.estimates import INTERVAL_NOTE, with_interval
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group, Samples, System
from citeaudit.rerun.studies.search.analysis.replays import (
    MCTS,
    PAPERS_PARTS,
    PAPERS_REWARD,
    Setting,
    TreeSearches,
    draw_paths,
)
from citeaudit.rerun.studies.search.methods import WHOLE_TREE
from citeaudit.rerun.studies.search.tree.replay import NodeScores, WholeTree, expansions_in
from citeaudit.rerun.studies.search.tree.simulation import SentenceChain
from citeaudit.stats.controls import failing, in_words
from citeaudit.stats.intervals import estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import COUNT, RATE, Scores, collect

PAPERS_CHILDREN, PAPERS_DEPTH, PAPERS_BUDGETS = 3, 6, (6, 12, 18, 24, 30)
_TREES_A_QUESTION, _DRAWS_A_TREE = 8, 4


@dataclass(frozen=True)
class Simulator:
    """`rates` are the judges' citation recalls, and `form` is that of R_g."""

    rates: Sequence[str]
    form: str
    exploration: float
    seed: int

    def _answers(self, tree: WholeTree, budgets: Sequence[int], seed: int) -> Iterator[tuple[Setting, NodeScores]]:
        searches = TreeSearches(tree, tree.rewards(PAPERS_PARTS), range(tree.children), seed, budgets)
        draws = draw_paths(tree, searches.order, budgets[-1], seed, _DRAWS_A_TREE)
        for name, outcomes in [(MCTS, searches.mcts(self.exploration)), *searches.simpler(draws)]:
            for budget in budgets:
                yield Setting(name, PAPERS_REWARD, budget), tree.answer(outcomes[budget].address)

    def curves(self, trees: Mapping[str, WholeTree], depth: int, budgets: Sequence[int]) -> dict[Setting, Samples]:
        """A question's score is the mean over several trees that are simulated from its own."""
        scales = dict.fromkeys(self.rates, RATE) | {"sentences": COUNT}
        scores = defaultdict[Setting, dict[str, Scores]](dict)
        for question, tree in trees.items():
            chain, answers = SentenceChain(tree, self.rates, self.form), defaultdict[Setting, list[NodeScores]](list)
            for draw in range(_TREES_A_QUESTION):
                seed = seed_from(self.seed, question, "simulation", draw)
                for setting, answer in self._answers(chain.grow(depth, Random(seed)), budgets, seed + 1):
                    answers[setting].append(answer)
            for setting, own in answers.items():
                scores[setting][question] = {name: fmean(answer[name] for answer in own) for name in scales}
        return {setting: collect([own], scales) for setting, own in scores.items()}


def _rows(group: Group, depth: int, curves: Mapping[Setting, Samples]) -> Iterator[Row]:
    controls = group.controls_of(System(WHOLE_TREE))
    for setting, samples in curves.items():
        for metric, sample in samples.items():
            found = estimate(sample)
            where = {"depth": depth, "policy": setting.policy, "expansions": setting.expansions, "metric": metric}
            reason = in_words(failing(controls, metric))
            yield group.key | where | found.row() | {"interval": found.method, "reason": reason}


def _shown(row: Row) -> dict[str, str]:
    scale = COUNT if row["metric"] == "sentences" else RATE
    return {name: str(row[name]) for name in ("depth", "expansions", "policy", "metric")} | {
        "simulated": with_interval(row["value"], row["low"], row["high"], scale) + row["interval"].mark,
        "measured": number(row["measured"], 1, 100) if "measured" in row else "",
        "failed controls": row["reason"],
    }


def _check(
    simulated: Mapping[Setting, Samples],
    measured: Mapping[Setting, Samples],
    rates: Sequence[str],
    margins: Mapping[str, float],
) -> tuple[bool, str]:
    """Whether some simulated figure is surely further than its margin from the measured one, and the largest gap."""
    gaps = {
        (setting, metric): paired_difference(measured[setting][metric], own[metric])
        for setting, own in simulated.items()
        for metric in rates
    }
    is_off = any(max(gap.low, -gap.high) > margins.get(metric, inf) for (_, metric), gap in gaps.items())
    (setting, metric), gap = max(gaps.items(), key=lambda item: abs(item[1].difference))
    return is_off, (
        f"A simulation of these trees is furthest from the measured curves for {setting.policy} with "
        f"{setting.expansions} expansions, by {with_interval(gap.difference, gap.low, gap.high, RATE, sign=True)} "
        f"points of {metric}."
    )


def describe(
    group: Group,
    trees: Mapping[str, WholeTree],
    measured: Mapping[Setting, Samples],
    simulator: Simulator,
    margins: Mapping[str, float],
) -> Subsection:
    """The paper's size is not simulated if the model is shown to miss a measured curve."""
    shape = next(iter(trees.values()))
    if shape.children != PAPERS_CHILDREN or not 1 < shape.depth < PAPERS_DEPTH:
        return Subsection()
    budgets = range(shape.depth, expansions_in(shape.children, shape.depth) + 1)
    simulated = simulator.curves(trees, shape.depth, budgets)
    rows = list(_rows(group, shape.depth, simulated))
    for row in (row for row in rows if row["metric"] in simulator.rates):
        row["measured"] = measured[Setting(row["policy"], PAPERS_REWARD, row["expansions"])][row["metric"]].value
    is_off, sentence = _check(simulated, measured, simulator.rates, margins)
    if is_off:
        sentence += " A gap lies beyond its margin, so the paper's size is not simulated."
    else:
        rows += _rows(group, PAPERS_DEPTH, simulator.curves(trees, PAPERS_DEPTH, PAPERS_BUDGETS))
        sentence += " It is run at the paper's size too, and gives no verdict."
    fullest = ((shape.depth, budgets[-1]), (PAPERS_DEPTH, PAPERS_BUDGETS[-1]))
    shown = [_shown(row) for row in rows if (row["depth"], row["expansions"]) in fullest]
    caption = (
        "A simulation, which gives no verdict. The reward is the paper's; rates are in %. The CSV has more budgets. "
        f"{INTERVAL_NOTE} They leave out any error of the simulation's own model."
    )
    return Subsection([sentence], [Table("search_simulation", caption, rows, shown)])
