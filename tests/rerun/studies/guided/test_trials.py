"""The questions, examples and distractors of study 1."""

import json

from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.datasets.squad import passage_from_text
from citeaudit.datasets.types import Collection, Passage, Question
from citeaudit.rerun.studies.guided.design.messages import messages_for
from citeaudit.rerun.studies.guided.design.trials import prepare
from citeaudit.scoring.replies.form import ReplyForm
from common import ROOT
from hypothesis import given
from hypothesis import strategies as st
from projects import plain_conversation

FORM, CONVERSATION = ReplyForm(), plain_conversation(system="Cite.")
SAMPLE = read_collection(Reading(layout="squad"), ROOT / "data/sample/guided.json")


@given(st.integers(0, 1000))
def test_examples_share_no_passage_with_the_tests(seed):
    trials = prepare(SAMPLE, CONVERSATION, seed, None)
    shown = {passage.text for example in trials.examples for passage in example.context}
    assert len(trials.tests) >= 24 and prepare(SAMPLE, CONVERSATION, seed, 5).tests == trials.tests[:5]
    assert len({question.context.index(question.gold[0]) for question in trials.tests}) > 1
    for question in trials.tests:
        assert len(set(question.context)) == 3 and not shown & {passage.text for passage in question.context}


def test_distractors_come_from_bm25_and_are_never_a_copy_of_the_gold():
    texts = ["Irmak taştı.", "IRMAK  taştı", "dağ yolu", "IRMAK kıyısı", "irmak"]
    corpus = [passage_from_text(text) for text in texts]
    collection = Collection([Question("1", "ırmak nerede?", (corpus[0],))], corpus)
    [question] = prepare(collection, plain_conversation(examples=0, passages=2), 0, None).tests
    assert {passage.text for passage in question.context} == {texts[0], texts[3]}


def test_algorithm_1_in_both_forms():
    trials = prepare(SAMPLE, CONVERSATION, 0, 1)
    first, gold = trials.examples[0], f"(doc_id){trials.examples[0].gold[0].id}(/doc_id)"
    messages = messages_for(trials.tests[0], trials.examples, CONVERSATION)
    assert [message["role"] for message in messages] == ["system", "user", "assistant", "user", "assistant", "user"]
    assert messages[1]["content"].startswith("rag ctx: (doc_id)") and messages[1]["content"].endswith(
        f" query: {first.text}"
    )
    assert json.loads(messages[2]["content"]) == {"response": first.answer, "document_ids": [gold]}
    as_printed = messages_for(trials.tests[0], trials.examples, plain_conversation(example_form="paper"))
    assert as_printed[2]["content"] == f"resp: {first.answer} doc ids: {gold}"


def test_a_given_context_loses_only_copies_of_the_gold():
    context = (Passage("copy", "the GOLD"), Passage("other", "Lead."), Passage("gold", "The gold."))
    collection = Collection([Question("1", "?", context[2:], context=context)], list(context), own_ids=True)
    assert prepare(collection, plain_conversation(examples=0), 0, None).tests[0].context == context[1:]
