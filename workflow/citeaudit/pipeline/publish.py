"""The analysis job: every study whose cells are all stored, into `results/PRESET/`."""

from dataclasses import replace
from pathlib import Path

from citeaudit.analysis import claims, comparisons, guided_study, search_study
from citeaudit.analysis.files import write_exhibits, write_metrics
from citeaudit.analysis.groups import Study, file_safe
from citeaudit.analysis.names import ledger_paths
from citeaudit.audit.run import audit
from citeaudit.pipeline import provenance
from citeaudit.pipeline.pins import entries_of
from citeaudit.pipeline.plan import Plan, study_of
from citeaudit.report.charts import Chart
from citeaudit.report.page import Section, write_page
from citeaudit.report.tables import Table
from citeaudit.text import count

_STUDIES = {
    "guided": ("Guided decoding", guided_study.analyse_guided),
    "search": ("Think&Cite", search_study.analyse_search),
}
_LONG_TABLES = {
    "guided_cells": guided_study.CELL_COLUMNS,
    "search_cells": search_study.CELL_COLUMNS,
    "comparisons": comparisons.COLUMNS,
    "claims": claims.COLUMNS,
}


def _basis(plan: Plan, studies: dict[str, Study]) -> list[str]:
    sentences = []
    for name, (title, _) in _STUDIES.items():
        if name not in studies and plan.paths_for(name):
            sentences.append(f"{title} has not been run yet, so it is not in this report.")
        for group, _ in studies.get(name, Study()).parts:
            about = plan.settings.datasets[group.dataset].about
            sampled = (
                f", sampled with {count(len(plan.settings.guided.seeds), 'seed')}"
                if (name, group.decoding) == ("guided", "sampled")
                else ""
            )
            sentences.append(
                f"{title} was run with {group.model}{sampled} on {count(group.questions, 'question')} of "
                f"{group.dataset}{f' ({about})' if about else ''}."
            )
    sentences.append(
        "What was run speaks for these models and data alone. Brackets are 95% intervals; * marks an approximate one."
    )
    if plan.settings.audit_papers:
        sentences[-1] += " Only the audit of the published numbers speaks of the papers' own results."
    return sentences


def _provenance(plan: Plan) -> Section:
    rows = [{"what": part, "name": name, "pin": pin} for (part, name), pin in sorted(entries_of(plan.cells).items())]
    made = f"Made by `snakemake --cores all --config preset={plan.settings.preset}` with {plan.params}"
    made += f", at commit {commit}." if (commit := provenance.commit()) else "."
    return Section(
        "Provenance", [made], [Table("pins", "The data, models and library versions behind the cells.", rows)]
    )


def publish(plan: Plan, stamp: Path) -> None:
    settings, folder = plan.settings, plan.folder
    # First, so that outputs which are being replaced are never taken for those of earlier settings.
    for old in stamp.parent.glob("*"):
        if old.stem != stamp.stem:
            old.unlink()
    studies = {}
    for name, (_, analyse) in _STUDIES.items():
        cells = [cell for cell in plan.cells if study_of(cell) == name]
        if cells and not any(cell.is_missing for cell in cells):
            studies[name] = analyse(cells, settings)

    findings, sections, runs = [], [], {}
    for name, study in studies.items():
        for group, part in study.parts:
            title = f"{_STUDIES[name][0]}: {group.title}"
            # A figure is a file of its own, so with several runs its name says which one it shows.
            suffix = f"_{file_safe(group)}" if len(study.parts) > 1 else ""
            exhibits = [replace(e, name=e.name + suffix) if isinstance(e, Chart) else e for e in part.exhibits]
            findings.append(Section(title, part.sentences))
            sections.append(Section(title, [], exhibits))
            runs[title] = group.title
    if settings.audit_papers:
        published = audit(ledger_paths())
        findings += claims.published_findings(published)
        reruns = [row for study in studies.values() for row in study.reruns]
        sections.insert(0, Section("The claims", [], [claims.claims_table(published, reruns)]))
        sections.append(Section("The published numbers, corrected", [], [*published.exhibits, published.table()]))
    closing = [section for name in ("search", "guided") for section in studies.get(name, Study()).closing]
    sections += [_provenance(plan), *closing]

    write_exhibits(
        folder, sections, runs, [Table(name, "Not run.", [], None, columns) for name, columns in _LONG_TABLES.items()]
    )
    write_metrics(folder, {name: study.estimates for name, study in studies.items()})
    write_page(folder, f"citeaudit: {settings.preset}", _basis(plan, studies), findings, sections)
    stamp.parent.mkdir(exist_ok=True)
    stamp.touch()
    for section in studies.get("guided", Study()).closing:
        print(*section.sentences)
    print(f"Wrote {folder / 'report.html'}")
