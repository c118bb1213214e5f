"""The files that each target and each stage of an analysis asks for. Only `save_pins` writes."""

from collections.abc import Callable, Collection
from functools import cached_property
from pathlib import Path
from typing import Any

from citeaudit.rerun.plan.plan import Plan, save_pins_for_jobs, with_automatic_pins, with_servers_now
from citeaudit.rerun.stages.invocation import Invocation
from citeaudit.rerun.stages.publication import REFERENCE, Publication
from citeaudit.rerun.stages.schedule import Schedule
from citeaudit.rerun.stages.sources import FinishedCells, ScoreSource
from citeaudit.rerun.stages.stamps import stamp_for
from citeaudit.rerun.studies import STUDIES


class Targets:
    """The settings are read at once. A model's hub is asked only for a target that needs cells."""

    def __init__(self, invocation: Invocation, asked_for: Callable[[], Collection[str]] = list) -> None:
        self._invocation, self._loaded = invocation, [with_servers_now(plan) for plan in invocation.plans()]
        self.plans: list[Plan] = []
        self._publishing = False
        self.schedule = Schedule(self._pinned_plans, asked_for)

    def _pinned_plans(self) -> list[Plan]:
        self.plans = self.plans or [with_automatic_pins(plan) for plan in self._loaded]
        return self.plans

    @cached_property
    def publication(self) -> Publication:
        return self._invocation.publication(self._pinned_plans() if self._invocation.taken else [])

    @cached_property
    def _runs(self) -> dict[str, FinishedCells]:
        return {plan.folder.name: self._invocation.cells_of(plan) for plan in self._pinned_plans()}

    def _source(self, analysis: str) -> ScoreSource:
        return self.publication if analysis.partition("+")[0] == REFERENCE.name else self._runs[analysis]

    @property
    def own(self) -> str:
        """The analysis that the command is about."""
        return self._loaded[0].folder.name if self._invocation.preset else REFERENCE.name

    @property
    def analyses(self) -> list[str]:
        return ["reference", "reference+into", *(plan.folder.name for plan in self._loaded)]

    def fingerprint(self, wildcards: Any) -> str:
        return self._source(wildcards.analysis).fingerprint

    def scored(self, wildcards: Any, study: str | None = None) -> list[str]:
        """What an analysis's scores are made from."""
        if isinstance(source := self._source(wildcards.analysis), Publication):
            return self._stored_scores()
        plan = next(plan for plan in self.plans if plan.folder == source.folder)
        return [str(cell.path) for cell in plan.cells if study in (None, cell.study)]

    def scores_taken(self, wildcards: Any) -> list[Path]:
        return [source.work / "score.pickle" for source in self.publication.taken]

    def _stored_scores(self) -> list[str]:
        return [self.schedule.receipt("store_scores")] if self._invocation.taken else []

    def exhibits(self, wildcards: Any) -> list[Path]:
        """A run's page quotes the published tables, so it waits for them."""
        source = self._source(wildcards.analysis)
        quoted = [stamp_for(self.publication, "tables")] if self._publishing and not source.is_reference else []
        return [*self._exhibits(source), *quoted]

    def _exhibits(self, source: ScoreSource) -> list[Path]:
        return [stamp_for(source, "tables"), stamp_for(source, "figures")]

    def cells(self, wildcards: Any, study: str | None = None) -> list[str]:
        return [str(cell.path) for plan in self._pinned_plans() for cell in plan.cells if study in (None, cell.study)]

    def reference(self, wildcards: Any) -> list[Path | str]:
        """Another folder than results/reference gets no page, which could be a file of its owner's."""
        source = self.publication
        page = [REFERENCE / "report.html"] if source.folder == REFERENCE else []
        findings = [stamp_for(source, "findings")] if source.has_findings else []
        files: list[Path | str] = [*self._stored_scores(), *self._exhibits(source), *page, *findings]
        self._publishing = not all(Path(file).exists() for file in files)
        return files

    def everything(self, wildcards: Any) -> list[Path | str]:
        if not self._invocation.preset:
            return self.reference(wildcards)
        source = self._source(self.own)
        published = self._invocation.taken or (source.settings.audit_papers and self.publication.has_scores)
        own = [*self._exhibits(source), source.folder / "report.html"]
        return [*(self.reference(wildcards) if published else []), *own]

    def only(self, target: str, wildcards: Any) -> list[Path | str]:
        """`target` is a study or the audit."""
        if self._invocation.preset:
            return [stamp_for(self._source(self.own), f"only-{target}")]
        return [*self.cells(wildcards, target)] if target in STUDIES else self.reference(wildcards)

    @property
    def written(self) -> list[str]:
        """The analyses that this run may write, and no other may at the same time."""
        return [*(plan.folder.name for plan in self.plans), *([self.publication.name] if self._publishing else [])]

    def save_pins(self) -> None:
        for plan in self.plans:
            save_pins_for_jobs(plan)
