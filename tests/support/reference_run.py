"""The committed reference run, through the stages that publish it."""

import atexit
import csv
import shutil
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from citeaudit.rerun.compare.workers import runner
from citeaudit.rerun.report.article.facts import Facts
from citeaudit.rerun.stages.analysis import Stages
from citeaudit.rerun.stages.publication import Publication
from citeaudit.rerun.stages.reference_parts import read_parts
from common import ROOT

REFERENCE = ROOT / "results/reference"


@cache
def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@cache
def published():
    """The study as `snakemake reference` writes it. Git keeps only a few of its tables."""
    (folder := Path(mkdtemp()) / "reference").mkdir()
    atexit.register(shutil.rmtree, folder.parent)
    for name in ("parts", "labels"):
        shutil.copytree(REFERENCE / name, folder / name)
    shutil.copy(REFERENCE / "amendments.yaml", folder)
    with chdir(ROOT), runner(1) as one_at_a_time:
        Stages(Publication(folder), one_at_a_time, cached=False).partial_report()
    return folder


@cache
def parts():
    return read_parts(REFERENCE)


@cache
def facts():
    with runner(1) as one_at_a_time:
        return Facts(published(), Publication(published()).scores(one_at_a_time))
