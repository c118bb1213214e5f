"""The stages after generation, for every study whose cells are all stored. None calls a model."""

import pickle
from collections import defaultdict
from functools import cache, cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from citeaudit.analysis.controls import outcome
from citeaudit.analysis.findings import Findings
from citeaudit.analysis.scored import Scored
from citeaudit.analysis.workers import Runner, runner
from citeaudit.audit.run import Audit, audit
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import printable
from citeaudit.files import paper_paths, write_whole
from citeaudit.generation.grid import VERDICTS
from citeaudit.generation.tasks import gpu_count
from citeaudit.pipeline.origins import command_of, provenance_of
from citeaudit.planning.plan import Plan
from citeaudit.planning.servers import require_unmixed
from citeaudit.report.cases import browsers
from citeaudit.report.composition import compose
from citeaudit.report.files import write_figures, write_metrics, write_tables
from citeaudit.report.folders import written_in
from citeaudit.report.page import Page, write_page
from citeaudit.report.projection import project
from citeaudit.settings import Settings
from citeaudit.store.cells import Cell
from citeaudit.store.reading import read_header
from citeaudit.studies import STUDIES

_CHECKSUM_BYTES = sha256().digest_size
_WRITTEN = {"tables": ["tables", "metrics.json"], "figures": ["figures"], "report": ["report.html"]}
_WRITTEN["partial_report"] = [name for names in _WRITTEN.values() for name in names]


def score_cells(cells: list[Cell], settings: Settings, run: Runner) -> list[Scored]:
    require_unmixed(cells)
    verdicts = defaultdict(list)
    for cell in (cell for cell in cells if cell.of_kind == VERDICTS):
        verdicts[cell.parents[0].name].append(cell)
    own = [cell for cell in cells if cell.of_kind != VERDICTS]
    return run([partial(STUDIES[cell.study].analysis.score, cell, verdicts[cell.name], settings) for cell in own])


def analyse(scored: list[Scored], settings: Settings, run: Runner) -> dict[str, Findings]:
    """By name, the studies that have cells."""
    by_study = {name: [cell for cell in scored if cell.study == name] for name in STUDIES}
    return {name: STUDIES[name].analysis.analyse(own, settings, run) for name, own in by_study.items() if own}


class Stages:
    """Each stage is a method of its rule's name. One takes an earlier one's result from disk, if it is sound there."""

    def __init__(self, plan: Plan, run: Runner) -> None:
        self._plan, self._run, self._settings = plan, run, plan.settings
        self._stored = True
        self._result = cache(self._load)

    def _load(self, stage: str) -> Any:
        path = self._plan.work / f"{stage}.pickle"
        held = path.read_bytes() if self._stored and path.exists() else b""
        checksum, pickled = held[:_CHECKSUM_BYTES], held[_CHECKSUM_BYTES:]
        return pickle.loads(pickled) if sha256(pickled).digest() == checksum else getattr(self, stage)()

    def score(self) -> list[Scored]:
        return score_cells(self._plan.finished, self._settings, self._run)

    def statistics(self) -> tuple[dict[str, Findings], list[Section]]:
        """The findings, and a pilot's projection."""
        plan, scored, work = self._plan, self._result("score"), []
        studies = analyse(scored, self._settings, self._run)
        for task in plan.tasks if plan.limit else ():
            for cell in (c for c in task.cells if c.study in studies and c.labels.model and not c.labels.timed):
                seconds = read_header(cell.path).details.get("job_seconds_a_question")
                run = (cell.study, cell.labels.dataset, cell.labels.model)
                work.append((run, seconds, gpu_count(task.cells, self._settings)))
        compared = [row for study in studies.values() for run in study.runs for row in run.compared]
        return studies, [project(scored, work, compared, plan.full)] if plan.limit else []

    def audit_papers(self) -> Audit | None:
        return audit(paper_paths()) if self._settings.audit_papers else None

    @cached_property
    def _page(self) -> Page:
        plan, (studies, projected) = self._plan, self._result("statistics")
        last = [provenance_of(plan, plan.finished), *projected]
        return compose(plan.folder.name, command_of(plan), self._settings, studies, self._result("audit_papers"), last)

    def tables(self) -> None:
        write_tables(self._plan.folder, self._page)
        write_metrics(self._plan.folder, self._result("statistics")[0])

    def figures(self) -> None:
        write_figures(self._plan.folder, self._page, self._run)

    def report(self) -> None:
        plan, runs = self._plan, [run for study in self._result("statistics")[0].values() for run in study.runs]
        found = browsers([run.group for run in runs], plan.finished, self._result("score"), self._settings, self._run)
        for section in self._page.sections:
            section.browser = found.get(section.anchor)
        write_page(plan.folder, self._page)
        for line in (line for run in runs for line in outcome(run)):
            print(printable(line))
        for section in [*self._result("statistics")[1], *(section for run in runs for section in run.advice)]:
            print(*section.sentences)
        print(f"Wrote {plan.folder / 'report.html'}")

    def partial_report(self) -> None:
        # Other studies may have been finished when the stored results were made.
        self._stored = False
        for stage in (self.tables, self.figures, self.report):
            stage()


def run_stage(plan: Plan, stage: str, workers: int, output: Path) -> None:
    """`output` is the stage's result or, where that keeps a fixed name, the stamp that lists it."""
    # First, so that what is being replaced is never taken for the result of earlier settings.
    for old in [*plan.folder.glob(".stamps/*"), *plan.work.parent.glob("*/*")]:
        if plan.fingerprint not in str(old) and old != plan.copies:
            old.unlink(missing_ok=True)
    with runner(workers) as run:
        result = getattr(Stages(plan, run), stage)()
    if stage not in _WRITTEN:
        pickled = pickle.dumps(result)
        return write_whole(output, sha256(pickled).digest() + pickled)
    places = [plan.folder / name for name in _WRITTEN[stage]]
    written = [path for place in places for path in (written_in(place) if place.is_dir() else [place])]
    for path in (path for path in written if path.suffix in (".csv", ".svg", ".txt")):
        write_whole(plan.copies / path.relative_to(plan.folder), path.read_bytes())
    write_whole(output, "".join(f"{path.relative_to(plan.folder)}\n" for path in written))
