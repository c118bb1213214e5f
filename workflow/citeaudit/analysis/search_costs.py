"""What the search costs, and what the cost buys."""

from dataclasses import asdict

from citeaudit.analysis.groups import Group, Part
from citeaudit.analysis.names import INDEPENDENT
from citeaudit.analysis.search_runs import Answers, SearchRuns
from citeaudit.attribution.metrics import CORRECTNESS
from citeaudit.records.types import Cost
from citeaudit.report.charts import Chart, Panel, Point
from citeaudit.report.numbers import interval, number
from citeaudit.report.tables import Row, Table
from citeaudit.stats.intervals import estimate

_BASELINES = ("vanilla", "rerank", "closed-book", "copy-passage", "no-search")


def _mean_cost(answers: Answers, role: str, iteration: int = -1) -> dict[str, float]:
    total = sum((record.answers[iteration].costs.get(role, Cost()) for record in answers.records), Cost())
    return {name: value / len(answers.records) for name, value in total}


def costs(run: SearchRuns, group: Group) -> Part:
    rows: dict[str, Row] = {}
    for method, answers in run.methods.items():
        policy, reward, judge = (_mean_cost(answers, role) for role in ("policy", "reward", "judge"))
        rows[method] = {
            "policy_calls": policy["calls"],
            "prompt_tokens": policy["prompt_tokens"],
            "generated_tokens": policy["output_tokens"],
            "reward_calls": reward["calls"],
            "judge_calls": judge["calls"],
            "scoring_tokens": reward["prompt_tokens"] + judge["prompt_tokens"],
            "seconds": policy["seconds"] + reward["seconds"] + judge["seconds"],
        }
    sentences = []
    if "think-cite" in rows and (one_answer := rows.get("vanilla", {}).get("generated_tokens")):
        for row in rows.values():
            row["matching_samples"] = row["generated_tokens"] / one_answer
        ours = rows["think-cite"]
        rerank = f"; rerank generates {number(rows['rerank']['matching_samples'])} times" if "rerank" in rows else ""
        sentences.append(
            f"What does the search cost? It generates {number(ours['generated_tokens'], 0)} tokens a question, "
            f"{number(ours['matching_samples'])} times as many as vanilla{rerank}."
        )
    caption = (
        "The mean cost of a question, counted as if nothing were cached. Seconds are those of each call when it was "
        "first made, in a batch. Matching samples is how many vanilla answers generate as many tokens."
    )
    shown = [
        {"method": method} | {key.replace("_", " "): number(value) for key, value in row.items()}
        for method, row in rows.items()
    ]
    return Part(
        sentences, [Table("search_costs", caption, [group.key | {"method": m} | row for m, row in rows.items()], shown)]
    )


def quality_against_tokens(run: SearchRuns, group: Group) -> Part:
    if "think-cite" not in run.methods:
        return Part()
    iterations = len(run.methods["think-cite"].records[0].answers)
    stages = [("think-cite", i) for i in range(iterations)] + [(name, -1) for name in _BASELINES if name in run.methods]
    wanted = (CORRECTNESS[run.task], "citation_recall", "citation_recall" + INDEPENDENT)
    panels = {metric: Panel(metric, []) for metric in wanted if metric in group.systems["think-cite"]}
    rows, shown = [], []
    for method, iteration in stages:
        samples, tokens = (
            run.methods[method].samples(iteration),
            _mean_cost(run.methods[method], "policy", iteration)["output_tokens"],
        )
        where = {"method": method, "iterations": iteration + 1 or None, "generated_tokens": tokens}
        shown.append({"method": method, "iterations": str(iteration + 1 or ""), "generated tokens": number(tokens)})
        for metric, panel in panels.items():
            found = estimate(samples[metric])
            values = asdict(found)
            rows.append(group.key | where | {"metric": metric, "interval": values.pop("method")} | values)
            shown[-1][metric] = interval(found.value, found.low, found.high, 1, 100)
            panel.points.append(Point(method, tokens, found.value, found.low, found.high))
    caption = (
        "Quality against generated tokens, with 95% intervals: one stored tree after each iteration, and the baselines."
    )
    chart = Chart(
        "search_iterations",
        caption,
        "curves",
        "score (%)",
        list(panels.values()),
        "generated tokens a question",
        100,
        group.title,
    )
    return Part([], [chart, Table("search_iterations", caption, rows, shown)])
