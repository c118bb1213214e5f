"""The analysis job: every study whose cells are all stored, into `results/PRESET/`."""

from dataclasses import replace
from pathlib import Path

from citeaudit.analysis import claims, comparisons, guided_study, search_study
from citeaudit.analysis.files import write_exhibits, write_metrics
from citeaudit.analysis.groups import Study, file_safe
from citeaudit.analysis.names import ledger_paths
from citeaudit.analysis.projection import project
from citeaudit.analysis.reproduction import reproduction
from citeaudit.analysis.scored import Scored
from citeaudit.analysis.studies import Runner, analyse, runner, score_cells
from citeaudit.audit.ledger import read_ledger
from citeaudit.audit.run import audit
from citeaudit.pipeline import provenance
from citeaudit.pipeline.pins import entries_of
from citeaudit.pipeline.plan import Plan
from citeaudit.pipeline.tasks import gpu_count
from citeaudit.records.cells import read_header
from citeaudit.report.charts import Chart
from citeaudit.report.page import Section, write_page
from citeaudit.report.tables import Table
from citeaudit.text import count

_TITLES = {"guided": "Guided decoding", "search": "Think&Cite"}
_LONG_TABLES = {
    "guided_cells": guided_study.CELL_COLUMNS,
    "search_cells": search_study.CELL_COLUMNS,
    "comparisons": comparisons.COLUMNS,
    "claims": claims.COLUMNS,
}


def _basis(plan: Plan, studies: dict[str, Study]) -> list[str]:
    sentences = []
    for name, title in _TITLES.items():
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
    limit = f" limit={plan.limit}" if plan.limit else ""
    made = f"Made by `snakemake --cores all --config preset={plan.settings.preset}{limit}` with {plan.params}"
    made += f", at commit {commit}." if (commit := provenance.commit()) else "."
    return Section(
        "Provenance", [made], [Table("pins", "The data, models and library versions behind the cells.", rows)]
    )


def _projection(plan: Plan, scored: list[Scored], studies: dict[str, Study]) -> Section:
    work = []
    for task in plan.tasks:
        gpus = gpu_count(task.cells, plan.settings)
        for cell in task.cells:
            if cell.study in studies and not cell.is_timed and cell.kind != "calibration":
                seconds = read_header(cell.path).details.get("job_seconds_a_question")
                work.append(((cell.study, cell.labels["dataset"], cell.labels["model"]), seconds, gpus))
    return project(scored, work, [row for study in studies.values() for row in study.comparisons], plan.full)


def publish(plan: Plan, stamp: Path, workers: int = 1) -> None:
    # First, so that outputs which are being replaced are never taken for those of earlier settings.
    for old in stamp.parent.glob("*"):
        if old.stem != stamp.stem:
            old.unlink()
    unfinished = {cell.study for cell in plan.missing}
    with runner(workers) as run:
        scored = score_cells([cell for cell in plan.cells if cell.study not in unfinished], plan.settings, run)
        _write(plan, scored, run)
    stamp.parent.mkdir(exist_ok=True)
    stamp.touch()
    print(f"Wrote {plan.folder / 'report.html'}")


def _write(plan: Plan, scored: list[Scored], run: Runner) -> None:
    settings, folder, studies = plan.settings, plan.folder, analyse(scored, plan.settings, run)
    findings, sections, runs = [], [], {}
    for name, study in studies.items():
        for group, part in study.parts:
            title = f"{_TITLES[name]}: {group.title}"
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
        sections.append(reproduction(list(map(read_ledger, ledger_paths())), studies, settings))
    announced = studies.get("guided", Study()).closing
    announced = [_projection(plan, scored, studies), *announced] if plan.limit else announced
    sections += [_provenance(plan), *studies.get("search", Study()).closing, *announced]

    always = [Table(name, "Not run.", [], None, columns) for name, columns in _LONG_TABLES.items()]
    write_exhibits(folder, sections, runs, always, run)
    write_metrics(folder, {name: study.estimates for name, study in studies.items()})
    write_page(folder, f"citeaudit: {folder.name}", _basis(plan, studies), findings, sections)
    for section in announced:
        print(*section.sentences)
