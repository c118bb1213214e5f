"""Laying the studies and the audit out as one report."""

from collections import Counter
from dataclasses import replace

from citeaudit.audit.ledger import read_ledger
from citeaudit.audit.run import Audit
from citeaudit.exhibits.charts import Chart
from citeaudit.exhibits.sections import Section
from citeaudit.files import ledger_paths
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.compare.groups import file_safe
from citeaudit.rerun.report import claims
from citeaudit.rerun.report.limits import limits, reference_in_words, run_in_words
from citeaudit.rerun.report.page import Page
from citeaudit.rerun.report.reproduction import reproduction
from citeaudit.rerun.settings import Settings
from citeaudit.rerun.studies import STUDIES

_NO_STUDY = (
    "{} This shows each stage at work. So small a run says nothing of the papers: the published study is "
    "results/reference/report.html."
)


def _summarise(page: Page, studies: dict[str, Findings], audit: Audit | None) -> None:
    """The first screen."""
    runs, ran = [run for study in studies.values() for run in study.runs], run_in_words(studies)
    if page.check:
        page.summary = {"This machine": " ".join(page.check.sentences), claims.THIS_RUN: _NO_STUDY.format(ran)}
    elif not audit:
        page.summary = {claims.THIS_RUN: ran}
    else:
        rerun = claims.Rerun(
            [row for study in studies.values() for row in study.reruns], [row for run in runs for row in run.compared]
        )
        reference = None if page.is_reference else claims.reference_run()
        page.cards = claims.cards(audit, rerun, reference, page.sections)
        audited, found = claims.summary(page.cards)
        page.summary = {"Audited": audited, claims.REFERENCE_RUN: reference_in_words(reference) if reference else ran}
        page.summary |= ({claims.THIS_RUN: ran} if reference else {}) | {"Found": found}


def _named_apart(chart: Chart, run: str, drawn: Counter[str]) -> Chart:
    """A figure is a file of its own, so where several runs draw it, its name says which one it shows."""
    return replace(chart, name=f"{chart.name}_{run}") if drawn[chart.name] > 1 else chart


def compose(
    page: Page, settings: Settings, studies: dict[str, Findings], audit: Audit | None, last: list[Section]
) -> None:
    """`last` is what comes after the limits, such as the provenance."""
    page.sections += [page.check] if page.check and page.check.exhibits else []
    page.sections += [section for study in studies.values() for section in study.opening]
    costs, runs = Section("Costs", anchor=claims.COSTS), [run for study in studies.values() for run in study.runs]
    drawn = Counter(e.name for run in runs for e in run.part.exhibits if isinstance(e, Chart))
    for run in runs:
        group = run.group
        title, anchor = f"{STUDIES[group.study].title}: {group.title}", file_safe(group.key)
        exhibits = [
            _named_apart(e, anchor, drawn) if isinstance(e, Chart) else replace(e, run=group.title)
            for e in run.part.exhibits
        ]
        section = Section(title, run.part.sentences, [], anchor)
        for exhibit in exhibits:
            (costs if exhibit.name == STUDIES[group.study].costs_table else section).exhibits.append(exhibit)
        page.sections.append(section)
    if audit:
        reruns = [row for study in studies.values() for row in study.reruns]
        exhibits = [e if isinstance(e, Chart) else replace(e, quoted=True) for e in [*audit.exhibits, audit.table()]]
        exhibits.append(claims.claims_table(audit, reruns))
        page.sections.append(Section("The published numbers, corrected", [], exhibits, claims.PUBLISHED))
        page.sections.append(reproduction(list(map(read_ledger, ledger_paths())), studies, settings))
    page.sections += [*(s for study in studies.values() for s in study.closing), *([costs] if costs.exhibits else [])]
    advice = [section for run in runs for section in run.advice]
    page.sections = [*advice, *page.sections, limits(settings, studies), *last]
    _summarise(page, studies, audit)
