"""Study 1's design: where the gold stands, what is cut, and what bounds a reply."""

import json
from collections import Counter

import jsonschema
import pytest
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.errors import InputError
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.design.messages import user_turn
from citeaudit.rerun.studies.guided.design.trials import prepare
from citeaudit.rerun.studies.guided.settings import ARMS, GuidedJob
from citeaudit.scoring.replies.form import Bounds
from common import ROOT, write_lines
from hypothesis import given
from hypothesis import strategies as st
from projects import plain_conversation

BALANCED = plain_conversation(passages=4, gold_position="balanced")
CUT = BALANCED.model_copy(update={"sentences": 1})
SQUAD = Reading(layout="squad")
SAMPLE = read_collection(SQUAD, ROOT / "data/sample/guided.json")


def places(question):
    return [position for position, passage in enumerate(question.context) if passage in question.gold]


@given(st.integers(0, 1000))
def test_the_gold_is_balanced_and_the_examples_say_nothing_of_its_place(seed):
    trials = prepare(SAMPLE, BALANCED, seed, 16)
    assert prepare(SAMPLE, BALANCED, seed, 6).tests == trials.tests[:6]
    for example in (0, 1):
        pairs = Counter((*places(q), *places(trials.examples_for(q)[example])) for q in trials.tests)
        assert len(pairs) == 16
    assert all(len({places(one)[0] for one in trials.examples_for(q)}) == 2 for q in trials.tests)


@given(st.integers(2, 6), st.integers(1, 5), st.integers(1, 3))
def test_a_users_contexts_keep_their_order_unless_reordered(size, gold, blocks):
    contexts = [tuple(Passage(f"{q}-{n}", f"Text {q} {n}") for n in range(size)) for q in range(size * blocks)]
    questions = [Question(str(n), "?", own[:gold], context=own) for n, own in enumerate(contexts)]
    collection, plain = Collection(questions, [], own_ids=True), BALANCED.model_copy(update={"examples": 0})
    assert {q.context for q in prepare(collection, plain, 0, None).tests} == set(contexts)
    tests = prepare(collection, plain.model_copy(update={"reorder": True}), 0, None).tests
    assert Counter(place for q in tests for place in places(q)) == dict.fromkeys(range(size), min(gold, size) * blocks)
    assert {frozenset(q.context) for q in tests} == set(map(frozenset, contexts))


def test_a_passage_is_laid_out_by_its_template_and_its_own_braces_stay():
    passages = (Passage("a", "One {id}."), Passage("b", "Two."))
    question = Question("1", "Which?", passages[:1], context=passages)
    settings = {"system": "", "user": "{q} {ctx}"}
    assert (
        user_turn(question, plain_conversation(**settings))
        == "Which? (doc_id)a(/doc_id) One {id}.\n(doc_id)b(/doc_id) Two."
    )
    assert user_turn(question, plain_conversation(**settings, passage='{"{text}": {id}}')) == (
        'Which? {"One {id}.": (doc_id)a(/doc_id)}\n{"Two.": (doc_id)b(/doc_id)}'
    )
    with pytest.raises(ValueError, match="`passage` must hold both"):
        plain_conversation(**settings, passage="{text}")


def test_a_cut_keeps_the_answers_sentence_and_development_asks_no_test_question(mirror):
    collection = read_collection(SQUAD, mirror / "xquad.en.json")
    tests, development = (prepare(collection, CUT, 0, 24, split=split).tests for split in ("test", "development"))
    whole = {question.id: question.gold[0].text for question in collection.questions}
    assert all(q.answer in q.gold[0].text and q.gold[0].text in whole[q.id] and q.gold[0] in q.context for q in tests)
    assert 2 * sum(len(q.gold[0].text) for q in tests) < sum(len(whole[q.id]) for q in tests)
    assert not {q.id for q in development} & {q.id for q in prepare(collection, BALANCED, 0, None).tests}
    with pytest.raises(InputError, match="second question"):
        prepare(SAMPLE, BALANCED, 0, None, split="development")


def test_a_cut_follows_the_answers_offset(tmp_path):
    text = "Rain fell on Monday. The mill burned on Monday. Nobody was hurt."
    asked = {"question": "When did rain fall?", "answers": [{"text": "Monday", "answer_start": text.rindex("Monday")}]}
    path = write_lines(tmp_path / "a.json", [{"data": [{"paragraphs": [{"context": text, "qas": [asked]}]}]}])
    for sentences, kept in ((1, "The mill burned on Monday."), (2, text[:47]), (9, text)):
        conversation = plain_conversation(examples=0, sentences=sentences)
        assert prepare(read_collection(SQUAD, path), conversation, 0, None).tests[0].context[0].text == kept


def test_xquads_distractors_may_come_from_the_gold_article_as_the_methods_say(mirror):
    articles = json.loads((mirror / "xquad.en.json").read_text())["data"]
    article_of = {part["context"].strip(): one["title"] for one in articles for part in one["paragraphs"]}
    tests = prepare(read_collection(SQUAD, mirror / "xquad.en.json"), plain_conversation(passages=2), 0, 100).tests
    assert sum(len({article_of[passage.text] for passage in q.context}) == 1 for q in tests) == 43


@pytest.mark.parametrize(("layout", "gold"), [("hotpotqa", {2}), ("musique", {2, 3, 4})])
def test_sets_with_several_gold_paragraphs(layout, gold, mirror):
    collection = read_collection(Reading(layout=layout), mirror / f"{layout}_train.json")
    assert len(collection.questions) == 100 and {len(q.gold) for q in collection.questions} == gold
    own = {q.id: {p.title for p in q.candidates} for q in collection.questions}
    for question in prepare(collection, CUT, 0, 12).tests:
        assert len(question.context) == 2 * len(places(question)) == 2 * len(question.gold)
        assert {passage.title for passage in question.context} <= own[question.id]
        assert layout == "hotpotqa" or any(question.answer in passage.text for passage in question.gold)


@pytest.mark.parametrize(
    ("layout", "row", "cause"),
    [
        ("hotpotqa", {"question": "q", "context": "text"}, "HotpotQA's layout needs"),
        ("hotpotqa", {"question": "q", "context": [["A", ["B."]]], "supporting_facts": [["C", 0]]}, "'C' is not in"),
        ("musique", {"question": "q", "paragraphs": [{"title": "A"}]}, "MuSiQue's layout needs"),
        ("musique", {"question": "q", "paragraphs": []}, "no paragraph is marked"),
    ],
)
def test_a_file_of_another_layout_is_named(layout, row, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read_collection(Reading(layout=layout), write_lines(tmp_path / "a.jsonl", [row, row]))


def test_every_guided_arm_has_the_same_bounds_and_validity_is_judged_without_them():
    conversation = BALANCED.model_copy(update={"bounds": Bounds(answer_characters=10, ids=2)})
    for arm in ARMS[1:]:
        experiment = Experiment(
            GuidedJob(reading=SQUAD, model="m", arm=arm, turns=0, conversation=conversation), SAMPLE
        )
        question = experiment.trials.tests[0]
        tags = [f"(doc_id){passage.id}(/doc_id)" for passage in question.context]
        enforced = jsonschema.Draft202012Validator(experiment.request(question).guidance.schema)
        assert all(enforced.is_valid({"response": "a" * 10, "document_ids": [tag, tag]}) for tag in tags)
        for answer, ids in (("a" * 11, []), ("a", tags[:3]), ("a", [f"(doc_id){'1' * 39}(/doc_id)"])):
            assert not enforced.is_valid({"response": answer, "document_ids": ids})
            jsonschema.validate({"response": answer, "document_ids": ids}, experiment.schema)
