"""What a reviewer gets, and what an author's CI."""

import shutil

import pypdfium2
import pypdfium2.raw as pdfium
import pytest
from common import ROOT
from matplotlib import rc_context
from matplotlib.figure import Figure
from papers import RESULTS, changed, grid, markdown

SLIP = changed(RESULTS, r3c4="62.4")


def write_pdf(path, rows):
    figure = Figure(figsize=(8, 11))
    figure.text(0.1, 0.82, "Table 1: Accuracy.")
    for number, row in enumerate(rows):
        for column, text in enumerate(row):
            figure.text(0.1 + 0.07 * column, 0.79 - 0.018 * number, text)
    with rc_context({"pdf.use14corefonts": True}):
        figure.savefig(path)
    return path


@pytest.fixture
def paper(tmp_path):
    words = markdown(grid("Name|Kind;a|b;c|d"), "Table 2: Kinds.")
    misread = markdown(changed(RESULTS, r1c1="60.0 70.0"), "Table 3: More.")
    (tmp_path / "paper.md").write_text(
        f"# A \\<b\\>title\n\nOne reaches 60.0 on Avg. (Table 1).\n\n{markdown(SLIP)}{words}{misread}"
    )
    return tmp_path / "paper.md"


def test_coverage_comes_first_and_the_rest_on_request(paper, cli):
    said = cli("audit", paper)
    assert said.splitlines()[1].startswith("3 tables found (1 with no numbers), 1 read, 1 checked. Findings:")
    assert said.index("CONTRADICTED") < said.index("Table 3 (line") and "Table 2" not in said
    assert "Table 2" in cli("audit", paper, "--all")


def test_markdown_is_a_list_in_which_the_papers_text_stays_text(paper, cli):
    said = cli("audit", paper, "--format", "markdown")
    assert "- **Contradicted.** Avg. is the mean" in said and "- **Not checked.** Table 3" in said and "<b>" not in said


def test_the_bundled_audit_is_short(cli):
    said = cli("audit")
    assert "15 claims: 2 contradicted" in said and len(said.splitlines()) < 50


def test_fail_on(paper, cli):
    cli("audit", paper, "--fail-on", "contradicted", code=1)
    paper.write_text(markdown(RESULTS))
    cli("audit", paper, "--fail-on", "contradicted")
    paper.write_text("No table.")
    assert "nothing was checked" in cli("audit", paper, "--fail-on", "contradicted", code=2)


def test_annotate_marks_the_cell_and_overwrites_nothing(tmp_path, cli):
    paper, out = write_pdf(tmp_path / "a.pdf", SLIP), tmp_path / "marked.pdf"
    cli("audit", paper, "--annotate", out)
    page, box = pypdfium2.PdfDocument(out)[0], pdfium.FS_RECTF()
    assert pdfium.FPDFPage_GetAnnotCount(page) == 1
    pdfium.FPDFAnnot_GetRect(pdfium.FPDFPage_GetAnnot(page, 0), box)
    assert page.get_textpage().get_text_bounded(box.left, box.bottom, box.right, box.top).strip() == "62.4"
    assert "there already" in cli("audit", paper, "--annotate", paper, code=2)
    assert "as a PDF" in cli("audit", ROOT / "docs/examples/third-paper.yaml", "--annotate", out, code=2)


def test_a_folder_gives_a_line_each_whatever_one_of_them_is(tmp_path, cli):
    write_pdf(tmp_path / "a.pdf", SLIP), write_pdf(tmp_path / "c.pdf", RESULTS)
    (tmp_path / "b.pdf").write_text("cut")
    first, second = cli("audit", tmp_path, code=2, out=True).splitlines()
    assert first.startswith("a.pdf: 1 table found") and "1 contradicted" in first and "1 supported" in second


def test_two_papers_of_one_name_stay_apart(tmp_path, cli):
    (tmp_path / "other").mkdir()
    paths = [write_pdf(tmp_path / "main.pdf", SLIP), write_pdf(tmp_path / "other/main.pdf", RESULTS)]
    found = [(one["paper"], one["verdict"]) for one in cli("audit", *paths, "--json")]
    assert found == [("main.pdf", "contradicted"), ("main.pdf (2)", "supported")]
    assert cli("audit", shutil.copy(paths[0], tmp_path / "2501.00001v2"), "--json")[0]["verdict"] == "contradicted"


def test_the_manual_shows_what_its_example_gives(cli):
    assert cli("audit", ROOT / "docs/examples/short-paper.md") in (ROOT / "docs/auditing-a-paper.md").read_text()


def test_only_the_papers_own_sentences_are_quoted_whatever_a_typed_claim_is_named(tmp_path, cli):
    typed = (ROOT / "docs/examples/third-paper.yaml").read_text().replace("ours-is-best:", "prose-is-best:")
    (ledger := tmp_path / "typed.yaml").write_text(typed)
    said = cli("audit", ledger)
    assert "\n  The new reranker makes the fewest errors" in said and "“" not in said
