import json

import pytest
from citeaudit.scoring.replies.extractors import extract
from citeaudit.scoring.replies.form import EXTRACTORS, ReplyForm
from citeaudit.scoring.replies.json_prefix import could_be_valid, read_prefix
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import grounded_schema, response_schema, validator_for
from citeaudit.scoring.replies.scores import Scorer
from citeaudit.text import token_f1
from hypothesis import given, settings
from hypothesis import strategies as st
from projects import plain_conversation

FORM, CONVERSATION = ReplyForm(), plain_conversation(system="Cite.")
SCHEMA = response_schema(FORM, set("abcdefghijklmnopqrstuvwxyz-12"))


def reply(*ids, response="walnut oil", **options):
    return json.dumps({"response": response, "document_ids": [f"(doc_id){name}(/doc_id)" for name in ids]}, **options)


def score(text, extractor="tag", finish="stop"):
    ids = {"gold_ids": ["doc-1", "doc-2"], "context_ids": ["doc-1", "doc-2", "doc-12"], "example_ids": ["shown"]}
    record = GuidedRecord(id="q", question="?", answer="Walnut oil.", text=text, finish=finish, **ids)
    return Scorer(SCHEMA, FORM).score(record, extractor)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            reply("doc-1", "doc-1"),
            {
                "success": 1,
                "hallucination": 0,
                "valid": 1,
                "reference_recall": (1, 2),
                "missed_per_query": 1,
                "answer_f1": 1,
            },
        ),
        (
            reply("doc-1", "doc-12"),
            {"success": 0, "hallucination": 1, "fabricated": 0, "false_positives_per_cited": (1, 2), "cited_wrong": 1},
        ),
        (
            reply("shown", "x"),
            {
                "fabricated": 1,
                "fabricated_listed": 1,
                "cited_from_example": 1,
                "cited_invented": 1,
                "false_positives_per_reference": (2, 2),
            },
        ),
        (
            reply("doc-1", response="(doc_id)x(/doc_id)"),
            {"fabricated": 1, "fabricated_listed": 0, "fabricated_in_response": 1},
        ),
        (reply(), {"success": 0, "hallucination": 0, "valid": 1, "extraction_failed": 1}),
        ("It is in (doc_id)doc-2(/doc_id).", {"success": 1, "valid": 0, "invalid": 1}),
    ],
)
def test_the_papers_metrics(text, expected):
    assert {name: score(text)[name] for name in expected} == expected


def test_the_extractors_differ_where_they_should():
    cut = reply("doc-1", "doc-2")[:-12]
    assert [score(cut, name, "length")["cited_gold"] for name in EXTRACTORS] == [1, 0, 2]
    assert (score(cut, finish="length")["truncated"], score(cut, finish="length")["fabricated_listed"]) == (1, 0)
    assert extract("mention", "See doc-12, 344.0321.DOR.2021_1630505603_page_623.", FORM, ["doc-1", "doc-12"]) == [
        "doc-12",
        "344.0321.DOR.2021_1630505603_page_623",
    ]


@given(
    st.lists(
        st.text('aİı1[]()"\\/ .', min_size=1, max_size=8).map(str.strip).filter(bool),
        min_size=1,
        max_size=3,
        unique=True,
    ),
    st.booleans(),
)
def test_any_id_survives_json_and_extraction(ids, ensure_ascii):
    text = reply(*ids, ensure_ascii=ensure_ascii)
    assert extract("json", text, FORM, ids) == ids
    assert validator_for(grounded_schema(response_schema(FORM, set("".join(ids))), FORM, ids)).is_valid(
        json.loads(text)
    )
    if not any("\\" in name for name in ids):
        assert extract("tag", text, FORM, ids) == ids


def test_turkish_letters_fold_without_merging():
    assert token_f1("İSTANBUL IRMAĞI", "istanbul ırmağı") == token_f1("ISLAND", "island") == 1
    assert token_f1("sır", "sir") == 0


def viable(data, schema):
    prefix = read_prefix(data)
    return prefix is not None and could_be_valid(prefix, validator_for(schema))


@settings(max_examples=20)
@given(st.text(max_size=6), st.sampled_from([None, 1]), st.booleans(), st.booleans())
def test_every_start_of_a_valid_reply_is_viable(response, indent, ensure_ascii, grounded):
    schema = grounded_schema(SCHEMA, FORM, ["İ-1"]) if grounded else SCHEMA
    data = reply("İ-1" if grounded else "doc-1", response=response, indent=indent, ensure_ascii=ensure_ascii).encode()
    assert all(viable(data[:end], schema) for end in range(len(data) + 1))


@pytest.mark.parametrize(
    "text",
    [
        "Sure",
        "[",
        '{"answer',
        '{"response": 1',
        '{"response": "a"}',
        '{"response": "a\n',
        '{"response" "',
        '{"document_ids": ["x',
        '{"document_ids": ["(doc_id)a"',
        '{"document_ids": ["(doc_id)a(/doc_id)",]',
        reply() + "x",
    ],
)
def test_a_start_that_cannot_be_mended_is_not_viable(text):
    assert not viable(text.encode(), SCHEMA)


def test_mention_sees_a_bare_invented_id_and_no_number_in_prose():
    text = json.dumps({"response": "It takes 2 days [3].", "document_ids": ["1", "d999"]})
    assert extract("mention", text, ReplyForm(tagged=False), ["1", "2", "3"]) == ["1", "d999", "3"]
