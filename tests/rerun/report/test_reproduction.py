"""The `paper` preset's analysis, on synthetic cells."""

import csv
import json
import re
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from citeaudit.audit.ledger import read_ledger
from citeaudit.files import ledger_paths
from citeaudit.rerun.compare.comparisons import compare_families
from citeaudit.rerun.compare.estimates import Estimates
from citeaudit.rerun.compare.findings import Findings, RunFindings, Subsection
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.compare.rulings import rerun_claims
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.report.reproduction import reproduction
from citeaudit.scoring.replies.metrics import METRICS
from citeaudit.stats.samples import RATE, collect
from common import ROOT
from projects import change, plan, publish

from benchmarks.synthetic import write_cells

LLAMA = "meta-llama/Llama-3.1-8B-Instruct"


def found(low, high, dataset="asqa-full", model=LLAMA, failed=0):
    scores = {str(n): {"em_recall": 0, "failed": n < 100 * failed} for n in range(100)}
    group = Group("search", dataset, model, {System("think-cite"): collect([scores], dict.fromkeys(scores["0"], RATE))})
    estimates = Estimates(group, "method")
    estimates.table.loc[0, ["value", "low", "high"]] = (low + high) / 2, low, high
    return {"search": Findings([RunFindings(group, estimates, [], [], Subsection())])}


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
    studies = found(low, high, **changes)
    section = reproduction(
        list(map(read_ledger, ledger_paths())), studies, load_settings(ROOT / "params.yaml", "paper")
    )
    [row] = [row for row in section.exhibits[0].rows if "Llama-3.1" in row["row"] and row["column"] == "correctness"]
    assert (row["printed"], row["margin"], row["verdict"]) == (pytest.approx(0.452), 0.05, verdict)
    assert "the prompts are ours" in row["departures"]
    assert all(other["verdict"] == "not comparable" for other in section.exhibits[0].rows if other is not row)


@pytest.mark.parametrize(("failed", "verdict"), [(0.01, "matches"), (0.2, "inconclusive")])
def test_many_failed_questions_leave_a_printed_number_unsettled(failed, verdict):
    ledgers, settings = list(map(read_ledger, ledger_paths())), load_settings(ROOT / "params.yaml", "paper")
    rows = reproduction(ledgers, found(0.42, 0.49, failed=failed), settings).exhibits[0].rows
    [row] = [row for row in rows if row["verdict"] != "not comparable"]
    assert row["verdict"] == verdict and "of our questions failed" in row["departures"]


@pytest.mark.parametrize(("error", "verdict"), [(False, "supported"), (True, "inconclusive")])
def test_failed_replies_have_no_false_positives_and_support_no_claim(error, verdict):
    def scores(false, error):
        metrics = {"false_positives_per_reference": (false, 1), "error": error}
        return collect([{str(n): metrics for n in range(30)}], {name: METRICS[name] for name in metrics})

    arms = ("outlines", "xgrammar", "lmfe")
    systems = {System(arm, 0): scores(1, False) for arm in arms} | {System(arm, 2): scores(0, error) for arm in arms}
    group, statistics = Group("guided", "d", "m", systems), load_settings(ROOT / "params.yaml").statistics
    claims = rerun_claims(group, compare_families(group, statistics), statistics)
    [row] = [row for row in claims if row["claim"] == "turns-help-llama"]
    assert row["verdict"] == verdict and ("100.0% of the questions failed" in row["reason"]) == error


def test_the_paper_presets_report_compares_like_with_like_and_states_its_sample(tmp_path, monkeypatch):
    monkeypatch.setattr("citeaudit.rerun.report.cases.ALL_CASES_BYTES", 500_000)
    monkeypatch.setattr("benchmarks.synthetic.KINDS_OF_RECORD", 6)
    with chdir(tmp_path):
        shutil.copy(ROOT / "params.yaml", tmp_path)
        smaller = {"guided": {"seeds": [1, 2], "timing": {"questions": 2}}, "search": {"tree": {"iterations": 2}}}
        change(preset="paper", presets={"paper": smaller})
        write_cells(plan(), 0.016)
        publish(plan())
        rows = list(csv.DictReader(Path("results/paper/tables/reproduction.csv").read_text().splitlines()))
        page = Path("results/paper/report.html").read_text()
    compared = [row for row in rows if row["verdict"] != "not comparable"]
    assert sorted(row["table"] for row in compared) == ["asqa"] * 3 + ["table-3"] * 18
    assert "search.tree.iterations is 2, not 30" in compared[0]["departures"]
    shown = [len(json.loads(cases)) for cases in re.findall('"application/json">(.*?)</script>', page)]
    assert len(shown) == 5 and f"the first {shown[0]} of the 8 questions" in page
