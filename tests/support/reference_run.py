"""Reading the committed reference run, and the docs that quote it."""

import atexit
import csv
import re
import shutil
from contextlib import chdir
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

from citeaudit.rerun.compare.workers import runner
from citeaudit.rerun.stages.analysis import Stages
from citeaudit.rerun.stages.publication import Publication
from citeaudit.rerun.stages.reference_parts import read_parts
from common import ROOT

REFERENCE = ROOT / "results/reference"
SMALL, READER, MIDDLE = (f"HuggingFaceTB/SmolLM2-{size}-Instruct" for size in ("135M", "1.7B", "360M"))
XQUAD, ASQA = {"dataset": "xquad-en", "model": READER}, {"dataset": "asqa", "model": MIDDLE}
FINDINGS = (ROOT / "docs/findings.md").read_text()
OPENING_AND_STUDY_1, STUDY_2 = FINDINGS.split("\n## Think&Cite")


@cache
def read(path):
    return list(csv.DictReader(path.read_text().splitlines()))


@cache
def published():
    """The study as `snakemake reference` writes it. Git keeps only a few of its tables."""
    (folder := Path(mkdtemp()) / "reference").mkdir()
    atexit.register(shutil.rmtree, folder.parent)
    shutil.copytree(REFERENCE / "parts", folder / "parts")
    with chdir(ROOT), runner(1) as one_at_a_time:
        Stages(Publication(folder), one_at_a_time, cached=False).partial_report()
    return folder


def rows(table, **wanted):
    found = read(REFERENCE / f"labels/{table}.csv" if table == "asqa_support" else published() / f"tables/{table}.csv")
    return [row for row in found if all(row[key] == str(value) for key, value in wanted.items())]


@cache
def parts():
    return read_parts(REFERENCE)


def shown(row, key="value", form=".1f", factor=100):
    value, low, high = (format(float(row[name]) * factor, form) for name in (key, "low", "high"))
    return f"{value} [{low}, {high}]"


def rate(row):
    return f"{100 * float(row['value']):.1f}"


def gap(run, metric, a, b, verdict, form="+.1f", factor=100):
    found = rows("comparisons", **run, metric=metric, a=a, b=b)
    assert {row["verdict"] for row in found} == {verdict}, (run, metric, a, b)
    return shown(found[0], "difference", form, factor)


def search_gap(metric, a, verdict, form="+.1f", factor=100):
    return gap(ASQA, metric, a, "think-cite", verdict, form, factor)


def rated(form, target, held_fixed="", answers="all"):
    found = rows("reward_ratings", form=form, target=target, held_fixed=held_fixed, answers=answers)
    return f"{shown(found[0], form='+.2f', factor=1)} " if found else ""


def figures_left(phrases, text):
    """The measured figures of a re-run in the text that none of the phrases, which must all be in it, accounts for."""
    text = " ".join(re.sub(r"\*\*Published\.\*\*.+?\n- ", "", text, flags=re.DOTALL).split())
    for phrase in phrases:
        assert phrase in text
        text = text.replace(phrase, "")
    return re.findall(r"\S*(?:\d\.\d|\d%)\S*", re.sub(r"95% intervals|GPT-3\.5|1\.7B", "", text))
