"""From study 2's cells to its findings."""

from functools import partial

from citeaudit.exhibits.tables import Row
from citeaudit.rerun.compare import comparisons
from citeaudit.rerun.compare.controls import describe as describe_controls
from citeaudit.rerun.compare.estimates import Estimates
from citeaudit.rerun.compare.findings import Findings, RunFindings, Subsection
from citeaudit.rerun.compare.groups import Group
from citeaudit.rerun.compare.rulings import rerun_claims
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.search.analysis import costs, overview, policy_comparison, reward_progress, reward_ratings
from citeaudit.rerun.studies.search.analysis.controls import controlled
from citeaudit.rerun.studies.search.analysis.questions import cases
from citeaudit.rerun.studies.search.analysis.runs import SearchRuns, search_runs
from citeaudit.rerun.studies.search.analysis.scoring import CLAIMS, score
from citeaudit.rerun.studies.search.metrics import INDEPENDENT
from citeaudit.rerun.studies.search.settings import Search
from citeaudit.scoring.judges import calibration

__all__ = ["analyse", "cases", "score"]

_LIMIT = (
    "Citation scores are a model's verdicts, not people's. Each method was sampled once a question, and the "
    "intervals are over questions."
)


def _analyse(run: SearchRuns, group: Group, settings: Settings, measured: dict[str, Row]) -> RunFindings:
    """`measured` is each judge's agreement with WiCE's labels."""
    search, statistics = settings.of(Search), settings.statistics
    judges = f"The reward's judge {calibration.in_words(search.judge, measured.get(search.judge))}."
    if second := search.independent_judge:
        judges += f" The independent judge {calibration.in_words(second, measured.get(second))}."
    estimates, compared = Estimates(group, "method"), comparisons.compare_families(group, statistics)
    progress, progress_claims = reward_progress.describe(
        run, group, reward_ratings.pair_in_words(search.generation_reward)
    )
    parts = [
        policy_comparison.describe(run, group, settings),
        overview.describe(run, group, estimates, judges, search.tree.revision),
        describe_controls(group, []),
        comparisons.describe(group, compared, statistics),
        overview.gains_by_judge(run, group, search, statistics.margins),
        progress,
        costs.costs(run, group),
        costs.quality_against_tokens(run, group),
    ]
    reruns = rerun_claims(group, compared, statistics) + progress_claims
    return RunFindings(group, estimates, compared, reruns, sum(parts, Subsection()))


def _agreement(cell: Scored) -> Row:
    """A part of format 1 holds the finished figures alone."""
    return cell.notes | calibration.measure(cell.views[CLAIMS]) if cell.views else cell.notes


def analyse(scored: list[Scored], settings: Settings, run: Runner) -> Findings:
    calibrated = [cell for cell in scored if cell.kind == "calibration"]
    judges = {cell.labels.judge: _agreement(cell) for cell in calibrated} or calibration.recorded()
    runs = search_runs([cell for cell in scored if cell.kind == "search"])
    closing = [overview.judges_section(list(judges.values()), copied=not calibrated)] if judges else []
    closing += [reward_ratings.section(reward_ratings.correlations(cell)) for cell in scored if cell.kind == "ratings"]
    search = settings.of(Search)
    pair = (
        f"R_g is from {reward_ratings.pair_in_words(search.generation_reward)}. The paper's is from "
        "LLaMA-3-8B-SFR-Iterative-DPO-R against Llama-3-8B-Instruct; any other pair is a stand-in, whose ratio may "
        "hold instruction tuning as well as DPO."
    )
    names = {"": search.judge} | ({INDEPENDENT: search.independent_judge} if search.independent_judge else {})
    parts = [partial(_analyse, one, controlled(one, runs, names), settings, judges) for one in runs]
    return Findings(run(parts), closing=closing, limits=[_LIMIT, pair])
