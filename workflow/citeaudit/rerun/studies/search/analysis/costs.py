"""What the search costs, and what the cost buys."""

from dataclasses import asdict

from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import interval, number
from citeaudit.exhibits.tables import Row, Table
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.analysis.scoring import COSTS, FINAL
from citeaudit.rerun.studies.search.methods import BADLY_CITING, is_search
from citeaudit.rerun.studies.search.metrics import INDEPENDENT
from citeaudit.scoring.answers.metrics import CORRECTNESS
from citeaudit.stats.intervals import estimate


def costs(run: SearchRuns, group: Group) -> Subsection:
    rows: dict[str, Row] = {}
    for method, cell in run.methods.items():
        timed = run.timed[method].views[COSTS]["seconds"] if method in run.timed else None
        rows[method] = {name: sample.value for name, sample in cell.views[COSTS].items()}
        rows[method] |= {"seconds": timed and timed.value, "questions_timed": len(timed.ids) if timed else 0}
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
        "The mean cost of a question, counted as if nothing were cached. Seconds are from the first questions, "
        "answered again with reuse off. Matching samples is how many vanilla answers generate as many tokens."
    )
    shown = [
        {"method": method}
        | {key.replace("_", " "): number(value, 0 if isinstance(value, int) else 1) for key, value in row.items()}
        for method, row in rows.items()
    ]
    return Subsection(
        sentences, [Table("search_costs", caption, [group.key | {"method": m} | row for m, row in rows.items()], shown)]
    )


def quality_against_tokens(run: SearchRuns, group: Group) -> Subsection:
    if "think-cite" not in run.methods:
        return Subsection()
    stages = [("think-cite", view) for view in run.methods["think-cite"].views if view.isdecimal()]
    stages += [(name, FINAL) for name in run.methods if not is_search(name) and name not in BADLY_CITING]
    wanted = (CORRECTNESS[run.task], "citation_recall", "citation_recall" + INDEPENDENT)
    panels = {metric: Panel(metric, []) for metric in wanted if metric in run.methods["think-cite"].views[FINAL]}
    rows, shown = [], []
    for method, stage in stages:
        views, iterations = run.methods[method].views, None if stage == FINAL else int(stage)
        samples, tokens = views[stage], views[stage if iterations else COSTS]["generated_tokens"].value
        where = {"method": method, "iterations": iterations, "generated_tokens": tokens}
        shown.append({"method": method, "iterations": str(iterations or ""), "generated tokens": number(tokens)})
        for metric, panel in panels.items():
            found = estimate(samples[metric])
            values = asdict(found)
            rows.append(group.key | where | {"metric": metric, "interval": values.pop("method")} | values)
            shown[-1][metric] = interval(found.value, found.low, found.high, 1, 100) + found.method.mark
            panel.points.append(Point(method, tokens, found.value, found.low, found.high))
    caption = (
        "Quality against generated tokens, with 95% intervals (* approximate): one stored tree after each "
        "iteration, and the baselines."
    )
    tokens_label = "generated tokens a question"
    chart = Chart(
        "search_iterations", caption, "curves", "score (%)", [*panels.values()], tokens_label, 100, group.title
    )
    return Subsection([], [chart, Table("search_iterations", caption, rows, shown)])
