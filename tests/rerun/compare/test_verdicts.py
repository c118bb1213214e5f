"""From scores to a claim's verdict: whose claim it is, and what may carry it."""

import json
import random

import pytest
from citeaudit.audit.run import audit
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.files import ledger_paths
from citeaudit.rerun.cells.cell import Labels
from citeaudit.rerun.compare.comparisons import compare_families
from citeaudit.rerun.compare.groups import Group, System
from citeaudit.rerun.compare.rulings import StudyRules, rerun_claims, rerun_row
from citeaudit.rerun.compare.scored import Scored
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.report.claims import claims_table
from citeaudit.rerun.studies.guided.analysis import costs as guided_costs
from citeaudit.rerun.studies.guided.analysis.runs import guided_runs
from citeaudit.rerun.studies.guided.grading import states_reference
from citeaudit.scoring.replies.controls import cut_off_control
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.metrics import METRICS
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.scores import Scorer
from citeaudit.stats.families import claim_verdict
from citeaudit.stats.samples import collect
from common import ROOT


@pytest.mark.parametrize(
    ("expect", "needs", "verdicts", "claim"),
    [
        ("higher", "all", ["higher", "higher"], "supported"),
        ("higher", "all", ["higher", "inconclusive"], "inconclusive"),
        ("higher", "all", ["higher", "equivalent"], "contradicted"),
        ("higher", "any", ["higher", "equivalent"], "supported"),
        ("higher", "any", ["higher", "lower"], "inconclusive"),
        ("different", "any", ["lower", "inconclusive"], "supported"),
        ("different", "any", ["equivalent", "inconclusive"], "inconclusive"),
        ("different", "any", ["equivalent", "equivalent"], "contradicted"),
        ("nothing", "all", ["higher"], "untestable"),
    ],
)
def test_from_comparisons_to_a_claims_verdict(expect, needs, verdicts, claim):
    assert claim_verdict(verdicts, expect, needs) == claim


STATISTICS = load_settings(ROOT / "params.yaml").statistics


def samples(**columns):
    rows = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return collect([{str(n): row for n, row in enumerate(rows)}], METRICS)


def third_paper(folder, claim, check="ranking, with: {table: t, winner: A}"):
    table = "{where: T, seen: first-hand, about: x, unit: percent, best: highest, out_of: {table: n}, rows: {%s}}"
    (path := folder / "third.yaml").write_text(
        "paper: third\ntitle: A third\ntables:\n"
        f"  t: {table % 'up: {A: 10, B: 60}, down: {A: 60, B: 10}'}\n"
        "  n: {where: T, seen: first-hand, about: n, unit: count, rows: {size: {all: 400}}}\n"
        f"claims:\n  {claim}: {{says: So it is., where: here, check: {check}}}\n"
    )
    return path


def rerun_verdicts(ledgers, claim, model="m", paper=None):
    row = rerun_row(Group("guided", "d", model, {"a": samples(success=[1])}), claim, "supported", "So.", paper=paper)
    rows = claims_table(audit(ledgers), [row]).rows
    return {row["paper"]: row["verdict"] for row in rows if (row["claim"], row["evidence"]) == (claim, "rerun")}


def test_a_rerun_rules_on_one_papers_claim(tmp_path):
    ledgers = [*ledger_paths(), third_paper(tmp_path, "backends-differ")]
    assert rerun_verdicts(ledgers, "backends-differ") == {"2509.06631": "supported", "third": "untestable"}
    assert rerun_verdicts(ledgers, "backends-differ", paper="third") == {
        "2509.06631": "untestable",
        "third": "supported",
    }
    assert rerun_verdicts([third_paper(tmp_path, "its-own")], "its-own") == {"third": "supported"}


@pytest.mark.parametrize(
    ("model", "llama", "qwen"),
    [
        ("Qwen/Qwen2.5-72B-Instruct", "untestable", "supported"),
        ("/models/llama-3.3-70b-instruct", "supported", "untestable"),
        ("HuggingFaceTB/SmolLM2-135M-Instruct", "untestable", "untestable"),
    ],
)
def test_a_claim_about_one_model_is_ruled_on_by_that_model_alone(model, llama, qwen):
    found = [rerun_verdicts(ledger_paths(), f"turns-help-{name}", model)["2509.06631"] for name in ("llama", "qwen")]
    assert found == [llama, qwen]


def test_a_reversed_pair_keeps_a_published_claim_from_support(tmp_path):
    def verdict(rows):
        check = f"difference, with: {{table: t, between: columns, expect: higher, needs: any, rows: {rows}}}"
        return audit([third_paper(tmp_path, "c", check)]).claims[0].verdict

    assert list(map(verdict, ["[up]", "[up, down]", "[down]"])) == ["supported", "inconclusive", "contradicted"]


@pytest.mark.parametrize(("lmfe", "verdict"), [(0, "inconclusive"), (0.5, "supported")])
def test_nor_does_withholding_a_reversed_pair_give_support(lmfe, verdict):
    rates = {System("none", 0): 0.5, System("xgrammar", 0): 1, System("lmfe", 0): lmfe}
    systems = {name: samples(success=[n < 40 * rate for n in range(40)]) for name, rate in rates.items()}
    group = Group(
        "guided", "d", "m", systems, controls=[cut_off_control("lmfe@0", samples(error=[1, 0, 0, 0])["error"])]
    )
    [row] = rerun_claims(group, compare_families(group, STATISTICS), STATISTICS)[:1]
    assert (row["claim"], row["verdict"]) == ("guided-is-critical", verdict)
    assert "cut-off fails for lmfe@0 (25.0% of its replies" in row["reason"]


@pytest.mark.parametrize(
    ("questions", "slower", "verdict"),
    [(32, 1.01, "supported"), (32, 1.5, "contradicted"), (32, 1.05, "inconclusive"), (2, 1.5, "inconclusive")],
)
def test_the_verdict_on_times_follows_the_times(questions, slower, verdict):
    cells, draw = [], random.Random(0)
    for arm in ("outlines", "xgrammar", "lmfe"):
        seconds = [draw.gauss(30, 0.3) * (slower if arm == "lmfe" else 1) for _ in range(questions)]
        labels = [Labels("d", "m", arm, turns=1, timed=timed) for timed in ("", "timed")]
        cells += [Scored("guided", "guided", one, {"tag": samples(seconds=seconds)}) for one in labels]
    [run] = guided_runs(cells)
    assert guided_costs.rerun_claims(run, run.group("tag"), 0.05)[0]["verdict"] == verdict


def record(text, answer="walnut oil", question="?"):
    return GuidedRecord(
        id="q", question=question, answer=answer, text=text, gold_ids=["a"], context_ids=["a"], example_ids=[]
    )


@pytest.mark.parametrize("language", ["en", "tr"])
def test_the_overlap_judge_takes_every_reference_and_no_banana(language, mirror):
    questions = read_collection(Reading(layout="squad"), mirror / f"xquad.{language}.json").questions

    def correct(answer_for):
        replies = [record(json.dumps({"response": answer_for(q)}), q.answer, q.text) for q in questions]
        return sum(states_reference(reply, ReplyForm()) for reply in replies)

    assert (correct(lambda q: "banana"), correct(lambda q: "The answer is the banana.")) == (0, 0)
    assert correct(lambda q: q.answer) == len(questions) == 1190


@pytest.mark.parametrize(
    "form",
    [
        "```json\n%s\n```",
        "```\n%s```",
        "Sure {really}! Here:\n%s\nAnything else?",
        '<think>{"response": "no"}</think>%s',
    ],
)
def test_a_reply_is_read_wherever_its_json_stands(form):
    text = form % json.dumps({"response": "Walnut oil.", "document_ids": ["b"]})
    scores = Scorer({}, ReplyForm()).score(record(text), "mention")
    assert [scores[name] for name in ("answer_f1", "fabricated_listed", "cited_invented", "valid")] == [1, 1, 1, 0]


def ruled(claim, rules, turns, **by_metric):
    """Under LMFE so many of 40 questions score 1, and under the other arms none."""
    systems = {
        System(arm, n): samples(**{m: [arm == "lmfe" and q < k for q in range(40)] for m, k in by_metric.items()})
        for arm in ("none", "outlines", "xgrammar", "lmfe")
        for n in turns
    }
    statistics = STATISTICS.model_copy(update={"margins": dict.fromkeys(by_metric, 0.2)})
    group = Group("guided", "d", "m", systems)
    return [
        r for r in rerun_claims(group, compare_families(group, statistics), statistics, rules) if r["claim"] == claim
    ]


def test_each_reading_of_a_term_has_its_own_verdict_and_the_likeliest_leads():
    rules = StudyRules(readings={"fabricated_per_reference": "likely", "false_positives_per_reference": "other"})
    rows = ruled("lmfe-lowest-2-turn", rules, [2], false_positives_per_reference=20, fabricated_per_reference=4)
    assert [(row["reading"], row["verdict"]) for row in rows] == [("likely", "inconclusive"), ("other", "contradicted")]


@pytest.mark.parametrize(("turns", "verdict"), [([0, 1, 2], "contradicted"), ([2], "inconclusive")])
def test_guidance_is_not_called_needless_from_some_of_the_papers_turn_counts(turns, verdict):
    [row] = ruled("guided-is-critical", StudyRules(turns={"guided-is-critical": (0, 1, 2)}), turns, success=0)
    assert row["verdict"] == verdict and ("Not run: the turn counts 0 and 1." in row["reason"]) == (turns == [2])
