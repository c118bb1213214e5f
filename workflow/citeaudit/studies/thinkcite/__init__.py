"""Study 2: Think&Cite."""

from citeaudit.generation.grid import VERDICTS
from citeaudit.studies.base import Study
from citeaudit.studies.thinkcite import grid
from citeaudit.studies.thinkcite.methods import METHODS
from citeaudit.studies.thinkcite.metrics import SEARCH_METRICS
from citeaudit.studies.thinkcite.settings import Search, Sweeps
from citeaudit.studies.thinkcite.terms import TERMS

STUDY = Study(
    name="search",
    title="Think&Cite",
    package=__name__,
    paper="2412.14860",
    settings=Search,
    kinds=(grid.ANSWERS, grid.CALIBRATION, grid.RATINGS, VERDICTS),
    cells=grid.cells,
    work=grid.work,
    terms=TERMS,
    tallies=("verdicts", "cut"),
    metrics=SEARCH_METRICS,
    systems=rf"{'|'.join(METHODS)}|think-cite:({'|'.join(Sweeps.model_fields)})=\w+",
    systems_in_words=f"{', '.join(METHODS)}, or a sweep, as think-cite:children=3",
)
