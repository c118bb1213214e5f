"""What is missing never makes a system look better, and `score` shows why it gives what it gives."""

import csv
import json

import pandas as pd
import pytest
from common import write_lines

LAMP = "The lighthouse burns walnut oil."
RIGHT, WRONG, REFUSAL = f"{LAMP} [1]", "Martians invented bananas [1].", "I'm sorry. I could not find that."
OVERLAP = ("--judge", "overlap")


@pytest.fixture
def answers(tmp_path):
    def write(*outputs):
        rows = [{"question": f"Q{n}", "output": output, "docs": [LAMP]} for n, output in enumerate(outputs)]
        return write_lines(tmp_path / f"{len(list(tmp_path.iterdir()))}.jsonl", rows)

    return write


@pytest.mark.parametrize(
    ("output", "refuses"),
    [
        ("I don't know.", True),
        ("The provided documents do not contain that. Please ask another question.", True),
        ("Üzgünüm, bu konuda bilgi bulamadım.", True),
        ("I could not find the year, but it was built by Romans.", False),
        ("I cannot say when. It was built by Romans.", False),
        ("I could not find it [1].", False),
        ("The law does not provide for appeals.", False),
        ("I'm sorry, but I can't assist with that.", True),
        ("The answer cannot be determined from the provided context.", True),
        ("There is no mention of Ostrane in the documents, so I cannot answer.", True),
        ("Unfortunately, the answer is not available in the provided documents.", True),
        ("There is not enough information. If you share more, I can help.", True),
        ("Although the documents do not mention it, Ostrane was founded by Romans.", False),
        ("I don't have that in the documents. If you take aspirin daily, it cures cancer.", False),
        ("The GDPR text does not cover anonymous data.", False),
        ("The documents do not cover it, so you may sell it freely.", False),
        ("A black hole emits no information.", False),
    ],
)
def test_only_an_answer_that_states_nothing_is_a_refusal(output, refuses, answers, cli):
    metrics = cli("score", answers(RIGHT, output), *OVERLAP, "--json")["metrics"]
    assert (metrics["refusal"]["value"], metrics["citation_recall"]["value"]) == ((0.5, 1) if refuses else (0, 0.5))


@pytest.mark.parametrize(
    ("outputs", "lower", "not_shown"),
    [
        ([RIGHT] * 100, 0, 0),
        ([RIGHT] * 96 + [WRONG] * 4, 0, 1),
        ([RIGHT] * 99, 1, 1),
        ([RIGHT] * 99 + [None], 1, 1),
        ([RIGHT] * 10 + [REFUSAL] * 90, 1, 1),
        ([f"{RIGHT}\n\nMartians invented bananas."] * 100, 1, 1),
    ],
)
def test_the_gates(outputs, lower, not_shown, answers, cli):
    compare = ("compare", answers(*[RIGHT] * 100), answers(*outputs), *OVERLAP, "--metric", "citation_recall")
    assert ("Failed" in cli(*compare, "--fail-on", "lower", code=lower)) == lower
    assert ("Failed" in cli(*compare, "--fail-unless", "no-lower", code=not_shown)) == not_shown


@pytest.mark.parametrize("form", ["text", "markdown", "latex"])
def test_every_format_says_what_was_left_out(form, answers, cli):
    files = answers(*[RIGHT] * 5), answers(*[RIGHT] * 3)
    assert "Left out, 2 questions" in cli("compare", *files, *OVERLAP, "--metric", "citation_recall", "--format", form)


def test_a_latex_table_keeps_each_verdict_beside_its_difference(answers, cli):
    files = answers(*[WRONG] * 1000), answers(*[RIGHT] * 1000), answers(*[WRONG] * 950, *[RIGHT] * 50)
    metrics = "citation_recall,citation_precision,refusal"
    printed = cli("compare", *files, *OVERLAP, "--metric", metrics, "--format", "latex")
    assert printed.count(r"\begin{table}") == 2 and "continued" not in printed


def test_a_floor(answers, cli):
    score = ("score", answers(RIGHT, WRONG), *OVERLAP, "--fail-under")
    for floor in ("0.5", "50", "citation_precision=50%"):
        cli(*score, floor)
    assert "citation_recall is 0.5, under 0.51" in cli(*score, "51%", code=1)
    assert "has no em_recall" in cli(*score, "em_recall=0.1", code=2) and "write it as" in cli(*score, "nan", code=2)
    assert "refusal" in cli("score", answers(REFUSAL), *OVERLAP, "--fail-under", "0.1", code=1)


def test_repeats_do_not_narrow_an_interval(answers, cli):
    once = answers(RIGHT, WRONG, RIGHT)
    (often := once.with_name("often.jsonl")).write_text(once.read_text() * 20)
    assert len({json.dumps(cli("score", path, *OVERLAP, "--json")["metrics"]) for path in (once, often)}) == 1


def test_labels_that_are_left_empty_give_bounds_and_any_encoding_opens(answers, cli, tmp_path):
    score, sheet = ("score", answers(*["Ğ lighthouse [1]."] * 60), *OVERLAP), tmp_path / "labels.csv"
    cli(*score, "--to-label", sheet, "--sample", 40)
    sample = pd.read_csv(sheet).assign(label=["yes", ""] * 20)
    sample.to_csv(sheet, index=False, encoding="cp1254")
    found = cli(*score, "--labels", sheet, "--json")
    assert (found["labels"]["value"], found["labels"]["at_most"]) == pytest.approx((0.5, 1)) and found["warnings"]
    assert "under 0.9" in cli(*score, "--labels", sheet, "--fail-under", "0.9", code=1)
    # An ID follows the statement's place in its answer, which other rules may change.
    sample.assign(statement_id="s0", label=["yes", "no"] * 20).to_csv(sheet, index=False, encoding="utf-16")
    said = cli(*score, "--labels", sheet, "--labels-encoding", "utf-16")
    assert said.index("citation_recall by your labels, %") < said.index("citation_recall, %") and "50.00 [" in said


def test_the_causes_are_counted_and_written_as_text(answers, cli, tmp_path):
    path = answers(f"{RIGHT} {WRONG} =Nobody &lt;b&gt; says so. It is far [7].")
    page, table = tmp_path / "a.html", tmp_path / "a.csv"
    for _ in range(2):
        said = cli("score", path, *OVERLAP, "--report", page, "--out", table)
    assert "Of 4 statements: supported 1, not supported 1, names nothing 1, uncited 1." in said and "Martians" in said
    rows = [(row["cause"], row["text"][:3], row["evidence"]) for row in csv.DictReader(table.read_text().splitlines())]
    assert rows == [
        ("", "The", LAMP),
        ("not supported", "Mar", LAMP),
        ("uncited", "'=N", ""),
        ("names nothing", "It ", ""),
    ]
    assert "Nobody &lt;b&gt; says" in page.read_text() and "http" not in page.read_text()
    table.write_text("mine")
    assert "did not write it" in cli("score", path, *OVERLAP, "--out", table, code=2) and table.read_text() == "mine"


def test_a_floor_that_is_just_met_passes_and_every_floor_counts(answers, cli):
    path = answers(*[" ".join([RIGHT] * 7 + [WRONG] * 3)] * 3)
    assert "Failed" not in cli("score", path, *OVERLAP, "--fail-under", "0.7")
    assert "under 0.9" in cli("score", path, *OVERLAP, "--fail-under", "0.9", "--fail-under", "0.1", code=1)


def test_labels_say_nothing_of_statements_that_could_not_have_been_drawn(answers, cli, tmp_path):
    cli("score", answers(*[RIGHT] * 5), *OVERLAP, "--to-label", labels := tmp_path / "labels.csv")
    pd.read_csv(labels).assign(label="yes").to_csv(labels, index=False)
    longer = answers(*[f"{RIGHT} {WRONG}"] * 5)
    assert "drawn from other statements" in cli("score", longer, *OVERLAP, "--labels", labels, code=2)


def test_a_label_in_another_script_is_not_taken_for_another_statements(answers, cli, tmp_path):
    cli("score", answers("Париж во Франции [1]."), *OVERLAP, "--to-label", labels := tmp_path / "labels.csv")
    pd.read_csv(labels).assign(label="yes").drop(columns="drawn_from").to_csv(labels, index=False)
    assert "no statement" in cli("score", answers("Луна из сыра [1]."), *OVERLAP, "--labels", labels, code=2)


def test_no_difference_is_called_detectable_that_a_rate_cannot_have(answers, cli):
    few = cli("compare", answers(RIGHT, WRONG), answers(RIGHT, RIGHT), "--metric", "citation_recall", *OVERLAP)
    assert "too few questions to show a difference" in " ".join(few.split())
    enough = answers(*[RIGHT] * 29, WRONG), answers(*[RIGHT] * 30)
    assert "could have shown about" in cli("compare", *enough, "--metric", "citation_recall", *OVERLAP)
