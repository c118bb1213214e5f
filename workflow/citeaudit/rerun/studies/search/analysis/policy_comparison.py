"""Does the way of searching matter? Each policy is replayed on the same whole trees."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, product

from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.tables import Row, Table
from citeaudit.own_code import load_own
from citeaudit.rerun.compare import comparisons
from citeaudit.rerun.compare.estimates import ESTIMATE_COLUMNS, INTERVAL_NOTE, with_interval
from citeaudit.rerun.compare.findings import COMPARISON_COLUMNS, Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, Samples, System
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.search.analysis import simulated_policies
from citeaudit.rerun.studies.search.analysis.node_scores import whole_trees
from citeaudit.rerun.studies.search.analysis.replays import (
    BEAM,
    BEST_OF_N,
    EXHAUSTIVE,
    FOUND_HIGHEST,
    GREEDY,
    MCTS,
    PAPERS_REWARD,
    RANDOM_PATH,
    REWARD_PARTS,
    TOKENS,
    PolicyReplayer,
    Setting,
)
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import FINAL
from citeaudit.rerun.studies.search.methods import CITE_FIRST, WHOLE_TREE
from citeaudit.rerun.studies.search.metrics import INDEPENDENT, SEARCH_METRICS
from citeaudit.rerun.studies.search.settings import Search
from citeaudit.rerun.studies.search.tree.replay import WholeTree, expansions_in
from citeaudit.scoring.answers.metrics import CORRECTNESS
from citeaudit.stats.controls import failing, in_words
from citeaudit.stats.intervals import estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import COUNT, RATE, Scale, Scores, collect

BEST_LEAF = "best-leaf"
_COLUMNS = ["policy", "reward", "expansions", *ESTIMATE_COLUMNS]


def main_budget(tree: WholeTree) -> int:
    """Half of the tree: 7 of the 13 expansions of three children and three sentences."""
    return max(tree.depth, (expansions_in(tree.children, tree.depth) + 1) // 2)


def _is_compared(setting: Setting, budget: int) -> bool:
    takes_the_whole_tree = setting.policy in (EXHAUSTIVE, BEST_LEAF)
    return setting.reward in (PAPERS_REWARD, "") and (setting.expansions == budget or takes_the_whole_tree)


def _questions(own: list[str], budget: int) -> dict[str, tuple[str, list[tuple[str, str]]]]:
    """By family: what it asks, and its pairs."""
    return {
        "mcts-beats-others": (
            f"Does MCTS beat simpler searches, with up to {budget} expansions each?",
            [(GREEDY, MCTS), (BEAM, MCTS), (BEST_OF_N, MCTS)],
        ),
        "pressing-the-reward": (
            "Does pressing harder on the reward help?",
            [(RANDOM_PATH, GREEDY), (GREEDY, EXHAUSTIVE)],
        ),
    } | ({"own-policies": ("How does your policy compare?", [(MCTS, name) for name in own])} if own else {})


def replayed(trees: dict[str, WholeTree], replayer: PolicyReplayer) -> dict[Setting, Samples]:
    """With the bound, which takes each metric's own best leaf, and so has no reward and no cost."""
    scores = defaultdict[Setting, dict[str, Scores]](dict)
    for question, tree in trees.items():
        for setting, own in replayer.scores(question, tree).items():
            scores[setting][question] = own
        bound = Setting(BEST_LEAF, "", expansions_in(tree.children, tree.depth))
        rates = [metric for metric in replayer.metrics if SEARCH_METRICS[metric].is_rate]
        scores[bound][question] = {metric: max(leaf[metric] for leaf in tree.leaves()) for metric in rates}
    scales = {metric: SEARCH_METRICS[metric] for metric in replayer.metrics} | {TOKENS: COUNT, FOUND_HIGHEST: RATE}
    return {setting: collect([own], scales) for setting, own in scores.items()}


def sibling_agreement(tree: WholeTree, metric: str, parts: Sequence[str]) -> tuple[float, float]:
    """Of the pairs of siblings that can grow, those that a reward ranks as their best leaves do. Ties are left out."""
    siblings = defaultdict(list)
    for address, reward in tree.rewards(parts).items():
        if address and not tree.is_leaf(address):
            siblings[address[:-1]].append((reward, max(one[metric] for one in tree.leaves(address))))
    signs = [(a[0] - b[0]) * (a[1] - b[1]) for own in siblings.values() for a, b in combinations(own, 2)]
    return sum(sign > 0 for sign in signs), sum(sign != 0 for sign in signs)


def _ranking(group: Group, trees: dict[str, WholeTree], metrics: list[str]) -> Subsection:
    rows, shown = [], []
    for (reward, parts), metric in product(REWARD_PARTS.items(), metrics):
        pairs: dict[str, Scores] = {
            name: {metric: sibling_agreement(one, metric, parts)} for name, one in trees.items()
        }
        sample = collect([pairs], {metric: Scale(conditional=True)})[metric]
        found, failed = estimate(sample), in_words(failing(group.controls_of(System(WHOLE_TREE)), metric))
        untied = int(sample.denominators.sum())
        rows.append(
            group.key | {"reward": reward, "metric": metric} | found.row() | {"pairs": untied, "reason": failed}
        )
        agrees = with_interval(found.value, found.low, found.high, sample.scale) + found.method.mark
        where = {"reward": reward, "best leaf by": metric}
        shown.append(where | {"agrees": agrees, "pairs": str(untied), "failed controls": failed})
    caption = (
        "How often a reward ranks two siblings as their best leaves rank, in % of the pairs with no tie. Chance is 50. "
        f"The reward generation is R_g, attribution is R_a, and paper is their sum. {INTERVAL_NOTE}"
    )
    return Subsection([], [Table("search_sibling_ranks", caption, rows, shown)])


def _room(group: Group, metrics: list[str]) -> Subsection:
    """The best leaf is never below greedy's, so a test of that would say nothing."""
    rows, shown, pair = [], [], Contrast.of(System(GREEDY), System(BEST_LEAF))
    for metric in metrics:
        gain, failed = paired_difference(*pair.samples(group.systems, metric)), in_words(group.failed(pair, metric))
        values = {"value": gain.difference, "low": max(gain.low, 0.0), "high": gain.high, "n": gain.n}
        rows.append(group.key | {"metric": metric} | values | {"reason": failed})
        room = with_interval(gain.difference, values["low"], gain.high, group.scale(metric)) + gain.method.mark
        shown.append({"metric": metric, "best leaf less greedy": room, "failed controls": failed})
    caption = (
        "The most that any finished answer of the tree could gain over greedy, in points. The best leaf is chosen by "
        f"the metric itself, so a judge's errors count as gain. {INTERVAL_NOTE}"
    )
    return Subsection([], [Table("search_room_above_greedy", caption, rows, shown)])


def _exhibits(group: Group, samples: dict[Setting, Samples], metrics: list[str], budget: int) -> Subsection:
    rows: list[Row] = []
    shown, panels = [], {metric: Panel(metric, []) for metric in metrics[:2]}
    for setting, own in samples.items():
        found = {metric: estimate(sample) for metric, sample in own.items()}
        for metric, one in found.items():
            rows.append(group.key | setting._asdict() | {"metric": metric, "interval": one.method} | one.row())
        if _is_compared(setting, budget):
            cells = {m: with_interval(e.value, e.low, e.high, own[m].scale) + e.method.mark for m, e in found.items()}
            shown.append({"policy": setting.policy, "expansions": str(setting.expansions)} | cells)
        for metric, panel in panels.items():
            if setting.policy == BEST_LEAF:
                panel.lines.append(("the best leaf", found[metric].value))
            elif setting.reward == PAPERS_REWARD and not setting.policy.startswith(f"{MCTS}:"):
                panel.points.append(Point(setting.policy, found[TOKENS].value, found[metric].value))
    caption = (
        "Each policy on the same trees, with the paper's reward; rates are in %. The CSV has every reward and budget. "
        + INTERVAL_NOTE
    )
    table = Table("search_policies", caption, rows, shown, _COLUMNS)
    caption = (
        "Quality against generated tokens, with the paper's reward. No finished answer can pass the line. "
        "With a small budget MCTS's answer may be unfinished, which can raise its recall. The table has the intervals."
    )
    label = "generated tokens a question"
    chart = Chart("search_policies", caption, "curves", "score (%)", [*panels.values()], label, 100, group.title)
    return Subsection([], [replace(chart, side_by_side=True), table])


def _comparisons(group: Group, metrics: list[str], settings: Settings, budget: int) -> Subsection:
    """The first metric leads."""
    rows, sentences = [], []
    for family, (question, pairs) in _questions(settings.of(Search).policies, budget).items():
        contrasts = [Contrast.of(System(a), System(b)) for a, b in pairs]
        by_metric = [
            comparisons.compare(group, family, metric, contrasts, settings.statistics.margins.get(metric))
            for metric in metrics
        ]
        rows += [row for own in by_metric for row in own]
        sentences.append(f"{question} {comparisons.summary(group, by_metric[0])}")
    caption = (
        "Paired comparisons of the policies, in points, with the paper's reward. Holm's correction is within a family "
        "and metric."
    )
    shown = comparisons.shown_comparisons(group, rows)
    return Subsection(sentences, [Table("search_policy_comparisons", caption, rows, shown, COMPARISON_COLUMNS)])


def describe(run: SearchRuns, group: Group, settings: Settings) -> Subsection:
    if not (cell := run.methods.get(WHOLE_TREE)):
        return Subsection()
    search, trees, correctness = settings.of(Search), whole_trees(cell), CORRECTNESS[run.task]
    unseen = [name for name in ["citation_recall" + INDEPENDENT] if name in cell.views[FINAL]]
    precision = "citation_precision" + (INDEPENDENT if unseen else "")
    own = {name: load_own(name) for name in search.policies}
    withheld = [one for one in failing(group.controls_of(System(WHOLE_TREE)), precision) if one.control == CITE_FIRST]
    judged = ["citation_recall"] if withheld else ["citation_recall", precision]
    replayer = PolicyReplayer([correctness, *unseen, *judged, "words"], search.tree.exploration, own, settings.seed)
    samples, budget = replayed(trees, replayer), main_budget(next(iter(trees.values())))

    # The reward's own judge never leads.
    metrics = [*unseen, correctness, *judged]
    systems = {System(setting.policy): scores for setting, scores in samples.items() if _is_compared(setting, budget)}
    # Every policy's answer is a path of the whole tree, and so rests on its controls.
    names = frozenset(map(str, systems))
    controls = [replace(control, applies_to=names) for control in group.controls_of(System(WHOLE_TREE))]
    of_policies = replace(group, systems=systems, controls=controls)
    simulator = simulated_policies.Simulator(
        [*unseen, "citation_recall"], search.generation_reward.form, search.tree.exploration, settings.seed
    )
    parts = [
        _comparisons(of_policies, metrics, settings, budget),
        _exhibits(group, samples, metrics, budget),
        _room(of_policies, metrics),
        _ranking(group, trees, metrics),
        simulated_policies.describe(group, trees, samples, simulator, settings.statistics.margins),
        Subsection([f"The policies' citation precision is withheld: {in_words(withheld)}."] if withheld else []),
    ]
    return sum(parts, Subsection())
