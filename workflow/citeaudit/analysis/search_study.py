"""Study 2: each method's scores under both judges, and the rest of its analysis."""

from citeaudit.analysis import comparisons, reward_progress, search_costs
from citeaudit.analysis.groups import ESTIMATE_COLUMNS, INTERVAL_NOTE, Estimates, Group, Part, Study
from citeaudit.analysis.names import INDEPENDENT
from citeaudit.analysis.search_runs import SearchRuns, load_search
from citeaudit.attribution import calibration
from citeaudit.attribution.metrics import CORRECTNESS
from citeaudit.config.search import Search
from citeaudit.config.settings import Settings
from citeaudit.records.cells import read_cell
from citeaudit.records.plan import Cell
from citeaudit.records.types import CalibrationRecord
from citeaudit.report.charts import Chart, Panel, Point
from citeaudit.report.numbers import interval
from citeaudit.report.page import Section
from citeaudit.report.tables import Row, Table
from citeaudit.text import count, listed

CELL_COLUMNS = ["dataset", "model", "method", *ESTIMATE_COLUMNS]
_CITATIONS = ["citation_recall", "citation_precision"]


def _overview(run: SearchRuns, group: Group, estimates: Estimates, rows: list[Row], judges: str) -> Part:
    correctness, present = CORRECTNESS[run.task], next(iter(group.systems.values()))
    metrics = [
        name + suffix for suffix in ("", INDEPENDENT) for name in [correctness, *_CITATIONS] if name + suffix in present
    ]
    shown = [
        {"method": method} | {m.replace("_", " "): estimates.shown(method, m) for m in metrics}
        for method in group.systems
    ]
    table = Table("search_cells", f"Each method's scores, in %. {judges} {INTERVAL_NOTE}", rows, shown, CELL_COLUMNS)
    points = [
        Point(row["metric"], row["method"], row["value"], row["low"], row["high"])
        for row in rows
        if row["metric"] in (correctness, "citation_recall", "citation_recall" + INDEPENDENT)
    ]
    chart = Chart(
        "search_methods",
        "Each method's scores, with 95% intervals.",
        "forest",
        "score (%)",
        [Panel(group.title, points)],
        factor=100,
    )
    sentences = [
        f"In %, {method} scores {listed([f'{estimates.shown(method, m)} on {m}' for m in [correctness, *_CITATIONS]])}."
        for method in ("think-cite", "vanilla", "copy-passage")
        if method in group.systems
    ]
    records = [record for answers in run.methods.values() for record in answers.records]
    if failed := [record.error for record in records if record.error]:
        sentences.append(
            f"{len(failed)} of {count(len(records), 'answer')} failed, and score 0. The first: {failed[0]}."
        )
    return Part(sentences, [chart, table])


def _gains_by_judge(run: SearchRuns, group: Group, search: Search, margins: dict[str, float]) -> Part:
    others = [method for method in group.systems if method != "vanilla"]
    if "vanilla" not in group.systems or not others:
        return Part()
    rows, shown = [], {method: {"against vanilla": method} for method in others}
    judges = (
        {"": "the reward's judge", INDEPENDENT: "the independent judge"}
        if search.independent_judge
        else {"": "the reward's judge"}
    )
    for name in _CITATIONS:
        for suffix, judge in judges.items():
            metric = name + suffix
            pairs = [
                ("vanilla", method, group.systems["vanilla"][metric], group.systems[method][metric])
                for method in others
            ]
            for row in comparisons.compare(group, "gains-by-judge", metric, pairs, margins.get(metric)):
                rows.append(row | {"judge": search.independent_judge if suffix else search.judge})
                shown[row["b"]][f"{name.replace('_', ' ')}, {judge}"] = comparisons.shown_difference(row)
    verdicts = [
        v
        for answers in run.methods.values()
        for by_id in answers.verdicts.values()
        for r in by_id.values()
        for v in r.verdicts.values()
    ]
    caption = (
        "Gains over vanilla in points, by each judge, with paired 95% intervals (* approximate). The premise "
        f"was cut to fit in {sum(verdict.cut for verdict in verdicts):,} of {count(len(verdicts), 'verdict')}."
    )
    sentences = []
    if "think-cite" in shown and search.independent_judge:
        own, independent = (shown["think-cite"][f"citation recall, {judge}"] for judge in judges.values())
        sentences.append(
            "Is the reward grading itself? Against vanilla, think-cite's citation recall differs by "
            f"{own} points for the judge that it optimised, and by {independent} for the independent one."
        )
    return Part(sentences, [Table("search_gains_by_judge", caption, rows, list(shown.values()))])


def _judges_section(measured: list[Row]) -> Section:
    shown = [
        {"judge": row["judge"], "claims": str(row["claims"])}
        | {name: interval(row[name], row[f"{name}_low"], row[f"{name}_high"], 2) for name in ("auc", "kappa")}
        | {"premises cut": f"{row['premises_cut']} of {row['pairs']}"}
        for row in measured
    ]
    caption = (
        "Each judge against the labels of WiCE's annotators (Kamoi et al.), with 95% bootstrap intervals over claims."
    )
    return Section("The judges", [], [Table("judges", caption, measured, shown)])


def analyse_search(cells: list[Cell], settings: Settings) -> Study:
    study, search, statistics = Study(), settings.search, settings.statistics
    measured = {
        (name := cell.labels["judge"]): calibration.measure(
            name, cell.pins["models"].get(name), read_cell(cell.path, CalibrationRecord)[1]
        )
        for cell in cells
        if cell.kind == "calibration"
    } or calibration.recorded()
    judges = f"The reward's judge {calibration.in_words(search.judge, measured.get(search.judge))}."
    if second := search.independent_judge:
        judges += f" The independent judge {calibration.in_words(second, measured.get(second))}."
    for run in load_search(cells, search):
        group = run.group()
        estimates, compared = Estimates(group), comparisons.compare_families(group, statistics)
        rows = [row for method in group.systems for row in estimates.rows(method, {"method": method})]
        progress, progress_claims = reward_progress.describe(run, group)
        parts = [
            _overview(run, group, estimates, rows, judges),
            comparisons.describe(compared, statistics),
            _gains_by_judge(run, group, search, statistics.margins),
            progress,
            search_costs.costs(run, group),
            search_costs.quality_against_tokens(run, group),
        ]
        study.estimates += rows
        study.comparisons += compared
        study.parts.append((group, sum(parts, Part())))
        study.reruns += comparisons.rerun_claims(group, compared, statistics) + progress_claims
    if measured:
        study.closing.append(_judges_section(list(measured.values())))
    return study
