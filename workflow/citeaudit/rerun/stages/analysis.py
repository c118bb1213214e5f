"""The stages after generation. None calls a model."""

import pickle
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from citeaudit.audit.run import Audit, audit
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import printable
from citeaudit.files import paper_paths, write_whole
from citeaudit.rerun.compare.controls import outcome
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner, runner
from citeaudit.rerun.plan.plan import Plan
from citeaudit.rerun.report.cases import browsers
from citeaudit.rerun.report.composition import compose
from citeaudit.rerun.report.files import write_figures, write_metrics, write_tables
from citeaudit.rerun.report.folders import written_in
from citeaudit.rerun.report.page import Page, write_page
from citeaudit.rerun.stages.sources import FinishedCells, ScoreSource
from citeaudit.rerun.studies import STUDIES

_CHECKSUM_BYTES = sha256().digest_size
Stage = Literal["score", "statistics", "audit_papers", "tables", "figures", "report", "partial_report"]
_WRITTEN: dict[Stage, list[str]] = {
    "tables": ["tables", "metrics.json"],
    "figures": ["figures"],
    "report": ["report.html"],
}
_WRITTEN["partial_report"] = [name for names in _WRITTEN.values() for name in names]


class Stages:
    """Each stage is a method of its rule's name. One takes an earlier one's result from disk, if it is sound there."""

    def __init__(self, source: ScoreSource, run: Runner) -> None:
        self._source, self._run, self._settings = source, run, source.settings
        self._result = cache(self._load)

    def _load(self, stage: Stage) -> Any:
        path = self._source.work and self._source.work / f"{stage}.pickle"
        held = path.read_bytes() if path and path.exists() else b""
        checksum, pickled = held[:_CHECKSUM_BYTES], held[_CHECKSUM_BYTES:]
        return pickle.loads(pickled) if sha256(pickled).digest() == checksum else getattr(self, stage)()

    def score(self) -> list[Scored]:
        return self._source.scores(self._run)

    def statistics(self) -> tuple[dict[str, Findings], list[Section]]:
        """The findings of each study that has scores, and a pilot's projection."""
        scored, studies = self._result("score"), {}
        for name, study in STUDIES.items():
            if own := [cell for cell in scored if cell.study == name]:
                studies[name] = study.analysis().analyse(own, self._settings, self._run)
        return studies, self._source.projection(scored, studies)

    def audit_papers(self) -> Audit | None:
        return audit(paper_paths()) if self._settings.audit_papers else None

    @cached_property
    def _page(self) -> Page:
        source, (studies, projected) = self._source, self._result("statistics")
        last = [source.provenance(), *projected]
        return compose(source.name, source.command, self._settings, studies, self._result("audit_papers"), last)

    def tables(self) -> None:
        write_tables(self._source.folder, self._page)
        write_metrics(self._source.folder, self._result("statistics")[0])

    def figures(self) -> None:
        write_figures(self._source.folder, self._page, self._run)

    def report(self) -> None:
        source, runs = self._source, [run for study in self._result("statistics")[0].values() for run in study.runs]
        found = browsers([run.group for run in runs], source.cells, self._result("score"), self._settings, self._run)
        for section in self._page.sections:
            section.browser = found.get(section.anchor)
        write_page(source.folder, self._page)
        for line in (line for run in runs for line in outcome(run)):
            print(printable(line))
        for section in [*self._result("statistics")[1], *(section for run in runs for section in run.advice)]:
            print(*section.sentences)
        print(f"Wrote {source.folder / 'report.html'}")

    def partial_report(self) -> None:
        for stage in (self.tables, self.figures, self.report):
            stage()


def run_stage(plan: Plan, stage: Stage, workers: int, output: Path) -> None:
    """`output` is the stage's result or, where that keeps a fixed name, the stamp that lists it."""
    # First, so that what is being replaced is never taken for the result of earlier settings.
    for old in [*plan.folder.glob(".stamps/*"), *plan.work.parent.glob("*/*")]:
        if plan.fingerprint not in str(old) and old != plan.copies:
            old.unlink(missing_ok=True)
    # Before the last study is finished, the stored results may be of fewer studies.
    source = FinishedCells(plan, None if stage == "partial_report" else plan.work)
    with runner(workers) as run:
        result = getattr(Stages(source, run), stage)()
    if stage not in _WRITTEN:
        pickled = pickle.dumps(result)
        return write_whole(output, sha256(pickled).digest() + pickled)
    places = [plan.folder / name for name in _WRITTEN[stage]]
    written = [path for place in places for path in (written_in(place) if place.is_dir() else [place])]
    for path in (path for path in written if path.suffix in (".csv", ".svg", ".txt")):
        write_whole(plan.copies / path.relative_to(plan.folder), path.read_bytes())
    write_whole(output, "".join(f"{path.relative_to(plan.folder)}\n" for path in written))
