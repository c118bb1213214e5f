"""Real logs, comparisons of any files, people's labels, and the same from Python."""

import csv
import io
import json

import citeaudit
import numpy as np
import pandas as pd
import pytest
from citeaudit.datasets.own import read_own
from citeaudit.datasets.settings import Reading
from citeaudit.scoring.judges.loading import overlap
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.stats.prediction_powered import corrected_rate
from common import write_lines
from statsmodels.stats.multitest import multipletests


def tags(*names):
    return " ".join(f"(doc_id){name}(/doc_id)" for name in names)


def values(found):
    return {name: (one["value"], one["n"]) for name, one in found["metrics"].items()}


@pytest.mark.parametrize(
    ("cell", "ids"),
    [
        *((cell, ["d1", "d2"]) for cell in ("['d1' 'd2']", "['d1'\n 'd2']", "[d1, d2]", "[d1 d2]", "('d1', 'd2')")),
        *(
            (cell, ["d1", "d2"])
            for cell in ("{'d2', 'd1'}", "array(['d1', 'd2'], dtype=object)", "[np.str_('d1'), 'd2']")
        ),
        *((cell, ["12", "13"]) for cell in ("[12 13]", "[12. 13.]", "[12.0, 13.0, nan]", "12.0; 13.0")),
        ("12.0", ["12"]),
        ("[d1]", ["d1"]),
        ("['a b' 'c, d']", ["a b", "c, d"]),
        ("3.0", ["3.0"]),
    ],
)
def test_a_list_as_pandas_or_numpy_saved_it(cell, ids, cli, tmp_path):
    pd.DataFrame([{"question": "Q?", "gold_ids": cell, "reply": tags(*ids)}]).to_csv(path := tmp_path / "log.csv")
    found = values(cli("score", path, "--json"))
    assert found["success"] == found["id_recall"] == (1, 1)


def test_a_list_that_numpy_shortened_is_refused(cli, tmp_path):
    pd.DataFrame([{"question": "Q?", "gold_ids": np.arange(2000), "reply": "x"}]).to_csv(path := tmp_path / "log.csv")
    assert "shortened" in cli("score", path, code=2)


def test_an_object_gives_its_text_and_two_answers_stay_two_questions(tmp_path):
    rows = [
        {"question": "Q?", "context": {"title": "T", "text": f"Text {n}"}, "answer": a} for n, a in enumerate("aba")
    ]
    questions = read_own(write_lines(tmp_path / "q.jsonl", rows), Reading(layout="own"), None).questions
    assert [(q.answer, [p.text for p in q.gold]) for q in questions] == [("a", ["Text 0", "Text 2"]), ("b", ["Text 1"])]


LOG = [
    {"question": "Found?", "passages": ["a", "b"], "gold_ids": ["a", "z"], "reply": tags("a", "b")},
    {"question": "Missed?", "passages": ["a", "b"], "gold_ids": ["z"], "reply": "I cannot tell."},
    {"question": "No answer?", "passages": ["a", "b"], "gold_ids": [], "reply": "I cannot tell."},
    {"question": "None either?", "passages": ["a", "b"], "gold_ids": [], "reply": tags("b")},
]
RAGAS = {
    "question": "user_input",
    "reply": "response",
    "passages": "retrieved_context_ids",
    "gold_ids": "reference_context_ids",
}


@pytest.mark.parametrize("names", [{}, RAGAS], ids=["ours", "ragas"])
@pytest.mark.parametrize("form", ["json", "csv", "parquet"])
def test_retrievals_misses_and_abstention_are_told_apart(names, form, cli, tmp_path):
    frame, path = pd.DataFrame(LOG).rename(columns=names), tmp_path / f"log.{form}"
    getattr(frame, f"to_{form}")(path, **({"orient": "records"} if form == "json" else {}))
    assert (
        values(cli("score", path, "--json")).items()
        >= {
            "retrieval_recall": (0.25, 2),
            "id_recall": (0.25, 2),
            "id_recall_of_retrieved": (1, 1),
            "id_precision": (0.25, 2),
            "abstained_without_gold": (0.5, 2),
            "abstained_after_retrieval_miss": (1, 1),
            "abstained_with_gold": (0, 1),
            "success": (0, 2),
        }.items()
    )


@pytest.mark.parametrize(("reply", "cause"), [("See {a}.", "No reply has an ID"), (tags("A"), "No gold ID is ever")])
def test_a_log_that_scores_zero_says_why(reply, cause, cli, tmp_path):
    path = write_lines(tmp_path / "log.jsonl", [{"question": "Q?", "gold_ids": ["doc-a"], "reply": reply}])
    assert cause in cli("score", path, "--json")["warnings"][0]


def test_a_logs_own_way_to_write_ids(cli, tmp_path):
    path = write_lines(tmp_path / "log.jsonl", [{"question": "Q?", "gold_ids": ["7"], "reply": "See {7} and {8}."}])
    assert values(cli("score", path, "--pattern", "{(.*?)}", "--json"))["id_precision"] == (0.5, 1)


def test_two_logs_are_compared_and_a_drop_fails_the_gate(cli, tmp_path):
    good, bad = (
        write_lines(
            tmp_path / f"{cited}.jsonl",
            [{"question": f"Q{n}", "gold_ids": ["a"], "reply": tags(cited)} for n in range(9)],
        )
        for cited in "ab"
    )
    assert (
        cli("compare", bad, good, "--metric", "success", "--fail-on", "lower", "--json")["comparisons"][0]["verdict"]
        == "higher"
    )
    cli("compare", good, bad, "--metric", "success", "--fail-on", "lower", code=1)


@pytest.mark.parametrize("repeated", [False, True])
def test_row_ids_never_pair_different_questions(repeated, cli, tmp_path):
    def rows(word):
        asked = [word if repeated else f"{word} {n}" for n in range(3)]
        return [
            {"id": n, "question": text, "output": "x", "qa_pairs": [{"short_answers": ["x"]}]}
            for n, text in enumerate(asked)
        ]

    paths = [write_lines(tmp_path / f"{word}.jsonl", rows(word)) for word in ("Who", "Why")]
    assert "no question in common" in cli("compare", *paths, "--metric", "em_recall", code=2)


def test_another_tools_scores_get_one_family_of_paired_tests(cli, tmp_path):
    rng, paths = np.random.default_rng(0), [tmp_path / f"{name}.csv" for name in "abc"]
    for shift, path in enumerate(paths):
        scores = {"Faithfulness": rng.random(40) < 0.3 + shift / 4, "words": rng.normal(30 + shift, 5, 40)}
        pd.DataFrame({"id": range(40), **scores}).sample(frac=1, random_state=shift).to_csv(path, sep=";", decimal=",")
    arguments = ("compare", *paths, "--metric", "faithfulness", "--metric", "words", "--format")
    rows = list(csv.DictReader(io.StringIO(cli(*arguments, "csv"))))
    assert [row["metric"] for row in rows] == ["faithfulness", "words"] * 2 and rows[2]["verdict"] == "higher"
    assert [float(row["p_holm"]) for row in rows] == pytest.approx(
        multipletests([float(r["p"]) for r in rows], method="holm")[1]
    )
    assert cli(*arguments, "markdown").count("\n|") == 5
    tables = cli(*arguments, "latex").replace(r"\allowbreak{}", "").split(r"\begin{table}")[1:]
    assert ["b.csv" in table for table in tables] == [True, False] and "c.csv" in tables[1]
    assert all("over 4 comparisons" in table for table in tables) and "higher" in tables[1]


def test_labels_correct_a_judge_that_says_yes_to_everything(cli, tmp_path):
    rows = [{"question": f"Q{n}", "output": f"Walnut {n} [1].", "docs": [{"text": "Walnut"}]} for n in range(200)]
    score, sheet = ("score", write_lines(tmp_path / "a.jsonl", rows), "--judge", "overlap"), tmp_path / "labels.csv"
    cli(*score, "--to-label", sheet, "--sample", 80)
    assert "may hold labels" in cli(*score, "--to-label", sheet, code=2)
    sample = pd.read_csv(sheet)
    sample["label"] = ["Yes" if int(question[1:]) % 2 else "no" for question in sample.question]
    sample.to_csv(sheet, sep=";", index=False)
    found = cli(*score, "--labels", sheet, "--json")["labels"]
    assert found["judge_rate"] == 1 and 0.3 < found["low"] < 0.5 < found["high"] < 0.7 and found["n"] == 80
    assert found["value"] == pytest.approx(found["agreement"]) == pytest.approx(found["citation_recall"]["value"])


def coverage(scores, labels, questions, draws=500):
    """With 150 labels shown: how often the interval holds the rate, its mean width, and that of the labels alone."""
    rng, weights, found = np.random.default_rng(0), np.full(len(labels), 1 / len(labels)), []
    for _ in range(draws):
        shown = np.where(rng.permutation(len(labels)) < 150, labels, np.nan)
        ours, alone = (corrected_rate(own, shown, questions, weights) for own in (scores, 0 * scores))
        found.append((ours.low <= labels.mean() <= ours.high, ours.high - ours.low, alone.high - alone.low))
    return np.mean(found, axis=0)


@pytest.mark.parametrize(("rate", "noise"), [(0.5, 0.1), (0.9, 0.4), (0.7, 100)])
def test_the_corrected_interval_covers_with_a_good_judge_or_a_useless_one(rate, noise):
    rng, questions = np.random.default_rng(1), np.repeat(np.arange(200), 4)
    labels = (rng.random(800) < rng.beta(4 * rate, 4 * (1 - rate), 200)[questions]).astype(float)
    covered, width, alone = coverage(labels + rng.normal(0, noise, 800), labels, questions)
    assert covered >= 0.93 and width <= alone * (0.5 if noise < 0.2 else 1.001)


def test_labels_of_whole_questions_widen_the_interval_as_they_should():
    rng, questions, covered = np.random.default_rng(2), np.repeat(np.arange(200), 5), []
    labels = (rng.random(200) < 0.6)[questions].astype(float)
    for _ in range(300):
        shown = np.where((rng.permutation(200) < 30)[questions], labels, np.nan)
        found = corrected_rate(rng.random(1000), shown, questions, np.full(1000, 0.001))
        covered.append(found.low <= labels.mean() <= found.high)
    assert np.mean(covered) >= 0.93


def test_the_corrected_interval_covers_the_rate_of_expertqas_experts(mirror):
    pairs, labels, questions = [], [], []
    for number, row in enumerate(map(json.loads, (mirror / "rand_val.jsonl").read_bytes().splitlines())):
        for claim in (claim for answer in row["answers"].values() for claim in answer["claims"]):
            passages = "\n".join(piece.partition("\n\n")[2] for piece in claim["evidence"]).strip()
            if passages and claim["support"] in ("Complete", "Incomplete", "Partial"):
                pairs.append(Pair(passages, claim["claim_string"]))
                labels.append(float(claim["support"] == "Complete"))
                questions.append(number)
    verdicts, labels = overlap(pairs), np.array(labels)
    found = coverage(np.array([verdict.probability for verdict in verdicts]), labels, np.array(questions))
    print(len(labels), labels.mean(), np.mean([verdict.supported for verdict in verdicts]), found)
    assert found[0] >= 0.93 and found[1] <= found[2]


def test_from_python_frames_go_in_and_come_out():
    def frame(word):
        return pd.DataFrame(
            {"user_input": list("abcdefgh"), "response": f"{word} [1].", "retrieved_contexts": [["Walnut"]] * 8}
        )

    assert citeaudit.score(frame("Walnut"), judge="overlap").set_index("metric").value["citation_recall"] == 1
    assert list(citeaudit.score(frame("Plums"), judge="overlap", by="statement").supported) == [False] * 8
    compared = citeaudit.compare(frame("Walnut"), frame("Plums"), metric="citation_recall", judge="overlap")
    assert (compared.difference[0], compared.verdict[0]) == (-1, "lower")
    claims = citeaudit.audit_paper().set_index("claim")
    assert claims.verdict["lmfe-lowest-1-turn"] == "contradicted" and "about" not in claims
    with pytest.warns(UserWarning, match="No answer has"):
        citeaudit.score(frame("Walnut").assign(response="Walnut."), judge="overlap")
    with pytest.raises(citeaudit.InputError, match="unknown key 'rule'"):
        citeaudit.score(frame("Walnut"), rule="strict")
