import re
import shutil
import sys

import pytest
from citeaudit.audit.checks import CHECKS
from citeaudit.audit.printed import parse_printed
from citeaudit.audit.run import audit
from common import ROOT, edit, shell

GUIDED, SEARCH = ROOT / "data/papers/2509.06631.yaml", ROOT / "data/papers/2412.14860.yaml"
THIRD = ROOT / "docs/examples/third-paper.yaml"
# Computed apart from this project, with SciPy.
EXPECTED = {
    "lmfe-lowest-0-turn": ("supported", []),
    "lmfe-lowest-1-turn": (
        "contradicted",
        ["Outlines is lowest (0.32), and LMFE is highest", "Outlines is lowest (0.24)"],
    ),
    "lmfe-lowest-2-turn": ("contradicted", ["LMFE is highest (0.30)", "LMFE is lowest (0.06"]),
    "backends-differ": (
        "inconclusive",
        ["18 pairs", "0.039", "0.70 after", "8 against LMFE 18, 0.035", "13 of 18", "3 of 18", "2 of 18", "59,600"],
    ),
    "turns-help-llama": ("supported", ["all passed", "different samples"]),
    "turns-help-qwen": ("inconclusive", ["0.029", "0.012", "0.40", "XGrammar (0.037)", "under LMFE the rate rises"]),
    "hundreds-to-single-digits": ("supported", ["24 to 32", "33%"]),
    "extrapolation": (
        "untestable",
        ["120 / -320 / 20 / 290", "785 / -2,118 / 131 / 1,919", "not derivable from the tables"],
    ),
    "times-comparable": ("supported", ["1.4%"]),
    "guided-is-critical": ("untestable", []),
    "judge-above-91": ("untestable", []),
    "lmfe-robust": ("untestable", ["struggled with two turns"]),
    "outlines-non-ascii": ("untestable", ["no table compares languages"]),
    "outlines-optional-fields": ("untestable", ["names no backend"]),
    "outlines-no-batches": ("untestable", []),
    "reward-is-defined": ("untestable", ["divides by zero", "second-hand"]),
    "gains-are-significant": ("untestable", ["0.6 to 1.1", "9.7", "2.8"]),
    "baselines-share-the-model": (
        "untestable",
        ["Our observation", "All 7", "8.0 and 11.3, not 9.7 and 15.9", "one second-hand row", "-0.2 and 11.2"],
    ),
    "every-part-helps": ("supported", ["second-hand"]),
    "citations-improve": ("untestable", []),
    "reward-tracks-progress": ("untestable", []),
}
EMPTY_JUDGE = "      {}:\n        citation recall:\n        citation precision:"
CHANGES = {
    "ranking": (GUIDED, "lmfe-lowest-0-turn", "contradicted", [('"0.49"', '"0.69"')]),
    "spread": (GUIDED, "times-comparable", "contradicted", [('"51.468"', '"61.468"')]),
    "threshold": (SEARCH, "reward-tracks-progress", "supported", [("correlation:\n", "correlation: 0.4\n")]),
    "control": (
        SEARCH,
        "citations-improve",
        "supported",
        [
            (EMPTY_JUDGE.format(row), f"      {row}: {{citation recall: {score}, citation precision: {score}}}")
            for row, score in (("Think&Cite (GPT-4o)", 80), ("vanilla RAG (ChatGPT)", 70))
        ],
    ),
    "denominators": (THIRD, "rates-fit-the-sizes", "contradicted", [('"14.4"', '"14.6"')]),
    "implied-counts": (GUIDED, "hundreds-to-single-digits", "contradicted", [('"0.48"', '"0.99"')]),
    "difference": (GUIDED, "backends-differ", "supported", [('"3.06"', '"1.00"')]),
    "mean-gap": (
        SEARCH,
        "gains-are-significant",
        "supported",
        [
            (
                "        correctness:\n        citation recall:\n      VTG",
                "        correctness: 30\n        citation recall:\n      VTG",
            ),
            ("        citation recall:\n  second-judge", "        citation recall: 20\n  second-judge"),
        ],
    ),
    "extrapolation": (GUIDED, "extrapolation", "supported", [('"1,600"', "785"), ('"0.41"', '"1.33"')]),
    "same-row": (
        SEARCH,
        "baselines-share-the-model",
        "inconclusive",
        [('"40.4"', '"41.4"'), ("observation: true", "")],
    ),
    "formula": (SEARCH, "reward-is-defined", "supported", [("first_k: 0", "first_k: 1")]),
}


def changed(tmp_path, ledger, *edits):
    copy = shutil.copy(ledger, tmp_path / "ledger.yaml")
    for old, new in edits:
        edit(copy, old, new)
    return copy


def verdicts(ledger):
    return {claim.claim: claim.verdict for claim in audit([ledger]).claims}


def test_the_bundled_ledgers_give_the_expected_values(cli):
    found = {row["claim"]: row for row in cli("audit", "--json")}
    assert set(found) == set(EXPECTED)
    for claim, (verdict, figures) in EXPECTED.items():
        assert found[claim]["verdict"] == verdict and found[claim]["assumed"]
        for figure in figures:
            assert figure in " ".join([found[claim]["reason"], *found[claim]["notes"]])


def test_the_corrected_table_has_the_implied_counts_and_the_true_lowest_cells(cli):
    cells = cli("audit", "--table", "table-3", "--json")
    assert [cell["count"] for cell in cells] == [32, 30, 24, 8, 10, 18, 3, 2, 5, 157, 151, 150, 6, 13, 8, 8, 5, 1]
    assert [c["column"] for c in cells if c["best"]] == ["LMFE", "Outlines", "XGrammar", "LMFE", "Outlines", "LMFE"]
    assert "**0.49 (24) [0.31, 0.73]**" in cli("audit", "--table", "table-3", "--format", "markdown")
    assert "allowed: " in cli("audit", "--table", "table-9", code=2)


@pytest.mark.parametrize("check", CHANGES)
def test_changing_a_number_changes_the_verdict(check, tmp_path):
    ledger, claim, verdict, edits = CHANGES[check]
    assert verdicts(ledger)[claim] != verdict
    assert verdicts(changed(tmp_path, ledger, *edits))[claim] == verdict


def test_the_sample_that_a_difference_needs_follows_the_numbers(tmp_path):
    # test_papers.py has the last three, and `unmeasured` reads no number.
    assert set(CHECKS) == {*CHANGES, "unmeasured", "sample-size", "gap", "agree", "all"}
    check = (
        "check: denominators\n    with: {table: errors}",
        "check: sample-size\n    with: {table: errors, row: News, columns: [Baseline, Ours]}",
    )
    assert verdicts(changed(tmp_path, THIRD, check))["rates-fit-the-sizes"] == "supported"
    assert verdicts(changed(tmp_path, THIRD, check, ('"9.5"', '"19.5"')))["rates-fit-the-sizes"] == "inconclusive"


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("check: spread", "check: __import__('os')", ["claims.times-comparable", "ranking"]),
        ('        LMFE: "0.49"\n', "", ["table-3", "Qwen 0 turns", "LMFE", "missing"]),
        ('"0.49"', "", ["lmfe-lowest-0-turn", "Qwen 0 turns", "LMFE", "empty"]),
        ('"0.49"', "low", ["table-3", "Qwen 0 turns", "'low' is not a number"]),
        ('"0.49"', '"nan"', ["not a number"]),
        ('"0.49"', '"149"', ["percentage"]),
        ('"30.642"', '"30,642"', ["table-2", "ambiguous"]),
        ('"4909"', '"0"', ["denominator cannot be 0"]),
        ("winner: LMFE", "winner: LMFF", ["lmfe-lowest-0-turn", "LMFF", "Outlines"]),
        ("    check: spread", "    verdict: supported\n    check: spread", ["unknown key 'verdict'"]),
        (
            "control: Unguided, lacking: the paper ran no unguided condition",
            "control: Outlinez",
            ["Outlinez", "Outlines"],
        ),
        ("within_percent: 5", "within_percent: five", ["times-comparable", "within_percent"]),
        ("  times-comparable:", "  extrapolation:", ["duplicate key"]),
        ("title: ", "title: " + "[" * 100 + "]" * 100 + " #", ["nested deeper"]),
    ],
)
def test_a_bad_ledger_is_refused_by_entry(old, new, named, tmp_path, cli):
    message = cli("audit", changed(tmp_path, GUIDED, (old, new)), code=2)
    assert all(part in message for part in named), message


def test_numbers_read_as_people_type_them(tmp_path, cli):
    retyped = changed(
        tmp_path, GUIDED, ('"0.65"', "0,65"), ('"0.61"', "0.61%"), ('"3.20"', "3.20"), ('"4909"', "4,909")
    )
    assert cli("audit", retyped, "--table", "table-3", "--json") == cli("audit", "--table", "table-3", "--json")
    assert str(parse_printed("%3,20")) == "3.20"


def test_the_example_of_the_docs_gives_what_the_page_says():
    page = (ROOT / "docs/ledgers.md").read_text()
    assert verdicts(THIRD) == dict(re.findall(r"^\| `([\w-]+)` \| (supported|contradicted) \|", page, re.M))


@pytest.mark.cold_start
def test_the_audit_needs_only_its_few_packages():
    program = "import sys\nfrom citeaudit.cli import app\napp(['audit'], standalone_mode=False)\nprint(*sys.modules)"
    loaded = set(shell(sys.executable, "-c", program).splitlines()[-1].split())
    assert "scipy" in loaded
    assert not loaded & {"torch", "transformers", "matplotlib", "jinja2", "jsonschema", "snakemake", "regex", "pysbd"}
