"""The stages after generation. None calls a model."""

import pickle
from functools import cache, cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

from citeaudit.audit.run import Audit, audit
from citeaudit.errors import InputError
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Table, printable
from citeaudit.files import paper_paths, write_whole
from citeaudit.rerun.compare.controls import outcome
from citeaudit.rerun.compare.findings import Findings
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner, runner
from citeaudit.rerun.report.cases import browsers
from citeaudit.rerun.report.composition import compose
from citeaudit.rerun.report.files import require_no_other_metrics, write_figures, write_metrics, write_tables
from citeaudit.rerun.report.folders import written_in
from citeaudit.rerun.report.page import Page, write_page
from citeaudit.rerun.stages.console import next_steps
from citeaudit.rerun.stages.publication import FINDINGS_TEMPLATE, Publication
from citeaudit.rerun.stages.reference_parts import RunPart
from citeaudit.rerun.stages.sources import ScoreSource
from citeaudit.rerun.stages.stamps import remove_outdated, write_stamp
from citeaudit.rerun.studies import STUDIES

_CHECKSUM_BYTES = sha256().digest_size
Stage = Literal["score", "statistics", "audit_papers", "tables", "figures", "report", "findings", "partial_report"]
_WRITTEN: dict[Stage, list[str]] = {
    "tables": ["tables", "metrics.json"],
    "figures": ["figures"],
    "findings": ["findings.pdf", "../../docs/findings.md"],
    "partial_report": ["tables", "metrics.json", "figures", "report.html"],
}
_FINDINGS_LEFT = (
    "docs/findings.md and findings.pdf were not rebuilt. They describe the parts in presets/reference.yaml and the two "
    "bundled papers, and this study has others."
)


class Stages:
    """Each stage is a method of its rule's name. With `cached`, it takes an earlier one's sound result from disk."""

    def __init__(self, source: ScoreSource, run: Runner, cached: bool = True) -> None:
        self._source, self._run, self._cached = source, run, cached
        self.result = cache(self._load)

    def _load(self, stage: Stage) -> Any:
        path = self._source.work / f"{stage}.pickle"
        held = path.read_bytes() if self._cached and path.exists() else b""
        checksum, pickled = held[:_CHECKSUM_BYTES], held[_CHECKSUM_BYTES:]
        return pickle.loads(pickled) if sha256(pickled).digest() == checksum else getattr(self, stage)()

    def score(self) -> list[Scored]:
        return self._source.scores(self._run)

    def statistics(self) -> tuple[dict[str, Findings], list[Section]]:
        """The findings of each study that has scores, and a pilot's projection."""
        scored, studies = self.result("score"), {}
        for name, study in STUDIES.items():
            if own := [cell for cell in scored if cell.study == name]:
                studies[name] = study.analysis().analyse(own, self._source.settings, self._run)
        return studies, self._source.projection(scored, studies)

    def audit_papers(self) -> Audit | None:
        """It may run before the published study's scores, and so its settings, are stored."""
        return audit(paper_paths()) if self._source.is_reference or self._source.settings.audit_papers else None

    @cached_property
    def _page(self) -> Page:
        source, (studies, projected) = self._source, self.result("statistics")
        page = Page(f"citeaudit: {source.name}", source.command, source.is_reference, source.machine_check())
        compose(page, source.settings, studies, self.result("audit_papers"), [source.provenance(), *projected])
        return page

    def tables(self) -> None:
        require_no_other_metrics(self._source.folder)
        write_tables(self._source.folder, self._page)
        write_metrics(self._source.folder, self.result("statistics")[0])

    def figures(self) -> None:
        write_figures(self._source.folder, self._page, self._run)

    def report(self) -> None:
        source, (studies, projected) = self._source, self.result("statistics")
        runs = [run for study in studies.values() for run in study.runs]
        if source.cells:
            groups = [run.group for run in runs]
            found = browsers(groups, source.cells, self.result("score"), source.settings, self._run)
            for section in self._page.sections:
                section.browser = found.get(section.anchor)
        write_page(source.folder, self._page)
        if not (source.is_reference or self._page.check):
            for line in (line for run in runs for line in outcome(run)):
                print(printable(line))
        for section in [] if source.is_reference else [*projected, *(one for run in runs for one in run.advice)]:
            print(*section.sentences)
        print(f"Wrote {source.folder / 'report.html'}")
        if source.leaves_findings_behind:
            print(_FINDINGS_LEFT)
        if self._page.check:
            print("", *self._page.check.sentences, "", *next_steps(), sep="\n")

    def findings(self) -> None:
        from citeaudit.rerun.report.article.facts import Facts
        from citeaudit.rerun.report.article.writing import filled, typeset

        folder = self._source.folder
        text = filled(FINDINGS_TEMPLATE, Facts(folder, self.result("score")))
        write_whole(folder / "findings.pdf", typeset(text, folder / "figures"))
        write_whole(FINDINGS_TEMPLATE.with_suffix(""), text)
        print(f"Wrote {folder / 'findings.pdf'}")

    def partial_report(self) -> None:
        for stage in (self.tables, self.figures, self.report):
            stage()


def run_stage(source: ScoreSource, stage: Stage, workers: int, output: Path) -> None:
    """`output` is the stage's result or, where that keeps a fixed name, the stamp that lists it."""
    remove_outdated(source, output)
    with runner(workers) as run:
        # Before the last study is finished, the stored results may be of fewer studies.
        result = getattr(Stages(source, run, cached=stage != "partial_report"), stage)()
    if stage in _WRITTEN:
        places = [source.folder / name for name in _WRITTEN[stage]]
        written = [path for place in places for path in (written_in(place) if place.is_dir() else [place])]
        write_stamp(output, source.folder, written)
    elif stage != "report":
        pickled = pickle.dumps(result)
        write_whole(output, sha256(pickled).digest() + pickled)


def store_scores(publication: Publication) -> None:
    """Each part's scores are the result of its own `score` stage."""
    parts = []
    with runner(1) as run:
        for source in publication.taken:
            if source.missing:
                raise InputError(f"{source.name} has not run to its end: {len(source.missing)} cells are missing")
            tables = [one for one in source.provenance().exhibits if isinstance(one, Table)]
            parts.append(RunPart(source.settings, Stages(source, run).result("score"), tables))
    publication.take(parts)
