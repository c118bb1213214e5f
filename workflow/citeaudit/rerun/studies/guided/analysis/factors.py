"""The reviews' open questions on study 1: guidance or turns, the regex, and chance."""

from dataclasses import asdict
from itertools import product, starmap

import numpy as np

from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.comparisons import compare, compare_families, shown_comparisons
from citeaudit.rerun.compare.estimates import long_table, records
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.settings import Statistics
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.scoring.replies.form import EXTRACTORS, Extractor
from citeaudit.stats.intervals import estimate
from citeaudit.text import count

_METRICS = ("success", "valid", "hallucination")


def _contrasts(arm: str, few: int, many: int) -> dict[str, Contrast]:
    none_few, none_many, arm_few, arm_many = starmap(System, product(("none", arm), (few, many)))
    return {
        "guidance": Contrast("none", arm, (none_few, none_many), (arm_few, arm_many), 0.5),
        "turns": Contrast(
            f"{few} turns", f"{many} turns, none and {arm}", (none_few, arm_few), (none_many, arm_many), 0.5
        ),
        "interaction": Contrast(
            f"gain at {few}", f"{arm}'s gain at {many}", (arm_few, none_many), (arm_many, none_few)
        ),
    }


def effects(run: GuidedRuns, group: Group, statistics: Statistics) -> Subsection:
    """A two-by-two design for each guided arm: it or none, with the fewest turns or the most."""
    few, many, arms = run.turns[0], run.turns[-1], [arm for arm in run.arms if arm != "none"]
    if few == many or "none" not in run.arms or not arms:
        return Subsection()
    rows: list[Row] = []
    for metric, effect in product(_METRICS, ("guidance", "turns", "interaction")):
        contrasts = [_contrasts(arm, few, many)[effect] for arm in arms]
        rows += compare(group, effect, metric, contrasts, statistics.margins.get(metric))
    shown = shown_comparisons(group, rows)
    arm = "xgrammar" if "xgrammar" in arms else arms[0]
    guidance, turns, both = (
        f"{row['b - a']} ({'withheld by a failed control' if row['withheld by'] else row['verdict']})"
        for row in shown[arms.index(arm) :: len(arms)][:3]
    )
    sentence = (
        f"Is it the guidance or the example turns? In points of success with {arm}, guidance gives {guidance}, "
        f"going from {few} to {many} turns gives {turns}, and their interaction is {both}."
    )
    caption = (
        f"Guidance (averaged over {few} and {many} turns), example turns (averaged over none and the arm), and their "
        "interaction (how the gain from guidance changes with turns), in points, with paired 95% intervals."
    )
    return Subsection([sentence], [Table("guided_effects", caption, rows, shown)])


def extractors(run: GuidedRuns, chosen: Extractor, statistics: Statistics) -> Subsection:
    """The tests alone are compared here, before any control withholds a verdict."""
    compared = compare_families(run.group(chosen), statistics)
    rows, others, shown = [], [], dict[System, dict[str, str]]()
    for extractor in EXTRACTORS:
        group = run.group(extractor)
        for system, samples in group.systems.items():
            for metric, title in (("extraction_failed", "read nothing"), ("success", "success")):
                found = estimate(samples[metric])
                where = {"backend": system.arm, "turns": system.turns, "extractor": extractor, "metric": metric}
                rows.append(group.key | where | asdict(found))
                cell = interval(found.value, found.low, found.high, 0, 100)
                line = shown.setdefault(system, {"turns": str(system.turns), "arm": system.arm})
                line[f"{extractor}: {title}"] = cell
        if extractor != chosen:
            others += [row | {"extractor": extractor} for row in compare_families(group, statistics)]
    pair = ["family", "metric", "a", "b"]
    theirs = long_table(others, [*pair, "extractor", "verdict"]).rename(columns={"verdict": "verdict_then"})
    ours = long_table(compared, [*run.empty.key, *pair, "verdict"])
    changes = ours.merge(theirs, on=pair, how="right").query("verdict != verdict_then")
    changed = len(changes.drop_duplicates(pair))
    sentence = (
        f"Is it the regex? Before the controls, and under the other two extractors, {changed or 'none'} of "
        f"{count(len(compared), 'verdict')} "
        f"{'changes' if changed < 2 else 'change'} from those of `{chosen}`."
    )
    caption = "Each extractor's failures and successes, in %, with 95% intervals."
    tables = [Table("guided_extractors", caption, rows, list(shown.values()))]
    if changed:
        caption = f"Tests whose outcome another extractor than `{chosen}` changes, before the controls."
        brief = records(changes.drop(columns=list(run.empty.key)))
        tables.append(Table("guided_extractor_changes", caption, records(changes), brief))
    return Subsection([sentence] if compared else [], [*tables])


def seeds(run: GuidedRuns, group: Group, extractor: Extractor) -> Subsection:
    """Grounded is left out: it has another schema, not just another library."""
    backends = [arm for arm in run.arms if arm not in ("none", "grounded")]
    times = len(next(iter(run.cells.values())))
    if times < 2 or len(backends) < 2:
        return Subsection()
    rows: list[Row] = []
    for turns in run.turns:
        samples = [[cell.views[extractor] for cell in run.cells[System(arm, turns)]] for arm in backends]
        for metric in _METRICS:
            values = np.array([[by_metric[metric].value for by_metric in arm] for arm in samples])
            spread = {
                name: float(np.sqrt(values.var(axis, ddof=1).mean()))
                for name, axis in (("sd_between_seeds", 1), ("sd_between_backends", 0))
            }
            rows.append(
                group.key | {"turns": turns, "metric": metric, **spread, "seeds": times, "backends": len(backends)}
            )
    shown = [
        {"turns": str(row["turns"]), "metric": row["metric"]}
        | {f"between {what}": number(row[f"sd_between_{what}"], 1, 100) for what in ("seeds", "backends")}
        for row in rows
    ]
    last = shown[-len(_METRICS)]
    sentence = (
        f"Is it chance? With {count(run.turns[-1], 'example turn')}, success has a standard deviation of "
        f"{last['between seeds']} points between {times} seeds, and {last['between backends']} between "
        f"{len(backends)} backends."
    )
    caption = (
        "Standard deviations in points: between seeds of one backend, and between backends on one seed's random "
        "numbers."
    )
    return Subsection([sentence], [Table("guided_seeds", caption, rows, shown)])
