"""Whether R_g on the start of an answer foretells the quality of the whole."""

import math
from collections import defaultdict
from dataclasses import asdict

from citeaudit.analysis.comparisons import rerun_row
from citeaudit.analysis.groups import Group, Part
from citeaudit.analysis.search_runs import Answers, SearchRuns
from citeaudit.attribution.metrics import CORRECTNESS
from citeaudit.records.types import SearchRecord
from citeaudit.report.numbers import interval
from citeaudit.report.tables import Row, Table
from citeaudit.stats.agreement import agreement, spearman
from citeaudit.text import listed

# Below this, a bootstrap of a correlation is too rough to rest a verdict on.
QUESTIONS_FOR_A_VERDICT = 30


def prefix_rewards(record: SearchRecord) -> list[float]:
    """R_g after each sentence of the answer that was chosen."""
    rewards, position = [], record.answers[-1].node
    while position is not None:
        node = record.tree[position]
        if node.step and node.step.generation_reward is not None:
            rewards.append(node.step.generation_reward)
        position = node.parent
    return rewards[::-1]


def _correlations(answers: Answers, metrics: list[str]) -> list[Row]:
    scores, by_depth = answers.scores(), defaultdict[int, dict[str, float]](dict)
    for record in answers.records:
        for depth, reward in enumerate(prefix_rewards(record), 1):
            by_depth[depth][record.id] = reward
    return [
        {"depth": depth, "quality": metric}
        | asdict(agreement(spearman, list(rewards.values()), [scores[name][metric] for name in rewards]))  # type: ignore[misc]
        for metric in metrics
        for depth, rewards in sorted(by_depth.items())
    ]


def _shown(row: Row) -> str:
    return interval(row["value"], row["low"], row["high"], 2, sign=True)


def describe(run: SearchRuns, group: Group) -> tuple[Part, list[Row]]:
    correctness, rows = CORRECTNESS[run.task], list[Row]()
    for method, answers in run.methods.items():
        if (method == "think-cite" or ":form=" in method) and (reward := answers.job.procedure.generation_reward):
            where = group.key | {"search": method, "form": reward.form}
            rows += [where | row for row in _correlations(answers, [correctness, "citation_recall"])]
    if not rows:
        return Part(), []
    caption = (
        "Spearman's correlation between R_g on the chosen answer's first sentences and that answer's final quality, "
        "with 95% bootstrap intervals over questions. R_g helped to choose these answers, which narrows its range."
    )
    shown = [
        {key: str(row[key]) for key in ("form", "quality", "depth", "n")} | {"correlation": _shown(row)} for row in rows
    ]
    own = [
        row
        for row in rows
        if (row["search"], row["quality"]) == ("think-cite", correctness) and not math.isnan(row["value"])
    ]
    found = listed([f"{_shown(row)} at depth {row['depth']} (n = {row['n']})" for row in own])
    reason = f"R_g's correlation with {correctness} is {found or 'undefined, since too few answers vary'}."
    enough = [row for row in own if row["n"] >= QUESTIONS_FOR_A_VERDICT]
    verdict = "inconclusive"
    if not enough:
        reason += f" A verdict needs at least {QUESTIONS_FOR_A_VERDICT} questions at a depth."
    elif all(row["low"] > 0 for row in enough):
        verdict = "supported"
    elif all(row["high"] < 0 for row in enough):
        verdict = "contradicted"
    part = Part([f"Does R_g measure progress? {reason}"], [Table("reward_progress", caption, rows, shown)])
    return part, [rerun_row(group, "reward-tracks-progress", verdict, reason)]
