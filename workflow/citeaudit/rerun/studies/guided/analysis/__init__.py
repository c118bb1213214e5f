"""From study 1's cells to its findings."""

from dataclasses import replace
from functools import partial

from citeaudit.rerun.compare import comparisons, controls
from citeaudit.rerun.compare.estimates import Estimates
from citeaudit.rerun.compare.findings import Findings, RunFindings, Subsection
from citeaudit.rerun.compare.rulings import StudyRules, rerun_claims
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies.guided.analysis import (
    advice,
    conformance,
    control_tables,
    costs,
    divergences,
    factors,
    interventions,
    mishaps,
    overview,
)
from citeaudit.rerun.studies.guided.analysis.questions import cases
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns, guided_runs
from citeaudit.rerun.studies.guided.analysis.scoring import score
from citeaudit.rerun.studies.guided.grid import CONFORMANCE
from citeaudit.rerun.studies.guided.settings import Guided

__all__ = ["analyse", "cases", "score"]

# The paper's text favours the first, and its Algorithm 1 can be read as the second.
_FALSE_POSITIVE = {
    "fabricated_per_reference": "IDs not in the context",
    "false_positives_per_reference": "any ID but a gold one",
}
_PAPERS_TURNS = dict.fromkeys(["guided-is-critical", "backends-differ"], (0, 1, 2))
_FIGURES = dict.fromkeys(_FALSE_POSITIVE, "rerun_false_positives") | {"missed_per_query": "rerun_figure_1"}


def _analyse(run: GuidedRuns, settings: Settings) -> RunFindings:
    statistics, extractor = settings.statistics, settings.of(Guided).extractor
    group, check = run.group(extractor), control_tables.ExtractorCheck(run, extractor)
    group = replace(group, controls=control_tables.of_cells(run, group), check=check)
    estimates, compared = Estimates(group, "backend", "turns"), comparisons.compare_families(group, statistics)
    parts = [
        overview.describe(run, group, estimates),
        control_tables.baselines(run, group),
        control_tables.positions(run, group),
        overview.papers_exhibits(run, group, estimates),
        comparisons.describe(group, compared, statistics),
        overview.extrapolation(run, group, statistics.extrapolate_to),
        divergences.describe(run, group, extractor),
        interventions.describe(run, group),
        factors.effects(run, group, statistics),
        factors.extractors(run, extractor, statistics),
        factors.seeds(run, group, extractor),
        costs.describe(run, group),
        mishaps.describe(run, extractor),
    ]
    rules = StudyRules(
        mishaps.cut_off_caveat, partial(mishaps.bound_doubt, run), _FALSE_POSITIVE, _PAPERS_TURNS, _FIGURES
    )
    reruns = rerun_claims(group, compared, statistics, rules)
    reruns += costs.rerun_claims(run, group, statistics.time_margin)
    rank_by = settings.of(Guided).rank_by
    advised = [advice.recommend(run, group, rank_by, statistics)] if rank_by else []
    # Last, once every comparison has been checked.
    parts.insert(2, controls.describe(group, list(check.made.values())))
    return RunFindings(group, estimates, compared, reruns, sum(parts, Subsection()), advised)


def analyse(scored: list[Scored], settings: Settings, run: Runner) -> Findings:
    passed = [cell for cell in scored if cell.kind == CONFORMANCE.name]
    runs = guided_runs([cell for cell in scored if cell.kind != CONFORMANCE.name])
    found = run([partial(_analyse, one, settings) for one in runs])
    limit = (
        f"Every arm had the same prompt, and at most {settings.of(Guided).conversation.max_tokens:,} tokens a reply. "
        "Another prompt, schema or tokenizer may rank them otherwise."
    )
    opening = overview.across_runs(list(zip(runs, found, strict=True)))
    closing = [conformance.section(passed)] if passed else []
    return Findings(
        found, opening, closing, [limit] if runs else [], conformance.rerun_claims(passed, settings.statistics)
    )
