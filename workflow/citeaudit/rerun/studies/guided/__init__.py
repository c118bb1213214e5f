"""Study 1: guided decoding."""

from pathlib import Path

from citeaudit.own_code import OWN_NAME
from citeaudit.rerun.cells.grid import VERDICTS
from citeaudit.rerun.studies.base import Analysis, Jobs, Study
from citeaudit.rerun.studies.guided import grid
from citeaudit.rerun.studies.guided.settings import EVERY_ARM, Guided
from citeaudit.scoring.replies.metrics import METRICS
from citeaudit.scoring.replies.record import GuidedRecord


def _jobs() -> Jobs:
    from citeaudit.rerun.studies.guided import jobs

    return jobs


def _analysis() -> Analysis:
    from citeaudit.rerun.studies.guided import analysis

    return analysis


STUDY = Study(
    name="guided",
    title="Guided decoding",
    folder=Path(__file__).parent,
    paper="2509.06631",
    settings=Guided,
    kinds=(grid.REPLIES, grid.CAUSES, grid.REPLAY, grid.CONFORMANCE, VERDICTS),
    cells=grid.cells,
    jobs=_jobs,
    analysis=_analysis,
    work=grid.work,
    metrics=METRICS,
    systems=rf"({'|'.join([*EVERY_ARM, OWN_NAME])})(@\d+)?",
    systems_in_words=f"{', '.join(EVERY_ARM)}, each alone or with turns, as lmfe@2",
    replies={grid.REPLIES: GuidedRecord},
    columns=("backend", "turns"),
)
