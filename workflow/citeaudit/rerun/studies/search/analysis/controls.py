"""Study 2's controls: can the judges read, does the tree branch, and can a search find a better answer at all?"""

from collections.abc import Iterator
from dataclasses import replace
from math import nan

import numpy as np

from citeaudit.exhibits.numbers import interval
from citeaudit.rerun.compare.groups import FAILED_AT_MOST, Group
from citeaudit.rerun.studies.search.analysis.node_scores import whole_trees
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import FINAL, TREES
from citeaudit.rerun.studies.search.methods import CITE_FIRST, WHOLE_TREE, is_search
from citeaudit.rerun.studies.search.metrics import SEARCH_METRICS
from citeaudit.scoring.answers.metrics import CORRECTNESS, JUDGED
from citeaudit.stats.controls import Control
from citeaudit.stats.intervals import Estimate, IntervalMethod, estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.stats.samples import RATE, Scores, collect

COPIED_AT_LEAST, WRONG_AT_MOST, SENTENCES, DEPTH = 0.95, 0.10, 10, 2
_UNMEASURED = Estimate(nan, nan, nan, 0, IntervalMethod.NONE)


def _of_judge(run: SearchRuns, judge: str, suffix: str) -> Iterator[Control]:
    gates = frozenset(name + suffix for name in (*JUDGED, "supported_statements"))
    for name, low, high, needs in (
        ("copy-passage", COPIED_AT_LEAST, 1, f"citation recall >= {COPIED_AT_LEAST}"),
        ("wrong-passage", 0, WRONG_AT_MOST, f"citation recall <= {WRONG_AT_MOST}"),
    ):
        # A list's statement is its question and an item, which no copied text makes true.
        if name not in run.methods or run.task == "qampari":
            yield Control(name, judge, _UNMEASURED, needs, False, f"{name} was not run on answers in prose", gates)
            continue
        scores = run.methods[name].views[FINAL]
        found, failed = estimate(scores["citation_recall" + suffix]), scores["failed"].value > 0
        detail = f"citation recall is {found.value:.1%} on {run.empty.dataset}" + failed * ", where questions failed"
        yield Control(name, judge, found, needs, low <= found.value <= high and not failed, detail, gates)


def _tree_sizes(run: SearchRuns) -> Iterator[Control]:
    needs = f"median distinct sentences >= {SENTENCES} and median depth >= {DEPTH}"
    for method, cell in run.methods.items():
        if not (trees := cell.views.get(TREES)) and is_search(method):
            detail = "the sizes of its trees were not stored"
            yield Control("tree-size", method, _UNMEASURED, needs, False, detail, frozenset(SEARCH_METRICS))
        elif trees:
            sizes, depth = trees["sentences"].numerators, np.median(trees["depth"].numerators)
            size = float(np.median(sizes))
            found = Estimate(size, float(sizes.min()), float(sizes.max()), len(sizes), IntervalMethod.NONE)
            detail = f"the median tree scores {size:g} distinct sentences, to depth {depth:g}"
            passed = bool(size >= SENTENCES and depth >= DEPTH)
            yield Control("tree-size", method, found, needs, passed, detail, frozenset(SEARCH_METRICS), -size)


def _failed_nodes(run: SearchRuns) -> Iterator[Control]:
    if cell := run.methods.get(WHOLE_TREE):
        counts: dict[str, Scores] = {
            question: {"failed": (sum(own["failed"] for own in tree.nodes.values()), len(tree.nodes))}
            for question, tree in whole_trees(cell).items()
        }
        found = estimate(collect([counts], {"failed": RATE})["failed"])
        needs, detail = f"share of nodes <= {FAILED_AT_MOST}", f"a call failed in {found.value:.1%} of the nodes"
        passed = found.value <= FAILED_AT_MOST
        yield Control("failed-nodes", WHOLE_TREE, found, needs, passed, detail, frozenset(SEARCH_METRICS))


def _gain(run: SearchRuns, base: str, method: str, metric: str) -> tuple[Estimate, str]:
    if not {base, method} <= run.methods.keys():
        return _UNMEASURED, f"{method} and {base} were not both run"
    gain = paired_difference(*(run.methods[name].views[FINAL][metric] for name in (base, method)))
    detail = f"it gains {interval(gain.difference, gain.low, gain.high, 1, 100, sign=True)} points"
    return Estimate(gain.difference, gain.low, gain.high, gain.n, gain.method), detail


def _chosen_citations(run: SearchRuns, judge: str, suffix: str) -> Control:
    """The two methods write the same sentences, so only their citations differ."""
    metric = "citation_precision" + suffix
    found, detail = _gain(run, CITE_FIRST, "no-search", metric)
    needs = f"a gain of no-search in citation precision over {CITE_FIRST} whose interval is above 0"
    return Control(CITE_FIRST, judge, found, needs, found.low > 0, detail, frozenset({metric}))


def _oracle(run: SearchRuns) -> Control:
    metric = CORRECTNESS[run.task]
    found, detail = _gain(run, "no-search", "oracle-reward", metric)
    needs, gates = (
        f"a gain in {metric} over no-search whose interval is above 0",
        {metric, "em_hit", "qampari_precision"},
    )
    return Control("oracle-reward", "oracle-reward", found, needs, found.low > 0, detail, frozenset(gates))


def controlled(run: SearchRuns, runs: list[SearchRuns], judges: dict[str, str]) -> Group:
    """`judges` are by the suffix of their metrics. A run that cannot try them takes another run's trial."""
    tried = [one for one in [run, *runs] if one.task != "qampari" and "copy-passage" in one.methods]
    of_judges = [c for suffix, judge in judges.items() for c in _of_judge([*tried, run][0], judge, suffix)]
    if run.methods.keys() & {CITE_FIRST, WHOLE_TREE}:
        of_judges += [_chosen_citations(run, judge, suffix) for suffix, judge in judges.items()]
    sizes = list(_tree_sizes(run))
    oracle = [_oracle(run)] if sizes else []
    bearing = [replace(c, applies_to=frozenset(run.methods)) for c in of_judges]
    bearing += [replace(c, applies_to=frozenset(size.arm for size in sizes)) for c in oracle]
    return replace(run.group(), controls=[*bearing, *sizes, *_failed_nodes(run)])
