"""Study 2: each method's scores under both judges."""

from citeaudit.exhibits.charts import Chart, Panel, Point
from citeaudit.exhibits.numbers import interval
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Linked, Row, Table
from citeaudit.rerun.compare import comparisons
from citeaudit.rerun.compare.estimates import ESTIMATE_COLUMNS, INTERVAL_NOTE, Estimates, records
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns
from citeaudit.rerun.studies.search.metrics import INDEPENDENT, LENGTHS
from citeaudit.rerun.studies.search.settings import Search
from citeaudit.scoring.answers.metrics import CITATION_METRICS, CORRECTNESS
from citeaudit.text import count, listed

_COPIED = "This run did not measure the judges: their table is that of the published study."
CELL_COLUMNS = ["dataset", "model", "method", *ESTIMATE_COLUMNS]


def describe(run: SearchRuns, group: Group, estimates: Estimates, judges: str, revision: int) -> Subsection:
    rows = records(estimates.table)
    correctness, present = CORRECTNESS[run.task], next(iter(group.systems.values()))
    metrics = [
        name + suffix
        for suffix in ("", INDEPENDENT)
        for name in [correctness, *CITATION_METRICS]
        if name + suffix in present
    ]
    shown = [
        {"method": method}
        | {m.replace("_", " "): Linked(estimates.shown(System(method), m)).to(method=method, order=m) for m in metrics}
        | {m.replace("_", " "): estimates.shown(System(method), m) for m in LENGTHS[:3]}
        for method in run.methods
    ]
    caption = f"Each method's scores, in %, and its mean numbers of words and statements. {judges} {INTERVAL_NOTE}"
    table = Table("search_cells", caption, rows, shown, CELL_COLUMNS)
    points = [
        Point(row["metric"], row["method"], row["value"], row["low"], row["high"])
        for row in rows
        if row["metric"] in (correctness, "citation_recall", "citation_recall" + INDEPENDENT)
    ]
    caption = "Each method's scores, with 95% intervals."
    chart = Chart("search_methods", caption, "forest", "score (%)", [Panel(group.title, points)], factor=100)
    sentences = [
        f"In %, {method} scores {listed([f'{estimates.shown(System(method), m)} on {m}' for m in metrics[:3]])}."
        for method in ("think-cite", "vanilla", "copy-passage")
        if method in run.methods
    ]
    if revision == 1 and "think-cite" in run.methods:
        sentences.append(
            "This is revision 1 of our search, which is not the authors': a node sees only its own passages, and an "
            "answer of the greatest length cannot win. Set search.tree.revision to 2."
        )
    if failed := int(sum(samples["failed"].numerators.sum() for samples in group.systems.values())):
        first = next((f" The first: {why}." for cell in run.methods.values() if (why := cell.quotes.get("error"))), "")
        answers = group.questions * len(group.systems)
        sentences.append(f"{failed} of {count(answers, 'answer')} failed, and score 0.{first}")
    return Subsection(sentences, [chart, table])


def gains_by_judge(run: SearchRuns, group: Group, search: Search, margins: dict[str, float]) -> Subsection:
    others = [method for method in run.methods if method != "vanilla"]
    if "vanilla" not in run.methods or not others:
        return Subsection()
    rows, shown = [], {method: {"against vanilla": method} for method in others}
    judges = {"": "the reward's judge"} | ({INDEPENDENT: "the independent judge"} if search.independent_judge else {})
    for name in CITATION_METRICS:
        for suffix, judge in judges.items():
            metric = name + suffix
            pairs = [Contrast.of(System("vanilla"), System(method)) for method in others]
            for row in comparisons.compare(group, "gains-by-judge", metric, pairs, margins.get(metric)):
                rows.append(row | {"judge": search.independent_judge if suffix else search.judge})
                shown[row["b"]][f"{name.replace('_', ' ')}, {judge}"] = comparisons.shown_difference(group, row)
    cut, verdicts = (sum(cell.notes[key] for cell in run.methods.values()) for key in ("cut", "verdicts"))
    caption = (
        "Gains over vanilla in points, by each judge, with paired 95% intervals (* approximate). The premise "
        f"was cut to fit in {cut:,} of {count(verdicts, 'verdict')}."
    )
    sentences = []
    if "think-cite" in shown and search.independent_judge:
        own, independent = (shown["think-cite"][f"citation recall, {judge}"] for judge in judges.values())
        sentences.append(
            "Is the reward grading itself? Against vanilla, think-cite's citation recall differs by "
            f"{own} points for the judge that it optimised, and by {independent} for the independent one."
        )
    return Subsection(sentences, [Table("search_gains_by_judge", caption, rows, list(shown.values()))])


def judges_section(measured: list[Row], copied: bool) -> Section:
    shown = [
        {"judge": row["judge"], "claims": str(row["claims"])}
        | {name: interval(row[name], row[f"{name}_low"], row[f"{name}_high"], 2) for name in ("auc", "kappa")}
        | {"premises cut": f"{row['premises_cut']} of {row['pairs']}"}
        for row in measured
    ]
    caption = (
        "Each judge against the labels of WiCE's annotators (Kamoi et al.), with 95% bootstrap intervals over claims."
    )
    return Section("The judges", [_COPIED] * copied, [Table("judges", caption, measured, shown)])
