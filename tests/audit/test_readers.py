"""Tables as people really write and typeset them. Every paper here is model-written."""

import json
import shutil
from decimal import Decimal

import pytest
from citeaudit.audit.printed import parse_printed
from citeaudit.audit.readers.extraction import extract
from citeaudit.files import read_yaml, write_yaml
from common import ROOT
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import rc_context
from matplotlib.figure import Figure
from papers import RESULTS, changed, markdown

from benchmarks.papers.agreement import compared
from benchmarks.papers.typeset import typeset_pairs

CASES = ROOT / "tests/fixtures/cases"


@pytest.mark.parametrize("case", json.loads((CASES / "papers.json").read_text()), ids=lambda case: case["file"])
def test_a_known_hard_case(case, cli):
    path = CASES / "papers" / case["file"]
    if "cell" in case:
        row, column, value = case["cell"]
        [table] = cli("extract", path, "--json")["tables"].values()
        [text] = [text for name, text in table["rows"][row].items() if name.endswith(column)]
        assert float(parse_printed(text)) == value and "misread" not in table
        return
    found = cli("audit", path, "--json")
    verdicts = [one["verdict"] for one in found]
    assert case.get("no_verdict") not in verdicts and case.get("verdict", "") in [*verdicts, ""]
    assert "flags" not in case or any(
        case["flags"] in one["reason"] for one in found if one["verdict"] == "contradicted"
    )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("108M", "1.08E+8"),
        ("2.45×", "2.45"),
        ("3.6e-2", "0.036"),
        ("1.2×10^−3", "0.0012"),
        ("9 680", "9680"),
        ("76.0% (38/50)", "76.0"),
        ("0.93 [0.66, 1.00]", "0.93"),
    ],
)
def test_a_cell_keeps_the_precision_that_it_is_printed_with(text, value):
    assert parse_printed(text).as_tuple() == Decimal(value).as_tuple()


@given(st.integers(1, 10**9), st.sampled_from([",", " "]))
def test_a_count_is_read_however_its_thousands_are_parted(number, mark):
    assert parse_printed(f"{number:,}".replace(",", mark), is_count=True) == number


def latex_table(tmp_path, cell, preamble=""):
    body = rf"M & A & B \\ \hline x & {cell} & 2.0 \\ y & 3.0 & 4.0 \\"
    (tmp_path / "a.tex").write_text(rf"{preamble}\begin{{document}}\begin{{tabular}}{{lcc}}{body}\end{{tabular}}")
    [table] = extract(tmp_path / "a.tex").ledger["tables"].values()
    return table


def test_no_argument_of_a_macro_becomes_a_score(tmp_path):
    ticked = latex_table(tmp_path, r"\ding{51}")
    assert ticked["rows"]["x"]["A"] is None and "misread" not in ticked
    assert "not known" in latex_table(tmp_path, r"\shade{40}1.5")["misread"]
    shaded = latex_table(tmp_path, r"\shade{40}{1.5}", r"\newcommand{\shade}[3][red]{\cellcolor{#1!#2}#3}")
    assert shaded["rows"]["x"]["A"] == "1.5"


@pytest.mark.parametrize(
    ("preamble", "cell"),
    [
        (r"\newif\ifnew\newtrue", r"\ifnew 1.5\else 9.9\fi"),
        (r"\newif\ifnew", r"\ifnew 9.9\ifx a b 7\else 8\fi\else 1.5\fi"),
        (r"\newtoggle{new}\toggletrue{new}", r"\iftoggle{new}{{1.5}}{9.{9}}"),
        (r"\newcommand{\gone}[1]{}", r"\gone{9.9}1.5"),
        ("", r"\iffalse 9.9 \fi 1.5"),
    ],
)
def test_only_what_is_typeset_is_read(preamble, cell, tmp_path):
    assert latex_table(tmp_path, cell, preamble)["rows"]["x"]["A"] == "1.5"


def test_a_table_that_seems_misread_gets_no_verdict_until_it_is_corrected(findings, cli, tmp_path):
    [listed] = findings(markdown(changed(RESULTS, r1c1="60.0 70.0", r1c2="")))
    assert listed["verdict"] == "untestable" and "seems misread" in listed["reason"]
    ledger = tmp_path / "paper.yaml"
    assert "seems misread" in cli("extract", tmp_path / "paper.md", "--out", ledger)
    written = read_yaml(ledger, as_strings=True)
    table = written["tables"]["table-1"]
    del table["misread"], table["words"]
    table["rows"]["One"] |= {"A": "60.0", "B": "70.0"}
    write_yaml(ledger, written, "Corrected.")
    assert [row["verdict"] for row in cli("audit", ledger, "--json")] == ["supported"]


@pytest.mark.parametrize(
    "caption", ["Table 3", "TABLE III", "Tab. 3. Accuracy.", "Table 3 – Accuracy", "Table 3 | Accuracy"]
)
@pytest.mark.parametrize("by_column", [False, True])
def test_a_pdf_that_tex_did_not_make(caption, by_column, tmp_path):
    figure = Figure(figsize=(8, 11))
    figure.text(0.1, 0.9, "The results, which we obtained on three sets, are as follows.")
    figure.text(0.1, 0.82, caption)
    cells = [(row, column) for row in range(len(RESULTS)) for column in range(len(RESULTS[0]))]
    for row, column in sorted(cells, key=lambda cell: cell[by_column]):
        figure.text(0.1 + 0.07 * column, 0.79 - 0.018 * row, RESULTS[row][column])
    with rc_context({"pdf.use14corefonts": True}):
        figure.savefig(tmp_path / "a.pdf")
    [table] = extract(tmp_path / "a.pdf").ledger["tables"].values()
    assert [[name, *row.values()] for name, row in table["rows"].items()] == RESULTS[1:]


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX, with the publishers' classes")
def test_no_table_of_a_publishers_template_is_misread_in_silence(tmp_path):
    pairs = typeset_pairs(tmp_path, "development")
    outcomes = [
        one.outcome for pair in pairs for one in compared(extract(pair.source).ledger, extract(pair.pdf).ledger)
    ]
    assert "wrong" not in outcomes and outcomes.count("right") > 40


def test_a_ledger_with_a_long_name_opens_again(cli, tmp_path):
    (paper := tmp_path / "paper.md").write_text(markdown(changed(RESULTS, r0c1="A name of many words " * 5)))
    cli("extract", paper, "--out", tmp_path / "paper.yaml")
    assert cli("audit", tmp_path / "paper.yaml", "--json") == cli("audit", paper, "--json")


def test_a_second_panel_has_its_own_columns(tmp_path):
    body = r"M & Go & Java \\ \hline a & 1.0 & 2.0 \\ b & 1.5 & 2.5 \\ \hline - & Rust & Perl \\ a & 3.0 & 4.0 \\ b & 5.0 & 6.0"
    (tmp_path / "a.tex").write_text(rf"\begin{{tabular}}{{lll}}{body}\end{{tabular}}")
    [table] = extract(tmp_path / "a.tex").ledger["tables"].values()
    assert table["rows"]["a"] == {"Go": "1.0", "Java": "2.0", "Rust": "3.0", "Perl": "4.0"}


def test_names_of_columns_that_ran_together_are_a_sign_of_misreading(findings):
    names = "Dev EM Test EM"
    assert "run together" in findings(markdown(changed(RESULTS, r0c1=names, r0c2=names)))[0]["reason"]
