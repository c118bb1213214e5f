"""The published study: stored scores as a source of the analysis, and taking new ones from finished presets."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from citeaudit.errors import InputError
from citeaudit.exhibits.sections import Section
from citeaudit.files import BUNDLED, paper_paths, read_yaml
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.compare.workers import Runner
from citeaudit.rerun.settings import Family, Settings
from citeaudit.rerun.stages.fingerprints import LENGTH, fingerprint, of_own_code
from citeaudit.rerun.stages.reference_parts import (
    RunPart,
    files_by_part,
    joined,
    read_parts,
    remove_other_parts,
    write_part,
)
from citeaudit.rerun.stages.sources import FinishedCells, ScoreSource
from citeaudit.rerun.studies import STUDIES
from citeaudit.validation import validate

REFERENCE = Path("results/reference")
FINDINGS_TEMPLATE = Path("docs/findings.md.j2")
_WHOLE_STUDY = Path("presets/reference.yaml")
_AMENDMENTS = "amendments.yaml"
_PROVENANCE = (
    "Every number on this page is computed from the papers' ledgers and from the stored scores, a row for each "
    "question. `citeaudit verify` generates some of the replies again, and compares."
)


def is_bundled_only() -> bool:
    """A project with no scores of its own has those that come with citeaudit."""
    return not files_by_part(REFERENCE) and bool(files_by_part(BUNDLED / REFERENCE))


def published_parts() -> Path:
    return BUNDLED / REFERENCE if is_bundled_only() else REFERENCE


def _amended(part: RunPart, path: Path) -> RunPart:
    statistics = part.settings.statistics
    families = dict(statistics.families)
    for name, changes in (read_yaml(path) if path.exists() else {}).items():
        if part.settings.preset in changes.pop("parts") and name in families:
            families[name] = validate(Family, families[name].model_dump() | changes, path)
    statistics = statistics.model_copy(update={"families": families})
    return replace(part, settings=part.settings.model_copy(update={"statistics": statistics}))


def _is_what_the_findings_describe(parts: set[str]) -> bool:
    """With a user's own part or paper, the tables hold rows that the text was not written for."""
    papers = {path.stem for path in paper_paths()} == {study.paper for study in STUDIES.values()}
    return papers and parts == set(read_yaml(_WHOLE_STUDY).get("parts", []))


class Publication(ScoreSource):
    """The scores of `taken` join those in `folder`, or with `replacing` take the place of them all.

    Of the user's `project`, only the code that the analysis calls is used: a way of searching needs no new scores.
    """

    def __init__(
        self,
        folder: Path = REFERENCE,
        taken: Sequence[FinishedCells] = (),
        replacing: bool = False,
        project: Settings | None = None,
    ) -> None:
        self.folder, self.taken, self._replacing, self._project = folder, taken, replacing, project
        self.name = "reference" if folder == REFERENCE else "reference+into"
        self.is_reference, self.command = True, "snakemake --cores all reference"
        self._stored = published_parts() if folder == REFERENCE and not taken else folder
        names = [source.name for source in taken]
        kept = {} if replacing else files_by_part(self._stored)
        files = [path for name, own in kept.items() if name not in names for path in own]
        self.has_scores = bool(files or taken)
        has_template = folder == REFERENCE and FINDINGS_TEMPLATE.exists() and _WHOLE_STUDY.exists()
        self.has_findings = has_template and _is_what_the_findings_describe({*kept, *names})
        self.leaves_findings_behind = has_template and not self.has_findings
        files += self._stored.glob(_AMENDMENTS)
        files += [FINDINGS_TEMPLATE, *sorted(folder.glob("labels/*.csv"))] if self.has_findings else []
        made_from = [str(folder), sorted(source.fingerprint[:LENGTH] for source in taken)]
        self.fingerprint = fingerprint([*made_from, *(of_own_code(project) if project else [])], files)

    def _joined(self, parts: dict[str, RunPart]) -> RunPart:
        return joined([_amended(part, self._stored / _AMENDMENTS) for part in parts.values()])

    def take(self, parts: list[RunPart]) -> None:
        """A part that does not fit is refused before anything is written."""
        new = {part.settings.preset: part for part in parts}
        self._joined(new if self._replacing else read_parts(self.folder) | new)
        for part in parts:
            write_part(self.folder, part)
        if self._replacing:
            remove_other_parts(self.folder, set(new))

    @cached_property
    def _whole(self) -> RunPart:
        if not (parts := read_parts(self._stored)):
            raise InputError(f"{self.folder} holds no scores; take those of a preset with `make reference ADD=PRESET`")
        return self._joined(parts)

    @property
    def settings(self) -> Settings:
        stored = self._whole.settings
        own = (self._project or stored).studies
        studies = {name: study.with_analysis_code_of(own[name]) for name, study in stored.studies.items()}
        return stored.model_copy(update=studies | {"audit_papers": True})

    def scores(self, run: Runner) -> list[Scored]:
        return self._whole.scored

    def provenance(self) -> Section:
        return Section("Provenance", [_PROVENANCE], [*self._whole.provenance])
