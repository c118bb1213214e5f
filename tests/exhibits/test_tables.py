import csv
import io
import re
import shutil

import pytest
from citeaudit.audit.run import audit
from citeaudit.exhibits.latex import as_latex
from citeaudit.exhibits.sections import Section
from citeaudit.exhibits.tables import Table, as_csv, as_markdown
from citeaudit.files import ledger_paths
from citeaudit.rerun.report.names import plain
from citeaudit.rerun.report.page import Card, Page, Ruling, write_page
from common import shell
from hypothesis import given
from hypothesis import strategies as st

AWKWARD = [
    "=SUM(A1)",
    "</script><b>",
    r"\input{/etc/passwd} 50% & $x_1^2$ #~",
    "[1] a|b\nc",
    "İşğı 東京 🙂 ą \x1b[31m",
    "*",
]
TABLE = Table("awkward", " ".join(AWKWARD), [{"text": text, "number": -0.5} for text in AWKWARD])


@given(st.text())
def test_a_csv_cell_never_starts_a_formula_and_keeps_its_text(text):
    [_, [cell, number]] = csv.reader(io.StringIO(as_csv(Table("t", "", [{"a": text, "b": -0.5}])), newline=""))
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) and number == "-0.5"
    assert cell.endswith(text.replace("\0", "\\x00")) or "\0" in text


def test_text_stays_text_in_markdown_and_html(tmp_path):
    lines = as_markdown(TABLE).splitlines()
    assert len(lines) == len(AWKWARD) + 4 and r"\</script\>\<b\>" in lines[3] and r"a\|b" in lines[5]
    cards = {
        AWKWARD[1]: [Card(text, text, Ruling(text, text, text, {text: text}, reading=text), {}) for text in AWKWARD]
    }
    summary, sections = dict.fromkeys(AWKWARD, AWKWARD[1]), [Section(AWKWARD[1], AWKWARD, [TABLE])]
    write_page(tmp_path, Page(AWKWARD[1], AWKWARD[1], summary=summary, cards=cards, sections=sections))
    page = (tmp_path / "report.html").read_text()
    assert page.count("</script>") == 1 and AWKWARD[1] not in page and "&lt;/script&gt;&lt;b&gt;" in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_latex_tables_compile(tmp_path):
    published = audit(ledger_paths())
    tables = [item for item in [*published.exhibits, published.table(), TABLE] if isinstance(item, Table)]
    body = "\\clearpage\n".join(map(as_latex, tables))
    (tmp_path / "all.tex").write_text(f"\\documentclass{{article}}\\begin{{document}}\n{body}\\end{{document}}\n")
    assert "all.pdf" in shell("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "all.tex", cwd=tmp_path)


def test_a_long_table_leaves_no_more_floats_waiting_than_latex_holds():
    latex = as_latex(Table("t", "c", [{"row": f"row {number}"} for number in range(2000)]))
    waiting = [part.count(r"\begin{table}") for part in latex.split(r"\clearpage")]
    assert sum(waiting) > 18 and max(waiting) <= 18


def test_only_our_arms_are_given_example_turns():
    assert plain("Recall@5 of lmfe@2, mine:arm@1") == (
        "Recall@5 of LM Format Enforcer with 2 example turns, mine:arm with 1 example turn"
    )


def test_each_row_of_a_table_that_goes_on_can_be_told_from_the_others():
    rows = [{"run": "the same"} | {f"m{m}": f"{n}{m}.0 [10.0, 20.0]" for m in range(12)} for n in range(3)]
    floats = as_latex(Table("t", "c", rows)).split(r"\begin{tabular}")[1:]
    assert len(floats) > 1 and all(
        re.findall(r"^(?:\\raggedright )?(\d) &", one, re.M) == list("123") for one in floats
    )
