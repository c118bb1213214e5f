"""Study 1's controls and baselines for one run, and their tables."""

from dataclasses import asdict, replace

from citeaudit.exhibits.numbers import interval, percent
from citeaudit.exhibits.tables import Table
from citeaudit.rerun.compare.estimates import INTERVAL_NOTE, Estimates, records
from citeaudit.rerun.compare.findings import Subsection
from citeaudit.rerun.compare.groups import Contrast, Group, System
from citeaudit.rerun.studies.guided.analysis.runs import GuidedRuns
from citeaudit.scoring.replies import controls
from citeaudit.scoring.replies.baselines import BASELINE_METRICS, BASELINES, baseline_samples
from citeaudit.scoring.replies.form import EXTRACTORS, Extractor
from citeaudit.scoring.replies.metrics import OF_EXTRACTED_IDS
from citeaudit.stats.controls import Control
from citeaudit.stats.intervals import Estimate
from citeaudit.stats.paired import paired_difference
from citeaudit.text import listed


class ExtractorCheck:
    """Makes a comparison again under the other extractors. `made` keeps each check, for the table of controls."""

    def __init__(self, run: GuidedRuns, chosen: Extractor) -> None:
        self._systems = {str(extractor): run.group(extractor).systems for extractor in EXTRACTORS}
        self._chosen = chosen
        self.made: dict[tuple[Contrast, str], Control] = {}

    def __call__(self, contrast: Contrast, metric: str) -> list[Control]:
        if metric not in OF_EXTRACTED_IDS:
            return []
        if (contrast, metric) not in self.made:
            samples = {name: contrast.samples(systems, metric) for name, systems in self._systems.items()}
            gaps = {name: b.value - a.value for name, (a, b) in samples.items()}
            other = controls.most_opposed(ours := gaps.pop(self._chosen), gaps)
            gap = paired_difference(*samples[other], tested=False)
            found = Estimate(gap.difference, gap.low, gap.high, gap.n, gap.method)
            name = " against ".join(" + ".join(map(str, side)) for side in (contrast.seconds, contrast.firsts))
            self.made[contrast, metric] = controls.extractor_control(name, metric, ours, other, found)
        return [self.made[contrast, metric]]


def of_cells(run: GuidedRuns, group: Group) -> list[Control]:
    found = []
    for system, samples in group.systems.items():
        # Without guidance, running on is the arm's result.
        if system.arm != "none":
            unfinished = samples["truncated"].numerators + samples["error"].numerators
            found.append(controls.cut_off_control(str(system), replace(samples["error"], numerators=unfinished)))
        rare = (
            controls.answered_control(str(system), samples["error"], run.share(system, "empty")),
            controls.answer_bound_control(str(system), run.share(system, "at_bound"), len(samples["error"].ids)),
        )
        found += [control for control in rare if not control.passed]
        found += controls.reading_controls(str(system), samples, run.layouts)
    return found


def baselines(run: GuidedRuns, group: Group) -> Subsection:
    systems = {System(name): samples for name, samples in baseline_samples(run.layouts).items()}
    estimates = Estimates(replace(group, systems=systems), "baseline")
    shown = [
        {"cites": BASELINES[s.arm]} | {metric: estimates.shown(s, metric) for metric in BASELINE_METRICS}
        for s in systems
    ]
    found = listed([f"{percent(estimates.of[s, 'success'].value)} ({BASELINES[s.arm]})" for s in systems])
    caption = f"With no model: one passage is cited, picked by a rule. In %. {INTERVAL_NOTE}"
    sentence = f"What does it score not to read? Citing one passage by rule has a success of {found}."
    return Subsection([sentence], [Table("guided_baselines", caption, records(estimates.table), shown)])


def positions(run: GuidedRuns, group: Group) -> Subsection:
    rows, shown = [], []
    for system, samples in group.systems.items():
        first_gold, what = controls.first_gold_of(samples)
        shown.append({"turns": str(system.turns), "arm": system.arm})
        for position, layouts in enumerate(controls.by_position(run.layouts), 1):
            measured = controls.against_chance(first_gold, layouts)
            where, found = {"backend": system.arm, "turns": system.turns, "position": position}, measured.found
            rows.append(group.key | where | asdict(found) | {"chance": measured.chance, "questions": len(layouts)})
            shown[-1][f"gold at {position}"] = f"{interval(found.value, found.low, found.high, 0, 100)} of {found.n}"
    caption = f"By the gold passage's position: how often {what}, in % of the replies that cite, with 95% intervals."
    return Subsection([], [Table("guided_positions", caption, rows, shown)])
