"""Reading a paper's own file, and the checks that need no claim."""

import copy
import io
import random
import re
import shutil
import tarfile
from decimal import Decimal
from functools import cache
from pathlib import Path

import pytest
from citeaudit.audit.checks.arithmetic import check_arithmetic
from citeaudit.audit.ledger import PrintedTable, TableEntry
from citeaudit.audit.readers import extraction
from common import shell
from matplotlib.figure import Figure
from papers import RESULTS, changed, grid, markdown
from projects import plan, publish, rows_of

PREAMBLE = r"\documentclass{article}\newcommand{\best}[1]{\textbf{#1}}\def\ours{Kestrel}\begin{document}"
TABLE = r"""
\begin{table}[h]\centering\caption{Accuracy of \ours.}
\begin{tabular}{llccc}\hline
 & & \multicolumn{2}{c}{News} & Law \\ \cline{3-4}
Size & Model & dev & test & P / R \\ \hline
% Gone & x & 1 & 2 & 3 / 4 \\
Small & Base & 61.0 $\pm$ 0.4 & $-$0.5 & 40.1 / 50.2 \\
 & \ours & \best{66.8} $\pm$ 2.0 & .905$^\dagger$ & 41.1 / 51.2 \\ \hline
Large & Base & 70.1 $\pm$ 0.3 & -- & 42.1 / 52.2 \\ \hline
\end{tabular}\end{table}
"""


def extract(path):
    return extraction.extract(path).ledger


def cells_of(table):
    return [
        [re.sub(r"\s", "", text or "").replace("−", "-") for text in row.values()] for row in table["rows"].values()
    ]


@pytest.fixture
def source(tmp_path):
    (folder := tmp_path / "paper").mkdir()
    (folder / "main.tex").write_text(PREAMBLE + "\nSome words.\n\\input{results}\n\\end{document}\n")
    (folder / "results.tex").write_text(TABLE)
    return folder


def test_latex_from_a_file_a_folder_or_an_archive(source, cli):
    archive = shutil.make_archive(source, "gztar", source)
    tables = [cli("extract", path, "--json")["tables"] for path in (source, source / "main.tex", archive)]
    assert tables[0] == tables[1] == tables[2]
    table = tables[0]["table-1"]
    assert table["rows"]["Small / Kestrel"] == {
        "News / dev": "66.8 ± 2.0",
        "News / test": ".905†",
        "Law / P": "41.1",
        "Law / R": "51.2",
    }
    assert (table["bold"], table["places"]["Large / Base"]) == (
        {"Small / Kestrel": ["News / dev"]},
        "results.tex, line 9",
    )


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
def test_the_pdf_that_tex_makes_of_it_reads_the_same(source):
    shell("pdflatex", "-interaction=nonstopmode", "main.tex", cwd=source)
    typeset, typed = (extract(path)["tables"]["table-1"] for path in (source / "main.pdf", source))
    assert (cells_of(typeset), list(typeset["rows"]), typeset["bold"]) == (
        cells_of(typed),
        list(typed["rows"]),
        typed["bold"],
    )


def drawn_float(draw, look, wide):
    """A table of random numbers under two lines of header, as a paper might set it."""
    groups, size, rule = 3 if wide else 1, draw.choice([2, 3]), r"\hline" if look != "no rules" else ""
    cell = draw.choice(["{:.1f}", "{:.2f}", r"{:.1f}$_{{\pm 0.4}}$", "{:.0f}", "$-${:.1f}", r"{:.1f}\%"])
    head = " & ".join(rf"\multicolumn{{{size}}}{{c}}{{{name}}}" for name in ["News", "Legal texts", "Web"][:groups])
    lines = [f"& {head}", " & ".join(["Model", *["EM", "F1", "Time"][:size] * groups])]
    for name in ("Base", "GPT-2 (small)", "Llama 2 7B", "+ ours"):
        lines.append(" & ".join([name, *(cell.format(draw.uniform(1, 99)) for _ in range(size * groups))]))
    rules = ["", rule, *[rule * (look == "grid")] * 3, rule]
    body = "".join(rf"{line} \\ {after} " for line, after in zip(lines, rules, strict=True))
    columns = ("|" if look == "grid" else "").join(["", "l", *draw.choice("cr") * size * groups, ""])
    tabular = rf"{draw.choice(['', chr(92) + 'small'])}\begin{{tabular}}{{{columns}}}{rule} {body}\end{{tabular}}"
    caption = rf"\caption{{{'Scores on the test sets, as Table 1 has too. ' * draw.choice([1, 4])}}}"
    inside = caption + r"\medskip" + tabular if look in ("above", "roman") else tabular + caption
    return rf"\begin{{table{'*' * wide}}}[t]\centering {inside}\end{{table{'*' * wide}}}"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs TeX")
@pytest.mark.parametrize("look", ["below", "above", "grid", "no rules", "roman"])
def test_tables_of_many_looks_read_the_same_from_source_and_pdf(look, tmp_path):
    draw, words = random.Random(look), "We train 3 models on 12 tasks, and report the mean of 5 runs. " * 12 + "\n\n"
    floats = "".join(words + drawn_float(draw, look, wide) for wide in (False, True, False, False, True, False))
    roman = r"\renewcommand{\thetable}{\Roman{table}}"
    roman += r"\makeatletter\def\@makecaption#1#2{\centering\MakeUppercase{#1}\\#2\par}\makeatother"
    text = rf"\documentclass[twocolumn]{{article}}{roman * (look == 'roman')}"
    text += rf"\begin{{document}}{floats}{words * 6}\end{{document}}"
    (tmp_path / "main.tex").write_text(text)
    shell("pdflatex", "-interaction=nonstopmode", "main.tex", cwd=tmp_path)

    def contents(name):
        tables = extract(tmp_path / name)["tables"].values()
        return sorted((cells_of(t), list(t["rows"]), list(t["rows"]["Base"])) for t in tables)

    assert contents("main.pdf") == contents("main.tex") and len(contents("main.tex")) == 6


def test_no_input_reaches_outside_and_what_is_not_read_is_named(source, tmp_path, cli):
    (outside := tmp_path / "outside.tex").write_text(TABLE)
    (source / "link.tex").symlink_to(outside)
    picture = r"\begin{table}\caption{A picture.}\includegraphics{t.png}\end{table}"
    (source / "main.tex").write_text(PREAMBLE + rf"\input{{../outside}} \input{{{outside}}} \input{{link}} {picture}")
    with tarfile.open(archive := tmp_path / "a.tar", "w") as tar:
        tar.add(source, ".")
        tar.addfile(tarfile.TarInfo("../escaped.tex"), io.BytesIO())
    for path in (source / "main.tex", archive):
        found = cli("extract", path, "--json")
        assert not found["tables"] and len(found["unread"]) == 4 and "Table 1" in found["unread"][3]["where"]
    assert not list(tmp_path.parent.rglob("escaped.tex"))


def test_a_file_that_cannot_be_read_says_why(source, tmp_path, cli):
    (source / "results.tex").write_text(r"\input{results}")
    Figure().savefig(tmp_path / "scan.pdf")
    for name in ("cut.pdf", "cut.tar.gz"):
        (tmp_path / name).write_text("%PDF" if name == "cut.pdf" else "cut")
    for name, cause in (
        ("paper", "nested over"),
        ("scan.pdf", "scanned"),
        ("cut.pdf", "not a readable"),
        ("cut.tar.gz", "archive"),
    ):
        assert cause in cli("extract", tmp_path / name, code=2)


def test_an_average_is_accused_only_where_the_other_rows_show_the_rule(accused):
    assert not accused(markdown(RESULTS))
    [reason] = accused(markdown(changed(RESULTS, r3c4="62.4")))
    assert all(part in reason for part in ("62.4", "62.0", "line 7", "row Three"))
    weighted = markdown(changed(RESULTS, r1c4="67.6", r2c4="58.5", r3c4="56.5", r4c4="52.5", r5c4="40.5"))
    assert not accused(weighted) and not accused(weighted, "inconclusive")
    assert len(accused(markdown(list(map(list, zip(*changed(RESULTS, r3c4="62.4"), strict=True)))))) == 1


@pytest.mark.parametrize(
    ("names", "rule"),
    [
        (["A", "B", "Total"], lambda a, b: a + b),
        (["Base", "Ours", "Δ"], lambda a, b: b - a),
        (["Base", "Ours", "Gain (%)"], lambda a, b: 100 * (b - a) / a),
        (["Prec.", "Rec.", "F1"], lambda a, b: 2 * a * b / (a + b)),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_a_rule_survives_rounding_and_truncation_and_not_a_slip(names, rule, seed, accused):
    draw, rows = random.Random(seed), [["Model", *names]]
    for number in range(7):
        a, b = draw.uniform(30, 50), draw.uniform(60, 90)
        rows.append([f"M{number}", *(f"{int(10 * v) / 10 if seed % 2 else v:.1f}" for v in (a, b, rule(a, b)))])
    assert not accused(markdown(rows))
    assert len(accused(markdown(changed(rows, r2c3=f"{float(rows[2][3]) + 3:.1f}")))) == 1


def test_a_percentage_comes_from_a_whole_count(accused):
    rows = [["Set", "N", "Accuracy"], *([f"S{n}", str(n), f"{100 * (n - 7) / n:.1f}"] for n in (30, 40, 45, 55, 60))]
    assert not accused(markdown(rows)) and "no count of 40" in accused(markdown(changed(rows, r2c2="83.7")))[0]


def test_bold_is_accused_only_where_its_meaning_is_plain(accused):
    rows = changed(RESULTS, r1c1="**60.0**", r1c2="**70.0**", r3c3="**91.0**", r1c4="**70.1**")
    assert not accused(markdown(rows))
    slip = changed(rows, r1c2="70.0", r2c2="**61.0**")
    assert "One is higher, at 70.0" in accused(markdown(slip))[0]
    assert not accused(markdown(slip, "Table 1: Bold is not significantly worse than the best."))
    lowest = changed(rows, r1c2="70.0", r5c2="**44.0**")
    assert not accused(markdown(lowest, "Table 1: Results.")) and accused(markdown(lowest))
    assert not accused(markdown(changed(lowest, r0c2="B ↓")))
    assert not accused(markdown([*rows, ["Human", "50.0", "60.0", "94.0", "68.0"]]))


def test_one_system_has_one_value_unless_the_tables_are_of_other_runs(accused):
    def both(rows):
        return markdown(RESULTS) + markdown([row[:3] for row in rows], "Table 2: More.")

    assert "prints 61.0, and Table 2" in accused(both(changed(RESULTS, r2c2="63.0")))[0]
    assert not accused(both(changed(RESULTS, r2c1="55.5", r2c2="63.0")))
    assert not accused(both(changed(RESULTS, r2c2="61.04")))


@pytest.mark.parametrize(
    ("sentence", "wrong"),
    [
        ("It rises from 30.5 to 36.0, a gain of 5.5.", False),
        ("It rises from 30.5 to 36.0, a gain of 6.5.", True),
        ("It rises from 30.5 to 36.0, an absolute gain of 18.0 points.", True),
        ("It rises by 6.5 points, from 30.5% to 36.0%.", True),
        ("It rises from 30.5 to 36.0 (+18%).", False),
        ("It rises from 80.0 to 90.0, an error reduction of 50%.", False),
        ("It rises from 0.305 to 0.360, a gain of 5.5 points.", False),
        ("It falls from 36.0 to 30.5 by 2020.", False),
        ("It falls from 36.0 to 12.0, by 3 times.", False),
        ("We go from 1.0 to 3.0 by 0.5.", False),
    ],
)
def test_prose_agrees_with_itself(sentence, wrong, accused):
    assert bool(accused(sentence)) == wrong


def test_a_ledger_can_be_corrected_and_held_against_its_paper(cli, tmp_path):
    (paper := tmp_path / "paper.md").write_text(markdown(changed(RESULTS, r3c4="62.4")))
    cli("extract", paper, "--out", ledger := tmp_path / "paper.yaml")
    assert cli("audit", ledger, "--json") == cli("audit", paper, "--json")
    assert re.search(r"Of its (\d+) cells, \1 are in .* and \1 agree", cli("audit", paper, "--against", ledger))
    ledger.write_text(ledger.read_text().replace("'62.4'", "'62.0'").replace("'50.5'", ""))
    assert "contradicted" not in [row["verdict"] for row in cli("audit", ledger, "--json")]
    assert "corrections" in cli("extract", paper, "--out", ledger, code=2)
    reasons = " ".join(row["reason"] for row in cli("audit", paper, "--against", ledger, "--json"))
    assert re.search("column A is empty, .*prints 50.5.*column Avg. is 62.0, .*prints 62.4", reasons)
    assert "column A is empty" in cli("audit", paper, "--against", ledger)


def test_a_paper_beside_the_ledgers_joins_the_report(stored):
    Path("data/papers").mkdir()
    Path("data/papers/third.md").write_text(markdown(changed(RESULTS, r3c4="62.4")))
    publish(plan())
    assert [row["verdict"] for row in rows_of("claims", paper="third.md", evidence="published")] == ["contradicted"]
    assert "prints 62.4" in Path("results/stored/report.html").read_text()


def claim(cli, tmp_path, check, code=0):
    (path := tmp_path / "ledger.yaml").write_text(f"""paper: p
title: T
tables:
  t: {{where: Table 1, seen: first-hand, about: accuracy, unit: percent, best: highest, rows: {{
    ours: {{a: 40.4 (0.5), b: 66.8 ± 2.0†}}, base: {{a: 38.3 (0.6), b: 58.0 ± 2.5}}, odd: {{a: −.905, b: –}}}}}}
  u: {{where: Table 2, seen: first-hand, about: accuracy, unit: percent, rows: {{ours: {{a: 40.4, b: 66.1}}}}}}
claims:
  c: {{says: So., where: here, {check}}}
""")
    return cli("audit", path, code=2) if code else cli("audit", path, "--json")[0]


GAP = "check: gap, with: {table: t, a: {row: ours, column: a}, b: {row: base, column: a}, %s}"


@pytest.mark.parametrize(
    ("check", "verdict", "reason"),
    [
        (GAP % "points: 2.1", "supported", "+2.1 points"),
        (GAP % "percent: 2", "supported", "means points"),
        (GAP % "percent: 5.5", "supported", "+5.5%"),
        (GAP % "ratio: 1.5, bound: at-least", "contradicted", "1.05 times"),
        ("check: agree, with: {table: t, other: u}", "contradicted", "row ours, column b is 66.8 against 66.1"),
        ("check: agree, with: {table: t, other: u, columns: [a]}", "supported", "1 of the 1"),
        ("check: threshold, with: {table: t, above: 40, rows: [ours, base]}", "contradicted", "fails at: base, a."),
        ("check: all, with: {of: [{%s}, {%s}]}" % (GAP % "points: 2.1", GAP % "points: 4.0"), "contradicted", "(2)"),
        (GAP % "points: 2.1" + ", also: [{%s}]" % (GAP % "points: 4.0"), "inconclusive", "further check"),
        # Welch's t is 4.76 on 3.82 degrees of freedom.
        ("check: mean-gap, with: {table: t, winner: ours, against: {base: b}, seeds: 3}", "supported", "p is 0.010"),
    ],
)
def test_what_a_ledger_can_claim(check, verdict, reason, cli, tmp_path):
    found = claim(cli, tmp_path, check)
    assert found["verdict"] == verdict and reason in found["reason"]


def test_a_ledgers_faults_come_at_once_with_their_lines(cli, tmp_path):
    claim(cli, tmp_path, "check: ranking, with: {table: t, winner: nobody}", code=2)
    ledger = tmp_path / "ledger.yaml"
    ledger.write_text(ledger.read_text().replace("66.1", "many") + "  d: {where: here, check: agree, with: {}}\n")
    assert re.findall(r"line (\d+): .*('many'|'nobody'|says)", cli("audit", ledger, code=2)) == [
        ("6", "'many'"),
        ("8", "'nobody'"),
        ("9", "says"),
    ]


read = cache(extract)


@pytest.mark.parametrize("name", ["tagalog-ner", "bpe-morphology", "llgp"])
def test_a_real_papers_source_and_pdf_give_the_same_cells(name, mirror):
    folder = mirror / "papers" / name
    typed, typeset = read(folder), read(next(folder.glob("*.pdf")))
    assert list(typed["tables"]) == list(typeset["tables"]) and len(typed["unread"]) == len(typeset["unread"])

    def bare(names):
        return [re.sub(r"\([^)]*\d{4}\)|[\W_]", "", name).lower() for name in names]

    for ours, theirs in zip(typed["tables"].values(), typeset["tables"].values(), strict=True):
        assert cells_of(ours) == cells_of(theirs) and bare(ours["rows"]) == bare(theirs["rows"])
        assert bare(next(iter(ours["rows"].values()))) == bare(next(iter(theirs["rows"].values())))
        assert list(map(bare, ours.get("bold", {}).values())) == list(map(bare, theirs.get("bold", {}).values()))


@pytest.mark.parametrize(("name", "slips"), [("tagalog-ner", 0), ("bpe-morphology", 1), ("llgp", 0), ("simcse.pdf", 2)])
def test_real_papers_are_accused_only_of_what_is_known(name, slips, mirror, cli):
    assert sum(row["verdict"] == "contradicted" for row in cli("audit", mirror / "papers" / name, "--json")) == slips


def test_a_cell_that_is_altered_beyond_rounding_is_caught(mirror):
    tables, draw, caught = read(mirror / "papers/simcse.pdf")["tables"], random.Random(0), []
    for _ in range(100):
        table = copy.deepcopy(tables[draw.choice(["table-6", "table-7"])])
        name, row = draw.choice(list(table["rows"].items()))
        column = draw.choice(list(row))
        row[column] = str(Decimal(row[column]) + draw.choice([-1, 1]) * Decimal(draw.randint(20, 300)) / 100)
        found = check_arithmetic(PrintedTable("t", TableEntry(**table)))
        caught.append(any(one.verdict == "contradicted" and f"row {name}," in one.reason for one in found))
    print(sum(caught))
    assert sum(caught) >= 90


@pytest.mark.parametrize(
    "text",
    [
        "Raising the temperature from 10.2 to 20.8, a drop of 3.1 points, hurts.",
        "With passages going from 5 to 20 (+1.8 EM), it helps. Submissions grew by 40% from 2019 to 2021.",
        "It rises from 70.0 to 75.0, a gain of 2.1 points over the previous best.",
        markdown(grid("Set|A|B|C|Classes|Length;x|100|200|300|4|20;y|50|60|70|4|25;Total|150|260|370|4|22")),
        markdown(
            grid(
                "Model|A|B|C|MRR;One|50.0|60.0|70.0|27.0;Two|40.0|50.0|60.0|29.0;Ours|55.0|66.0|77.0|31.9;Δ|5.0|6.0|7.0|2.9"
            )
        ),
        markdown(grid("Model|A|B|C|PPL;Base|50.0|60.0|70.0|20.0;Ours|55.0|66.0|77.0|16.8;Gain|5.0|6.0|7.0|3.2")),
        markdown(grid("Class|P|R|F1;a|90.0|60.0|72.0;b|40.0|60.0|48.0;c|80.0|20.0|32.0;Weighted|75.0|63.0|63.5")),
        markdown(changed(RESULTS, r3c0="Three†", r3c4="62.4")),
        markdown(
            grid("Model|A|B|C|Toxicity;Base|1.0|2.0|3.0|12.5;Ours|**2.0**|**3.0**|**4.0**|**4.5**"),
            "Table 1: Accuracy, and toxicity. Best in bold.",
        ),
        "".join(markdown(grid(f"Model|Params|Layers|Heads|Acc;ViT|86.6|12|12|{value}")) for value in ("81.8", "98.1")),
    ],
)
def test_what_is_right_but_breaks_a_tables_rule_is_not_accused(text, accused):
    assert not accused(text)


def test_what_is_raised_or_lowered_never_joins_its_number(tmp_path):
    cells = {
        "72$_{2}$": "72",
        "$10^{4}$": None,
        "70.0$^{1}$": "70.0",
        "$70.0_{0.3}$": "70.0",
        r"6.1\textsubscript{+6.0}": "6.1",
    }
    body = "".join(rf"m{number} & {cell} \\" for number, cell in enumerate(cells))
    (tmp_path / "a.tex").write_text(rf"\begin{{tabular}}{{lc}} Model & Score \\ \hline {body}\end{{tabular}}")
    [table] = extract(tmp_path / "a.tex")["tables"].values()
    assert [value and str(value) for value in PrintedTable("t", TableEntry(**table)).cells.values()] == list(
        cells.values()
    )


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        (
            r"S & M & x \\ \hline & a & 1.0 \\ \multirow{-2}{*}{Small} & b & 2.0 \\ \hline & a & 3.0 \\ Big & b & 4.0",
            "Small / a,Small / b,Big / a,Big / b",
        ),
        (r"M & x & M & x \\ \hline a & 1.0 & c & 3.0 \\ b & 2.0 & d & 4.0", "a,b,c,d"),
        (r" & x & y \\ \hline a & 1.0 & 2.0 \\ \hline & z & w \\ \hline a & 3.0 & 4.0", "a"),
    ],
)
def test_each_cell_gets_its_own_row(body, rows, tmp_path):
    (tmp_path / "a.tex").write_text(rf"\begin{{tabular}}{{llll}} {body}\end{{tabular}}")
    [table] = extract(tmp_path / "a.tex")["tables"].values()
    assert (",".join(table["rows"]), [text for row in cells_of(table) for text in row]) == (
        rows,
        ["1.0", "2.0", "3.0", "4.0"],
    )
