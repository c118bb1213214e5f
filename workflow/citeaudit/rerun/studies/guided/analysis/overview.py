"""Study 1: the paper's tables and figure as our run gives them."""

from itertools import combinations

import pandas as pd

from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Linked, Row, Table
from citeaudit.rerun.compare.estimates import ESTIMATE_COLUMNS, INTERVAL_NOTE, Estimates, records
from citeaudit.rerun.compare.findings import RunFindings, Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.studies.guided.analysis.questions import OUTCOMES
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.scoring.replies.baselines import BASELINES, baseline_samples
from citeaudit.stats.controls import failing, in_words
from citeaudit.stats.paired import paired_difference
from citeaudit.text import count

CELL_COLUMNS = ["dataset", "model", "backend", "turns", *ESTIMATE_COLUMNS]
_PAPERS_ARMS = ("none", "outlines", "lmfe", "xgrammar")
_OF_CITING = ["success", "cites", "success_given_citation", "valid_success", "hallucination"]
_OVERVIEW = [*_OF_CITING, "valid", "truncated", "fabricated", "fabricated_listed", "answer_f1", "judged_correct"]
_COUNTED_IN = {
    "false_positives_per_reference": "hallucination",
    "fabricated_per_reference": "fabricated",
    "success_given_citation": "success",
}
_FALSE_POSITIVES = {"false_positives_per_reference": "not gold", "fabricated_per_reference": "not in the context"}


def _linked(estimates: Estimates, arm: str, turns: int, metric: str) -> Linked:
    outcome = _COUNTED_IN.get(metric, metric if metric in OUTCOMES else "any")
    order = (
        "lowest answer F1" if metric == "answer_f1" else "most wrong IDs" if metric in _FALSE_POSITIVES else "as asked"
    )
    among = "replies that cite" if metric == "success_given_citation" else "all questions"
    shown = Linked(estimates.shown(System(arm, turns), metric))
    return shown.to(turns=turns, arm=arm, among=among, outcome=outcome, order=order)


def describe(run: GuidedRuns, group: Group, estimates: Estimates) -> Subsection:
    metrics = [metric for metric in _OVERVIEW if metric in next(iter(group.systems.values()))]
    shown = [
        {"turns": str(turns), "arm": arm} | {metric: _linked(estimates, arm, turns, metric) for metric in metrics}
        for turns in run.turns
        for arm in run.arms
    ]
    caption = f"The main metrics of each cell, in %. {INTERVAL_NOTE}"
    sentences = [
        f"With {count(turns, 'example turn')}, {what} is {_range_of(estimates, run.arms, turns, metric)}."
        for turns in dict.fromkeys([run.turns[0], run.turns[-1]])
        for metric, what in (
            ("valid", "the % of replies that were whole, valid JSON"),
            ("cites", "the % that cited any ID"),
            ("success", "the % that cited a gold ID and no other (success)"),
        )
    ]
    return Subsection(sentences, [Table("guided_cells", caption, records(estimates.table), shown, CELL_COLUMNS)])


def _range_of(estimates: Estimates, arms: list[str], turns: int, metric: str) -> str:
    """The unguided arm, then the lowest and the highest of the guided ones."""
    shown = {arm: estimates.shown(System(arm, turns), metric) for arm in arms}
    guided = sorted(set(arms) - {"none"}, key=lambda arm: (estimates.of[System(arm, turns), metric].value, arm))
    parts = [f"{shown['none']} unguided"] if "none" in shown else []
    if guided and shown[guided[0]] == shown[guided[-1]]:
        parts.append(f"{shown[guided[0]]} in every guided arm")
    elif guided:
        parts.append(f"from {shown[guided[0]]} under {guided[0]} to {shown[guided[-1]]} under {guided[-1]}")
    return ", and ".join(parts)


def _panel(title: str, run: GuidedRuns, estimates: Estimates, metric: str) -> Panel:
    group, bars = estimates.group, []
    for system in group.systems:
        found, failed = estimates.of[system, metric], failing(group.controls_of(system), metric)
        bars.append(Point(system.arm, str(system.turns), found.value, found.low, found.high, bool(failed)))
    lines = [
        (BASELINES[name], own[metric].value) for name, own in baseline_samples(run.layouts).items() if metric in own
    ]
    return Panel(title, bars, lines=lines)


def papers_exhibits(run: GuidedRuns, group: Group, estimates: Estimates) -> Subsection:
    shown = [
        {"an ID that is": reading, "turns": str(turns)}
        | {arm: _linked(estimates, arm, turns, metric) for arm in run.arms}
        for metric, reading in _FALSE_POSITIVES.items()
        for turns in run.turns
    ]
    caption = (
        "The paper's Table III as this run gives it, with the unguided column that it lacks: false positives per "
        "100 gold references. The paper does not say which IDs are false, so both readings are given. An arm that "
        f"cites nothing scores 0, so read it beside recall. {INTERVAL_NOTE}"
    )
    own = records(pd.concat(estimates.table[estimates.table.metric == metric] for metric in _FALSE_POSITIVES))
    table = Table("rerun_table_3", caption, own, shown, CELL_COLUMNS)
    panel = _panel(group.title, run, estimates, "reference_recall")
    caption = (
        "The paper's Figure 1 as this run gives it: gold references that were cited, with 95% intervals. The lines "
        "cite one passage with no model; a reply that lists several can pass them without reading."
    )
    chart = Chart("rerun_figure_1", caption, "bars", "correct references (%)", [panel], "example turns", 100)
    panels = [
        Panel(f"IDs that are {what}", _panel("", run, estimates, m).points) for m, what in _FALSE_POSITIVES.items()
    ]
    caption = "False positives under each reading, with 95% intervals."
    label = "IDs per 100 gold references"
    wrong = Chart("rerun_false_positives", caption, "bars", label, panels, "example turns", 100, group.title)
    return Subsection([], [chart, wrong, table])


def extrapolation(run: GuidedRuns, group: Group, queries: int) -> Subsection:
    rows: list[Row] = []
    for turns in run.turns:
        for a, b in combinations([arm for arm in _PAPERS_ARMS if arm in run.arms], 2):
            found = paired_difference(*(group.systems[System(arm, turns)]["missed_per_query"] for arm in (a, b)))
            scaled = {
                "extra_missed": found.difference * queries,
                "low": found.low * queries,
                "high": found.high * queries,
            }
            failed = group.failed(Contrast.of(System(a, turns), System(b, turns)), "missed_per_query")
            rows.append(
                group.key
                | {"turns": turns, "a": a, "b": b, "queries": queries, **scaled, "n": found.n, "method": found.method}
                | {"failed_controls": in_words(failed)}
            )
    shown = [
        {"turns": str(row["turns"]), "a": row["a"], "b": row["b"]}
        | {
            "missed by b, less by a": interval(row["extra_missed"], row["low"], row["high"], 0, sign=True)
            + row["method"].mark
        }
        | {"failed controls": row["failed_controls"]}
        for row in rows
    ]
    sentences = [
        f"Over {queries:,} such queries with {count(run.turns[0], 'example turn')}, XGrammar would miss "
        f"{row['missed by b, less by a']} references against LMFE."
        if not row["failed controls"]
        else f"No gap between XGrammar and LMFE is carried over to {queries:,} queries: {row['failed controls']}."
        for row in shown
        if (row["turns"], row["a"], row["b"]) == (str(run.turns[0]), "lmfe", "xgrammar")
    ]
    caption = (
        f"The paired difference in missed references, times {queries:,} queries, with its 95% interval (* approximate)."
    )
    return Subsection(sentences, [Table("rerun_extrapolation", caption, rows, shown)] if rows else [])


def _main_result(run: GuidedRuns, found: RunFindings) -> Chart:
    """The paper's three backends and no guidance, on form and on substance."""
    panels = []
    for metric, title in (
        ("valid", "Replies that are JSON of the right shape"),
        ("success", "Replies that cite the right passage alone"),
    ):
        whole = _panel(title, run, found.estimates, metric)
        points = [point for point in whole.points if point.series in _PAPERS_ARMS] or whole.points
        lines = [line for line in whole.lines if line[0] in (BASELINES["random"], BASELINES["bm25"])]
        panels.append(Panel(title, points, lines=lines))
    caption = f"{found.group.title}, with 95% intervals. The lines cite one passage with no model."
    return Chart(
        "guided_main_result", caption, "bars", "replies (%)", panels, "examples in the prompt", 100, side_by_side=True
    )


def across_runs(runs: list[tuple[GuidedRuns, RunFindings]]) -> list[Section]:
    """Figures with a panel for each greedy run. The first run has a figure of its own."""
    greedy, charts = [(run, found) for run, found in runs if not found.group.seeds], list[Table | Chart]()
    for name, metric, what in (
        ("guided_overview", "success", "cite a gold ID and no other"),
        ("guided_validity", "valid", "are whole, valid JSON"),
    ):
        panels = [_panel(found.group.title, run, found.estimates, metric) for run, found in greedy]
        lines = " The lines cite one passage with no model." * any(panel.lines for panel in panels)
        caption = f"Replies that {what}, with 95% intervals.{lines}"
        charts.append(Chart(name, caption, "bars", f"{metric} (%)", panels, "example turns", 100))
    if not greedy:
        return []
    return [Section("Guided decoding at a glance", [], [_main_result(*greedy[0]), *charts])]
