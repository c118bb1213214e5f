"""Scripted models that cannot read get no verdict on accuracy, and one that reads gets its own."""

import json
import random
import re
import shutil
from pathlib import Path

import pytest
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.rerun.plan.params import load_settings
from citeaudit.scoring.replies.metrics import OF_ACCURACY
from common import ROOT, write_lines
from mock_server import MockServer
from projects import change, make_missing, publish, rows_of
from scipy import stats

CONTROLS = {"above-chance", "position", "cut-off", "extractor"}
SAMPLE = read_collection(Reading(layout="squad"), ROOT / "data/sample/guided.json")
GOLD = {question.text: question.gold[0].text for question in SAMPLE.questions}
QUICK = load_settings(ROOT / "params.yaml", "quick").model_dump(mode="json")


def reply(*ids):
    return json.dumps({"response": "So it is.", "document_ids": [f"(doc_id){name}(/doc_id)" for name in ids]})


# Each takes the context's IDs, the gold one, and whether it is guided.
def reads(ids, gold, guided):
    return reply(gold), "stop"


def cites_last(ids, gold, guided):
    return reply(ids[-1]), "stop"


def cites_at_random(ids, gold, guided):
    return reply(random.Random(str(ids)).choice(ids)), "stop"


def runs_on(ids, gold, guided):
    return reply(*[gold] * 5)[:-20], "length"


def misses_the_first(ids, gold, guided):
    return reply(ids[1] if gold == ids[0] else gold), "stop"


def reads_better_under_guidance(ids, gold, guided):
    return reply(gold, *([] if guided else set(ids) - {gold})), "stop"


def lists_bare_ids_unguided(ids, gold, guided):
    """By its tags the guided reply is the better one, and by its list the worse."""
    wrong = next(name for name in ids if name != gold)
    said, listed = ([gold], [gold, wrong]) if guided else ([gold, wrong], [gold])
    return json.dumps({"response": " ".join(f"(doc_id){n}(/doc_id)" for n in said), "document_ids": listed}), "stop"


def is_stopped_by_the_bound(ids, gold, guided):
    answer = "So it is. " * 20
    return reply(gold).replace("So it is.", answer[:80] if guided else answer), "stop"


def at_chance_and_valid_under_guidance(ids, gold, guided):
    return reply(ids[-1]) if guided else f"See (doc_id){ids[-1]}(/doc_id).", "stop"


@pytest.fixture
def run(stored, monkeypatch):
    """The bundled design and families, on a served model that follows a script."""

    def analyse(model):
        def script(request):
            context, _, question = request["messages"][-1]["content"].rpartition("query: ")
            lines = re.findall(r'{"text": "(.+)", "document_id": "\(doc_id\)(.+)\(/doc_id\)"}', context)
            texts = {name: text for text, name in lines}
            [gold] = [name for name, text in texts.items() if text == GOLD[question]]
            return model(list(texts), gold, "response_format" in request)

        shutil.copy(ROOT / "data/sample/guided.json", "data")
        bundled, runs = QUICK, [{"dataset": "sample", "model": "mock", "questions": 20}]
        with MockServer() as server:
            server.script = script
            change(
                models={"mock": {"engine": "openai", "urls": {"xgrammar": server.url}}},
                guided={"runs": runs, "arms": ["none", "xgrammar"], "turns": [1], "rank_by": "success"}
                | {"conversation": bundled["guided"]["conversation"]},
                search={"runs": []},
                statistics=bundled["statistics"],
            )
            planned = make_missing()
            server.shutdown()
        publish(planned)
        return Path("results/stored/report.html").read_text().split("<h2>Which arm to use")[1].split("<h2")[0]

    return analyse


def failed():
    return {row["control"] for row in rows_of("controls", passed="False")}


def verdicts(*metrics):
    return {row["verdict"] for row in rows_of("comparisons") if row["metric"] in metrics}


@pytest.mark.parametrize(
    ("model", "failing"),
    [
        (cites_last, {"above-chance", "position"}),
        (cites_at_random, {"above-chance", "position"}),
        (misses_the_first, {"position"}),
        (runs_on, {"cut-off"}),
    ],
)
def test_a_model_that_does_not_read_or_end_gets_no_verdict_on_accuracy(model, failing, run):
    advice = run(model)
    assert failed() == failing and verdicts(*OF_ACCURACY) == {"inconclusive"}
    [claim] = rows_of("claims", claim="guided-is-critical", evidence="rerun")
    assert claim["verdict"] == "inconclusive" and all(f"{name} fails for" in claim["reason"] for name in failing)
    assert all(set(row["withheld_by"].split()) == failing for row in rows_of("comparisons", metric="success"))
    assert "No arm is advised" in advice and "Use " not in advice


def test_a_model_that_reads_passes_all_four_and_gets_its_verdicts(run, capsys):
    advice = run(reads_better_under_guidance)
    assert {row["control"] for row in rows_of("controls")} == CONTROLS and not failed()
    assert list(rows_of("controls")[0])[:11] == [
        "study",
        "dataset",
        "model",
        "arm",
        "control",
        "value",
        "low",
        "high",
        "n",
        "needs",
        "passed",
    ]
    assert verdicts("success") == {"higher"} and "Use XGrammar" in advice
    assert "significantly better than none" in advice
    assert rows_of("claims", claim="guided-is-critical", evidence="rerun")[0]["verdict"] == "supported"
    baselines = {row["baseline"]: float(row["value"]) for row in rows_of("guided_baselines", metric="success")}
    assert baselines.pop("bm25") > 0.9 and baselines == dict.fromkeys(["random", "first", "last"], 0.25)
    assert "success: 1 higher" in capsys.readouterr().out


def test_a_tie_among_arms_that_read_is_called_one(run):
    assert re.search("This is a tie.*worst loss", run(reads)) and not failed()


def test_answers_that_our_bound_ends_get_no_verdict_on_their_quality(run):
    run(is_stopped_by_the_bound)
    [control] = rows_of("controls", passed="False")
    assert (control["control"], control["arm"], control["value"]) == ("answer-bound", "xgrammar@1", "1.0")
    assert {row["metric"] for row in rows_of("comparisons", withheld_by="answer-bound")} == {"answer_f1"}


def test_a_sign_that_another_extractor_reverses_is_withheld(run):
    run(lists_bare_ids_unguided)
    [row] = rows_of("comparisons", metric="success")
    assert failed() == {"extractor"} and (row["difference"], row["verdict"]) == ("1.0", "inconclusive")
    assert "+100.0 points, and by -100.0 under the json extractor" in row["reason"]


def test_a_model_at_chance_still_shows_that_guidance_makes_replies_valid(run, capsys):
    run(at_chance_and_valid_under_guidance)
    assert verdicts("valid") == {"higher"} and verdicts("valid_success") == {"inconclusive"}
    assert "withheld by a failed control" in capsys.readouterr().out


def log(folder, model, gold_at=lambda n: n % 4, questions=48, **columns):
    rows = []
    for number in range(questions):
        ids = [f"d{number}-{place}" for place in range(4)]
        text, finish = model(ids, gold := ids[gold_at(number)], True)
        passages = [{"id": name, "text": f"Text of {name}."} for name in ids]
        rows.append({"question": f"q{number}", "passages": passages, "gold_ids": [gold], "reply": text})
        rows[-1] |= dict.fromkeys(columns, finish)
    return write_lines(folder / "log.jsonl", rows)


@pytest.mark.parametrize(
    ("model", "options", "failing"),
    [
        (reads, {}, set()),
        (cites_last, {}, {"above-chance", "position"}),
        (cites_at_random, {}, {"above-chance", "position"}),
        (runs_on, {}, {"cut-off"}),
        (cites_last, {"gold_at": lambda n: 3}, {"position"}),
        (lambda ids, gold, _: (f"(doc_id){gold}(/doc_id) and and", "length"), {"Finish Reason": True}, {"cut-off"}),
        (lambda ids, gold, _: (json.dumps({"document_ids": [gold]}), "stop"), {}, set()),
    ],
)
def test_a_log_gets_the_same_controls(model, options, failing, tmp_path, cli):
    passed = {
        row["control"]: row["passed"] for row in cli("score", log(tmp_path, model, **options), "--json")["controls"]
    }
    assert passed == {name: name not in failing for name in CONTROLS}


def test_a_controls_figures_are_scipys(tmp_path, cli):
    def half_cite(ids, gold, guided):
        number = int(gold[1:].partition("-")[0])
        return reply(*([] if number >= 24 else [gold, ids[0]] if number < 15 else ["invented", gold])), "stop"

    found = cli("score", log(tmp_path, half_cite), "--json")
    [row] = [row for row in found["controls"] if row["control"] == "above-chance"]
    expected = stats.binomtest(15, 24).proportion_ci()
    assert [row[key] for key in ("value", "low", "high", "n")] == pytest.approx([15 / 24, *expected, 24])
    assert (row["needs"], found["metrics"]["cites"]["value"]) == ("low > 0.25", 0.5)
    assert found["metrics"]["success_given_citation"]["value"] == 4 / 24
    assert found["metrics"]["fabricated_per_reference"]["value"] == 9 / 48
    assert "FAILED" in cli("score", log(tmp_path, cites_last))


@pytest.mark.parametrize(("cut", "passed"), [(4, True), (5, False)])
def test_one_reply_in_ten_may_be_cut_off(cut, passed, tmp_path, cli):
    endings = iter([runs_on] * cut + [reads] * 40)
    path = log(tmp_path, lambda *asked: next(endings)(*asked), questions=40)
    assert [row["passed"] for row in cli("score", path, "--json")["controls"] if row["control"] == "cut-off"] == [
        passed
    ]
