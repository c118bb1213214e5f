import json

import pytest
from citeaudit.records import Document, Gold
from citeaudit.scoring.answers.metrics import AlceScorer
from citeaudit.scoring.judges.loading import overlap
from common import write_lines
from hypothesis import given
from hypothesis import strategies as st

RIVERS = ["Danube flows through Vienna", "Rhine rises among Swiss peaks", "Elbe passes Dresden", "Oder borders Poland"]
DOCS = [Document(title="", text=text) for text in RIVERS]
OVERLAP = ("--judge", "overlap")


def agrees(case, scores):
    expected = {name: value for name, value in case["expected"].items() if name != "statements"}
    return all(scores.get(name) == pytest.approx(value, abs=1e-5) for name, value in expected.items())


def test_alces_own_scorer_cases(mirror, cli):
    path = mirror / "alce_scorer_cases.jsonl"
    cases = [json.loads(line) for line in path.read_text().splitlines()]
    for case in cases:
        given_statements = AlceScorer(
            overlap, "alce", case["dataset"] == "qampari", lambda _, c=case: c["expected"]["statements"]
        )
        docs = [Document(**doc) for doc in case["docs"]]
        assert agrees(
            case, given_statements.score(case["question"], case["output"], docs, Gold(answers=case.get("answers")))
        )
    ours = cli("score", path, *OVERLAP, "--rules", "alce", "--json")["questions"]
    assert sum(map(agrees, cases, ours)) == 46


def test_em_recall_reproduces_alces_published_scores(mirror, tmp_path, cli):
    gold = {item["sample_id"]: item for item in json.loads((mirror / "asqa_first_100_examples.json").read_text())}
    found = []
    for system in json.loads((mirror / "human_eval_utility_completed.json").read_text())["asqa"].values():
        published = system.pop("overall_results")
        rows = [{"output": answer["output"], "qa_pairs": gold[key]["qa_pairs"]} for key, answer in system.items()]
        metrics = cli("score", write_lines(tmp_path / "a.jsonl", rows), "--rules", "alce", "--json")["metrics"]
        assert 100 * metrics["em_hit"]["value"] == pytest.approx(published["str_hit"])
        found.append(round(100 * metrics["em_recall"]["value"], 2))
    assert found == [35.3, 38.2, 36.55, 26.47]


@pytest.mark.parametrize(
    ("output", "alce", "strict"),
    [
        ("The Danube flows through Vienna [1].\nNothing backs this [2].", (1, 1), (0.5, 0.5)),
        ("", (None, None), (0, 0)),
        ("The Rhine rises among Swiss peaks [1, 2].", (0, 0), (1, 0.5)),
        ("The Oder borders Poland [0].", (1, 1), (0, 0)),
        ("The Danube flows through Vienna [1]. The Elbe passes Dresden [9].", (0.5, 1), (0.5, 0.5)),
        ("The Oder borders Poland [1][2][3][4].", (0, 0), (0, 0)),
        ("The Danube flows through Vienna [1][1][2].", (1, 2 / 3), (1, 0.5)),
        ("The Danube flows through Vienna. [1] The Elbe passes Dresden. [3]", (0, 0), (1, 1)),
    ],
)
def test_each_quirk_under_both_rules(output, alce, strict):
    for rules, expected in (("alce", alce), ("strict", strict)):
        scores = AlceScorer(overlap, rules).score("", output, DOCS, Gold())
        assert (scores.get("citation_recall"), scores.get("citation_precision")) == expected


@given(
    st.lists(
        st.sampled_from([*RIVERS, "[1]", "[2, 3]", "[0]", "[", "9" * 5000, "]", ".", ",", " ", "\n", "İ"]), max_size=10
    ),
    st.sampled_from(["alce", "strict"]),
    st.booleans(),
    st.integers(0, 4),
)
def test_any_answer_gets_scores_from_0_to_1(parts, rules, is_list, docs):
    gold = Gold(short_answers=[["Vienna"]], answers=[["Elbe"]], claims=[RIVERS[0]])
    scores = AlceScorer(overlap, rules, is_list).score("Which?", "".join(parts), DOCS[:docs], gold)
    assert {"em_recall", "claim_recall"} <= set(scores) and all(0 <= value <= 1 for value in scores.values())


def answers(outputs):
    docs = [doc.model_dump() for doc in DOCS]
    return [
        {"question": f"q{n}", "output": text, "docs": docs, "qa_pairs": [{"short_answers": ["Vienna"]}]}
        for n, text in enumerate(outputs)
    ]


def test_score_reads_all_three_layouts_and_counts_where_the_rules_differ(tmp_path, cli):
    rows = answers(["The Danube flows through Vienna [1].", "", None])
    results = [
        cli("score", write_lines(tmp_path / "a.json", layout), *OVERLAP, "--rules", "alce", "--json")
        for layout in (rows, [rows], [{"data": rows}])
    ]
    assert results[0] == results[1] == results[2]
    assert [question["citation_recall"] for question in results[0]["questions"]] == [1, None, None]
    assert (results[0]["metrics"]["em_recall"]["n"], results[0]["metrics"]["citation_recall"]["n"]) == (3, 1)
    assert results[0]["rules_differ"] == 2


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no rows"),
        ("hello", "not valid JSON"),
        ("[1, 2]", "item 1: expected an object"),
        ('{"question": "q"}', "no `output`"),
        ('{"output": "a"}', "nothing to score"),
        ('{"output": ["a", "b"], "docs": []}', "2 answers"),
        ('{"output": "a", "docs": [{"title": "t"}]}', "needs a `text`"),
        ('{"output": "a", "qa_pairs": [3]}', "short_answers"),
        ("[" * 100_000, "nested deeper"),
    ],
    ids=lambda value: value[:20],
)
def test_score_names_what_is_wrong(text, cause, tmp_path, cli):
    (tmp_path / "a.json").write_text(text)
    assert cause in cli("score", tmp_path / "a.json", *OVERLAP, code=2)


def test_compare_pairs_by_question_in_any_order(tmp_path, cli):
    a = write_lines(tmp_path / "a.jsonl", answers(["Vienna"] * 2 + ["Paris"] * 9))
    b = write_lines(tmp_path / "b.jsonl", answers(["Vienna"] * 10)[::-1])
    found = cli("compare", a, b, "--metric", "em_recall", "--json")
    [found] = found["comparisons"]
    assert (found["difference"], found["p"], found["n"], found["verdict"]) == (0.8, 2 / 2**8, 10, "higher")
    assert (found["only_a"], found["only_b"]) == (["q10"], [])
    assert "only in" in cli("compare", a, b, "--metric", "citation_recall", *OVERLAP)
    assert "lack the fields" in cli("compare", a, b, "--metric", "qampari_precision", code=2)
    write_lines(b, answers(["Vienna"]) * 2)
    assert "The 2 rows are of 1 question" in cli("compare", a, b, "--metric", "em_recall")
