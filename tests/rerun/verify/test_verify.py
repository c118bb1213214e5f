"""`citeaudit verify` passes what a model made, and catches what it did not."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from citeaudit.engines.base import Reply, Request, Runtime, call_digest
from citeaudit.engines.call_cache import CallCache
from citeaudit.engines.near_ties import NearTies, Place
from citeaudit.engines.torch.reply_in_progress import ReplyInProgress
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.plan.plan import pin
from citeaudit.rerun.stages.generate import run_task
from citeaudit.rerun.verify import verification
from common import edit
from hypothesis import given
from hypothesis import strategies as st
from projects import COPYING, change, make_missing, plan, take_scores

PART = Path("kept/parts/stored/scores")
VERIFY = ("verify", "--folder", "kept", "--questions", "99")


@pytest.fixture
def copied(stored):
    change(**COPYING)
    take_scores(make_missing(), Path("kept"))
    return json.loads((PART / "index.jsonl").read_text().splitlines()[0])


def test_it_passes_a_true_part_and_leaves_no_file(copied, cli):
    before = set(Path().rglob("*"))
    assert "3 of 3 are the same" in (said := cli(*VERIFY)) and "Tokens and scores were compared" in said
    assert set(Path().rglob("*")) == before


def test_the_seed_decides_the_draw(copied, cli):
    def drawn(seed):
        [outcome] = cli("verify", "--folder", "kept", "--questions", 1, "--seed", seed, "--json")["parts"]["stored"]
        return outcome["question"]

    assert drawn(0) == drawn(0) and len({drawn(seed) for seed in range(5)}) > 1


def alter_recall(path, question):
    lines = path.read_text().splitlines()
    at = next(n for n, line in enumerate(lines) if line.startswith(f"final,{question},"))
    row = lines[at].split(",")
    row[lines[0].split(",").index("citation_recall")] = "0.123"
    edit(path, lines[at], ",".join(row))


def test_an_altered_score_is_caught(copied, cli):
    question = next(iter(copied["notes"]["digests"]))
    alter_recall(PART / copied["file"], question)
    said = cli(*VERIFY, code=1, out=True)
    assert f"question {question}: DIFFERS: citation_recall (final) is 1, stored as 0.123" in said
    assert "2 of 3 are the same, 0 differ by a near tie, 0 are unstable, and 1 differ otherwise" in said


def test_an_altered_digest_is_caught(copied, cli):
    question, stored_digest = next(iter(copied["notes"]["digests"].items()))
    edit(PART / "index.jsonl", stored_digest, "0" * 12)
    assert f"question {question}: DIFFERS: the digest of its tokens is {stored_digest}" in cli(
        *VERIFY, code=1, out=True
    )


def test_a_reply_that_this_machine_itself_gives_in_two_ways_is_not_confirmed_and_not_accused(copied, cli, monkeypatch):
    question, stored_digest = next(iter(copied["notes"]["digests"].items()))
    edit(PART / "index.jsonl", stored_digest, "0" * 12)
    usual = verification.Remaker.scores

    def otherwise_alone(self, keys, questions, ties=None):
        scores = usual(self, keys, questions, ties)
        for scored in scores.values() if ties else ():
            scored.notes["digests"][question] = "1" * 12
        return scores

    monkeypatch.setattr(verification.Remaker, "scores", otherwise_alone)
    assert f"question {question}: unstable, so not confirmed" in cli(*VERIFY)


def test_an_altered_score_is_caught_where_its_tokens_come_only_alone(copied, cli, monkeypatch):
    question, usual = next(iter(copied["notes"]["digests"])), verification.Remaker.scores
    alter_recall(PART / copied["file"], question)

    def otherwise_in_a_batch(self, keys, questions, ties=None):
        scores = usual(self, keys, questions, ties)
        for scored in () if ties else scores.values():
            scored.notes["digests"][question] = "1" * 12
        return scores

    monkeypatch.setattr(verification.Remaker, "scores", otherwise_in_a_batch)
    assert f"question {question}: DIFFERS: citation_recall (final)" in cli(*VERIFY, code=1, out=True)


def test_a_try_pays_only_for_the_calls_that_its_ties_change(tmp_path):
    def tried(ties):
        def generate(requests):
            asked.extend(requests)
            places = [Place(call_digest(request), ()) for request in requests]
            return [Reply(text=str(ties.decide(place, 1, {2: 0.0}))) for place in places]

        asked, cache = [], CallCache("a model", Runtime(cache=tmp_path, ties=ties))
        replies = cache.through([Request([], 9, seed=seed) for seed in range(3)], generate, Reply)
        return [reply.text for reply in replies], len(asked), len(ties.met)

    assert tried(first := NearTies(1e-3)) == (["1", "1", "1"], 3, 3)
    assert tried(replace(first, turned={first.met[1].place: 2}, met=[])) == (["1", "2", "1"], 1, 2)


def test_a_question_that_was_taken_out_is_caught_whichever_are_drawn(copied, cli):
    question, path = next(iter(copied["notes"]["digests"])), PART / copied["file"]
    path.write_text("".join(line for line in path.read_text().splitlines(True) if f",{question}," not in line))
    said = cli("verify", "--folder", "kept", "--questions", 1, code=1, out=True)
    assert f"question {question}: DIFFERS: it is asked, but has no row" in said


def test_a_part_with_no_digests_is_compared_by_its_scores_and_says_so(copied, cli):
    edit(PART / "index.jsonl", json.dumps(copied["notes"]["digests"], separators=(",", ":")), "{}")
    assert "no digests of tokens, so scores were compared" in cli(*VERIFY)


def test_other_data_or_an_unknown_part_is_refused(copied, cli):
    assert "allowed: stored" in cli(*VERIFY, "--part", "other", code=2)
    assert "no score of a single question" in cli("verify", "--folder", "nowhere", code=2)
    edit("data/asqa.json", "e", "e ")
    assert "is not the one that the part stored was made from" in cli(*VERIFY, code=2)


@pytest.mark.model
def test_a_real_models_near_tie_is_told_from_a_choice_that_was_not_close(stored, cli, monkeypatch):
    """The part is made with the closest of the reply's choices taken the other way."""
    run = plan().settings.guided.runs[0].model_dump() | {"questions": 1}
    guided = {"runs": [run], "arms": ["none"], "turns": [0], "conversation": {"max_tokens": 3, "passages": 2}}
    change(guided=guided | {"timing": {"questions": 0}}, search={"runs": []})

    def made(ties):
        planned = pin(plan())
        planned.cells[0].path.unlink(missing_ok=True)
        run_task(planned, planned.tasks[0], 1, ties)
        Parts(planned.cells[0].path).gather()
        return ties

    closest = min(made(NearTies(np.inf)).met)
    made(NearTies(0, {closest.place: closest.token}))
    take_scores(plan(), Path("kept"))
    assert "DIFFERS: the digest" in cli(*VERIFY, code=1, out=True)
    monkeypatch.setitem(verification.TOLERANCES, "float32", closest.gap + 0.01)
    [outcome] = cli(*VERIFY, "--json")["parts"]["stored"]
    assert outcome["result"] == "near tie" and outcome["gaps"] == [pytest.approx(closest.gap, abs=1e-3)]


class NoEnd:
    end_tokens = frozenset()


@given(st.integers(0, 10**6), st.sampled_from([0.0, 0.5, 1.0]))
def test_a_ties_gap_is_the_change_of_logits_that_turns_it(seed, temperature):
    def first_token(logits, ties=None):
        reply = ReplyInProgress(Request([], 9, temperature=temperature, seed=seed), [], NoEnd(), ties)
        reply.advance(logits)
        return reply.reply.token_ids[0]

    logits, ties = np.random.default_rng(seed).normal(size=6), NearTies(np.inf)
    chosen = first_token(logits, ties)
    assert chosen == first_token(logits) and ties.met
    tie, tokens = min(ties.met), np.arange(6)
    side = (tokens >= tie.token) if tie.token > chosen else (tokens <= tie.token)
    raised = side if temperature else tokens == tie.token
    assert first_token(logits + raised * tie.gap * 0.999) != tie.token
    assert first_token(logits + raised * tie.gap * 1.001) == tie.token
