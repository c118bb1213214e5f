"""Study 2: Think&Cite."""

from pathlib import Path

from citeaudit.own_code import OWN_NAME
from citeaudit.rerun.cells.grid import VERDICTS
from citeaudit.rerun.studies.base import Analysis, Jobs, Study
from citeaudit.rerun.studies.search import grid
from citeaudit.rerun.studies.search.methods import METHODS
from citeaudit.rerun.studies.search.metrics import SEARCH_METRICS, from_logits
from citeaudit.rerun.studies.search.records import SearchRecord
from citeaudit.rerun.studies.search.settings import Search, Sweeps


def _jobs() -> Jobs:
    from citeaudit.rerun.studies.search import jobs

    return jobs


def _analysis() -> Analysis:
    from citeaudit.rerun.studies.search import analysis

    return analysis


STUDY = Study(
    name="search",
    title="Think&Cite",
    folder=Path(__file__).parent,
    paper="2412.14860",
    settings=Search,
    kinds=(grid.ANSWERS, grid.CALIBRATION, grid.RATINGS, VERDICTS),
    cells=grid.cells,
    jobs=_jobs,
    analysis=_analysis,
    work=grid.work,
    replies={grid.ANSWERS: SearchRecord},
    from_logits=from_logits,
    tallies=("verdicts", "cut"),
    metrics=SEARCH_METRICS,
    systems=rf"{'|'.join([*METHODS, OWN_NAME])}|think-cite:({'|'.join(Sweeps.model_fields)})=\w+",
    systems_in_words=f"{', '.join(METHODS)}, or a sweep, as think-cite:children=3",
)
