"""What a report rests on, and what it cannot say."""

from collections import Counter
from pathlib import Path

from citeaudit.exhibits.numbers import span
from citeaudit.exhibits.sections import Section
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.report.claims import APART, Rerun
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES
from citeaudit.text import count, listed


def _in_words(runs: list[tuple[str, str, int]]) -> str:
    """From each run's model, data set and number of questions."""
    models, data = (list(dict.fromkeys(names)) for names in ([Path(r[0]).name for r in runs], [r[1] for r in runs]))
    sizes = span([f"{size:,}" for size in sorted(run[2] for run in runs)])
    return f"{listed(models)}, on {sizes} questions each of {listed(data)}."


def run_in_words(studies: dict[str, Findings]) -> str:
    groups = [run.group for study in studies.values() for run in study.runs]
    runs = [(group.model, group.dataset, group.questions) for group in groups]
    return _in_words(runs) if runs else "No model wrote replies."


def reference_in_words(reference: Rerun) -> str:
    sizes: dict[tuple[str, str], int] = {}
    for row in reference.comparisons:
        run = (row["model"], row["dataset"])
        sizes[run] = max(sizes.get(run, 0), int(row["n"]))
    runs = [(*key, size) for key, size in sizes.items()]
    return f"It comes with citeaudit: {_in_words(runs)}" if runs else "None is at hand."


def _basis(settings: Settings, studies: dict[str, Findings]) -> list[str]:
    sentences = []
    for name, study in STUDIES.items():
        if name not in studies and settings.studies[name].runs:
            sentences.append(f"{study.title} has not been run yet, so it is not in this report.")
        for group in (run.group for run in studies.get(name, Findings()).runs):
            about = settings.datasets[group.dataset].about
            sampled = f", sampled with {count(group.seeds, 'seed')}," if group.seeds else ""
            sentences.append(
                f"{study.title} was run with {group.model}{sampled} on {count(group.questions, 'question')} of "
                f"{group.dataset}{f' ({about})' if about else ''}."
            )
    last = (
        "What was run speaks for these models and data alone. Brackets are 95% intervals; * marks an approximate one."
    )
    if settings.audit_papers:
        last += " Only the audit of the published numbers speaks of the papers' own results."
    return [*sentences, last]


def limits(settings: Settings, studies: dict[str, Findings]) -> Section:
    sentences = _basis(settings, studies) + [APART] * settings.audit_papers
    for name, study in studies.items():
        if tally := Counter(row["verdict"] for run in study.runs for row in run.compared):
            sentences.append(
                f"{STUDIES[name].title}: {tally['inconclusive']:,} of {count(tally.total(), 'comparison')} are "
                "inconclusive, which is not to say that there is no difference. Holm's correction is within a "
                "family, data set, model and metric, so some false verdicts are to be expected among many."
            )
    sentences += [limit for study in studies.values() for limit in study.limits]
    if settings.audit_papers:
        sentences.append(
            "The claims are in our words. A reason says where its numbers are known only second-hand, and what "
            "it assumed."
        )
    return Section("What this rests on, and its limits", sentences, anchor="limits")
