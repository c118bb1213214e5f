"""The `paper` preset's analysis, on synthetic cells."""

import csv
import json
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from citeaudit.analysis.groups import Study
from citeaudit.analysis.names import ledger_paths
from citeaudit.analysis.reproduction import reproduction
from citeaudit.audit.ledger import read_ledger
from citeaudit.config.settings import load_settings
from citeaudit.pipeline.publish import publish
from conftest import ROOT
from projects import change, plan

from benchmarks.synthetic import write_cells

LLAMA = "meta-llama/Llama-3.1-8B-Instruct"


@pytest.mark.parametrize(
    ("low", "high", "changes", "verdict"),
    [
        (0.42, 0.49, {}, "matches"),
        (0.30, 0.40, {}, "differs"),
        (0.38, 0.46, {}, "inconclusive"),
        (0.42, 0.49, {"model": "another/model"}, "not comparable"),
        (0.42, 0.49, {"dataset": "asqa"}, "not comparable"),
    ],
)
def test_a_printed_number_beside_ours(low, high, changes, verdict):
    ours = {"dataset": "asqa-full", "model": LLAMA, "method": "think-cite", "metric": "em_recall", "n": 948}
    studies = {"search": Study([ours | {"value": (low + high) / 2, "low": low, "high": high} | changes])}
    section = reproduction(
        list(map(read_ledger, ledger_paths())), studies, load_settings(ROOT / "params.yaml", "paper")
    )
    [row] = [row for row in section.exhibits[0].rows if "Llama-3.1" in row["row"] and row["column"] == "correctness"]
    assert (row["printed"], row["margin"], row["verdict"]) == (pytest.approx(0.452), 0.05, verdict)
    assert "the prompts are ours" in row["departures"]
    assert all(other["verdict"] == "not comparable" for other in section.exhibits[0].rows if other is not row)


def test_the_paper_presets_report_compares_like_with_like_and_states_its_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("citeaudit.analysis.cases.ALL_CASES_BYTES", 500_000)
    monkeypatch.setattr("benchmarks.synthetic.KINDS_OF_RECORD", 6)
    with chdir(tmp_path):
        shutil.copy(ROOT / "params.yaml", tmp_path)
        smaller = {"guided": {"seeds": [1, 2], "timing": {"questions": 2}}, "search": {"tree": {"iterations": 2}}}
        change(preset="paper", presets={"paper": smaller})
        write_cells(plan(), 0.016)
        publish(plan(), plan().stamp("all"))
        rows = list(csv.DictReader(Path("results/paper/tables/reproduction.csv").read_text().splitlines()))
        page = Path("results/paper/report.html").read_text()
    compared = [row for row in rows if row["verdict"] != "not comparable"]
    assert sorted(row["table"] for row in compared) == ["asqa"] * 3 + ["table-3"] * 18
    assert "search.tree.iterations is 2, not 30" in compared[0]["departures"]
    shown = [len(json.loads(cases)) for cases in re.findall('"application/json">(.*?)</script>', page)]
    assert len(shown) == 5 and f"the first {shown[0]} of the 8 questions" in page
