"""Whether R_g on the start of an answer foretells the quality of the whole."""

import math
from dataclasses import asdict

from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.rulings import rerun_row
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import FINAL, REWARDS
from citeaudit.scoring.answers.metrics import CORRECTNESS
from citeaudit.stats.agreement import agreement, spearman
from citeaudit.text import listed

# Below this, a bootstrap of a correlation is too rough to rest a verdict on.
QUESTIONS_FOR_A_VERDICT = 30


def _correlations(cell: Scored, metrics: list[str]) -> list[Row]:
    # Depth by depth, so that both metrics use its resamples while they are at hand.
    rows = [
        {"depth": int(depth), "quality": metric}
        | asdict(agreement(spearman, rewards.numerators, cell.views[FINAL][metric].only(rewards.ids).numerators))
        for depth, rewards in cell.views[REWARDS].items()
        for metric in metrics
    ]
    return sorted(rows, key=lambda row: (metrics.index(row["quality"]), row["depth"]))


def _shown(row: Row) -> str:
    return interval(row["value"], row["low"], row["high"], 2, sign=True)


def describe(run: SearchRuns, group: Group, pair: str) -> tuple[Subsection, list[Row]]:
    correctness, rows = CORRECTNESS[run.task], list[Row]()
    for method, cell in run.methods.items():
        if method == "think-cite" or ":form=" in method:
            where = group.key | {"search": method, "form": cell.notes["form"], "pair": pair}
            rows += [where | row for row in _correlations(cell, [correctness, "citation_recall"])]
    if not rows:
        return Subsection(), []
    caption = (
        "Spearman's correlation between R_g on the chosen answer's first sentences and that answer's final quality, "
        "with 95% bootstrap intervals over questions. R_g helped to choose these answers, which narrows its range. "
        f"It is from {pair}."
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
    reason += f" R_g is from {pair}."
    enough = [row for row in own if row["n"] >= QUESTIONS_FOR_A_VERDICT]
    verdict = "inconclusive"
    if not enough:
        reason += f" A verdict needs at least {QUESTIONS_FOR_A_VERDICT} questions at a depth."
    elif all(row["low"] > 0 for row in enough):
        verdict = "supported"
    elif all(row["high"] < 0 for row in enough):
        verdict = "contradicted"
    part = Subsection([f"Does R_g measure progress? {reason}"], [Table("reward_progress", caption, rows, shown)])
    return part, [rerun_row(group, "reward-tracks-progress", verdict, reason, "reward_progress")]
