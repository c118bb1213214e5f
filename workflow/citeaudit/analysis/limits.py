"""What a report rests on, and what it cannot say."""

from collections import Counter

from citeaudit.analysis.claims import APART
from citeaudit.analysis.groups import Study
from citeaudit.config.settings import Settings
from citeaudit.report.page import Section
from citeaudit.text import count

TITLES = {"guided": "Guided decoding", "search": "Think&Cite"}


def basis(settings: Settings, studies: dict[str, Study]) -> list[str]:
    sentences = []
    for name, title in TITLES.items():
        if name not in studies and getattr(settings, name).runs:
            sentences.append(f"{title} has not been run yet, so it is not in this report.")
        for group, _ in studies.get(name, Study()).parts:
            about, seeds = settings.datasets[group.dataset].about, count(len(settings.guided.seeds), "seed")
            sampled = f", sampled with {seeds}," if (name, group.decoding) == ("guided", "sampled") else ""
            sentences.append(
                f"{title} was run with {group.model}{sampled} on {count(group.questions, 'question')} of "
                f"{group.dataset}{f' ({about})' if about else ''}."
            )
    last = (
        "What was run speaks for these models and data alone. Brackets are 95% intervals; * marks an approximate one."
    )
    if settings.audit_papers:
        last += " Only the audit of the published numbers speaks of the papers' own results."
    return [*sentences, last]


def limits(settings: Settings, studies: dict[str, Study]) -> Section:
    sentences = [APART] if settings.audit_papers else []
    for name, study in studies.items():
        if tally := Counter(row["verdict"] for row in study.comparisons):
            sentences.append(
                f"{TITLES[name]}: {tally['inconclusive']:,} of {count(tally.total(), 'comparison')} are inconclusive, "
                "which is not to say that there is no difference. Holm's correction is within a family, data set, "
                "model and metric, so some false verdicts are to be expected among many."
            )
    if "guided" in studies:
        sentences.append(
            f"Every arm had the same prompt, and at most {settings.guided.conversation.max_tokens:,} tokens a reply. "
            "Another prompt, schema or tokenizer may rank them otherwise."
        )
    if "search" in studies:
        sentences.append(
            "Citation scores are a model's verdicts, not people's. Each method was sampled once a question, and "
            "the intervals are over questions."
        )
    if settings.audit_papers:
        sentences.append(
            "The claims are in our words. A reason says where its numbers are known only second-hand, and what "
            "it assumed."
        )
    return Section("Limits", sentences)
