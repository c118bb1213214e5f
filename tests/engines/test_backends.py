"""The real libraries, on a real tokenizer, with no weights."""

import json

import numpy as np
import pytest
from citeaudit.engines.backends import BACKENDS, load_backend
from citeaudit.engines.backends.base import follow
from citeaudit.engines.backends.vocabulary import load_vocabulary, token_bytes
from citeaudit.engines.base import Reply, Request
from citeaudit.engines.torch.reply_in_progress import ReplyInProgress
from citeaudit.engines.vllm.lmfe_route import LmfeMask, note_failure
from citeaudit.rerun.studies.guided.grammars.causes import Explainer, Side
from citeaudit.rerun.studies.guided.grammars.probe import is_valid, usual_schema
from citeaudit.rerun.studies.guided.grammars.probe_texts import texts_for
from citeaudit.scoring.replies.form import ReplyForm
from citeaudit.scoring.replies.record import GuidedRecord
from citeaudit.scoring.replies.schema import grounded_schema, validator_for
from common import MODEL
from tiny_models import tiny_model

pytestmark = pytest.mark.model
STRING, NUMBERS = {"type": "string"}, {"type": "array", "items": {"type": "integer"}}
# The value's schema and text; then outlines, xgrammar, lmfe and llguidance: accepts, rejects or error.
QUIRKS = [
    (STRING, '"İstanbul"', "aara"),
    (STRING, '"\\u0131"', "raar"),
    (STRING | {"maxLength": 5}, '"a\\"b"', "araa"),
    (STRING | {"pattern": "^a+$", "maxLength": 2}, '"aaaa"', "raer"),
    (NUMBERS | {"maxItems": 0}, "[1]", "rrar"),
    (NUMBERS, json.dumps([1] * 25), "aara"),
    (NUMBERS | {"uniqueItems": True}, "[1, 1]", "aaae"),
    ({"type": "integer", "minimum": 1, "maximum": 5}, "9", "arar"),
    (STRING, '\n"a"', "raaa"),
    (STRING, "\n" * 200 + '"a"', "rara"),
]


@pytest.fixture(scope="module")
def vocabulary():
    return load_vocabulary(MODEL)


@pytest.fixture(scope="module")
def backends(vocabulary):
    return {name: load_backend(name, vocabulary) for name in BACKENDS}


@pytest.fixture(scope="module")
def pieces(vocabulary):
    return token_bytes(vocabulary)


def holding(value):
    return {"type": "object", "properties": {"v": value}, "required": ["v"], "additionalProperties": False}


def outcome(backend, vocabulary, schema, text):
    try:
        after = follow(backend.compile(schema), vocabulary.encode(text))
    except Exception:
        return "e"
    return "a" if after is not None and after[vocabulary.end_tokens[0]] else "r"


@pytest.mark.parametrize(("value", "text", "expected"), QUIRKS, ids=range(len(QUIRKS)))
def test_the_known_quirks_of_each_library(value, text, expected, backends, vocabulary):
    assert "".join(outcome(b, vocabulary, holding(value), f'{{"v": {text}}}') for b in backends.values()) == expected


@pytest.mark.parametrize("name", BACKENDS)
def test_one_white_space_policy_for_all(name, vocabulary):
    backend = load_backend(name, vocabulary, "single")
    texts = ['{"v": "a b"}', '{"v":  "a"}', '{\n  "v": "a"\n}']
    assert [outcome(backend, vocabulary, holding(STRING), text) for text in texts] == ["a", "r", "r"]


def test_grounded_allows_awkward_ids_and_no_other(backends, vocabulary):
    ids = ['a"b', "[1] (ç)", "İş\\7", "x.y"]
    schema = grounded_schema(usual_schema(), ReplyForm(), ids)
    texts = [
        json.dumps({"response": "", "document_ids": [f"(doc_id){name}(/doc_id)"]}, ensure_ascii=False)
        for name in [*ids, "xzy", "a"]
    ]
    assert "".join(outcome(backends["xgrammar"], vocabulary, schema, text) for text in texts) == "aaaarr"


ID = '"(doc_id)1(/doc_id)"'


@pytest.mark.parametrize(
    ("arm", "own", "unguided", "cause"),
    [
        ("xgrammar", ['{"response"'], ["Sure"], "schema"),
        (
            "xgrammar",
            ['{"response": "a", "document_ids": ["', "("],
            ['{"response": "a", "document_ids": ["', "1"],
            "schema",
        ),
        ("xgrammar", ['{"response": "a"', ","], ['{"response": "a"', "}"], "schema"),
        ("outlines", ["{", ' "'], ["{", "\n "], "white space"),
        ("xgrammar", ['{"', "response"], ['{"', "document"], "key order"),
        ("outlines", ['{"response": "', "\\", "n"], ['{"response": "', "\\", "u"], "escapes"),
        ("xgrammar", ['{"response": "a', '",'], ['{"response": "a', "\n"], "escapes"),
        ("lmfe", ['{"response": "İ', " "], ['{"response": "İ', "stanbul"], "non-ASCII text"),
        ("lmfe", ['{"response": "İ', "<|im_end|>"], ['{"response": "İ', '",'], "non-ASCII text"),
        ("lmfe", ['{"response": "a', '."'], ['{"response": "a', '.",'], "token boundaries"),
        ("llguidance", ['{"', "response"], ['{"', "res", "ponse"], "token boundaries"),
        (
            "lmfe",
            ['{"document_ids": [' + ",".join([ID] * 20), "]"],
            ['{"document_ids": [' + ",".join([ID] * 20), ","],
            "length limit",
        ),
        ("xgrammar", ['{"response": "', "a"], ['{"response": "', "b"], "numerical noise"),
        ("xgrammar", [], ["Sure"], "failure"),
    ],
)
def test_each_cause_of_a_divergence(arm, own, unguided, cause, backends, vocabulary, pieces):
    def side(name, parts):
        tokens = [token for part in parts for token in vocabulary.encode(part)]
        ids = {"gold_ids": [], "context_ids": [], "example_ids": []}
        record = GuidedRecord(
            id="q", question="", answer=None, text="", token_ids=tokens, finish="length" if parts else "error", **ids
        )
        grammar = backends[name].compile(usual_schema()) if name in backends else None
        return Side(name, record, grammar, validator_for(usual_schema()))

    explainer = Explainer(pieces)
    [found] = explainer.explain([side("none", unguided), side(arm, own)])
    assert found.cause == cause
    if cause == "non-ASCII text":
        assert explainer.explain([side("xgrammar", unguided), side(arm, own)])[0].cause == cause
    assert explainer.explain([side("none", own), side(arm, own)]) == []


def test_probe_shows_that_lmfe_rejects_istanbul(cli):
    rows = cli("probe", "--text", '{"response": "İstanbul", "document_ids": []}', "--text", "{}", "--json")
    assert [(row["backend"], row["valid"]) for row in rows if row["accepted"] != row["valid"]] == [("lmfe", True)]
    assert len(rows) == 8


def test_a_backend_that_fails_or_hangs_is_a_row(tmp_path, cli):
    # llguidance refuses uniqueItems, and the pattern's automaton is too large for Outlines and LMFE to build.
    value = {"type": "array", "uniqueItems": True, "items": STRING | {"pattern": "^[ab]*a[ab]{24}$"}}
    (tmp_path / "s.json").write_text(json.dumps(holding(value)))
    options = ["--schema", tmp_path / "s.json", "--tokenizer", tiny_model("llama", tmp_path), "--timeout", "2"]
    rows = cli("probe", *options, "--text", f'{{"v": ["{"a" * 25}"]}}', "--json")
    errors = {row["backend"]: row["error"] for row in rows if row["accepted"] is None}
    assert [row["backend"] for row in rows] == list(BACKENDS)
    assert "uniqueItems" in errors["llguidance"] and "no answer in 2 s" in errors["lmfe"]


@pytest.mark.parametrize(
    "schema",
    [
        usual_schema(),
        holding({"anyOf": [{"enum": ["a"]}, STRING, {"type": "null"}]}),
        {
            "$ref": "#/$defs/n",
            "$defs": {
                "n": {
                    "type": "object",
                    "properties": {"s": STRING, "kids": {"type": "array", "items": {"$ref": "#/$defs/n"}}},
                }
            },
        },
    ],
)
def test_made_up_texts_are_valid_and_invalid_in_several_scripts(schema):
    valid = {text: is_valid(validator_for(schema), text) for text in texts_for(schema)}
    assert set(valid.values()) == {True, False}
    assert all(any(word in text and fits for text, fits in valid.items()) for word in ("İstanbul", "東京", "Москва"))


@pytest.mark.parametrize("failure", [IndexError, None])
def test_a_failure_of_lmfe_inside_another_engine_is_an_error_as_on_torch(failure, vocabulary):
    class Failing:
        def allowed(self):
            if failure and self.written:
                raise failure
            return vocabulary.mask_of([] if self.written else vocabulary.encode("{"))

        def accept(self, token):
            self.written = True

        written = False

    request = Request([], 9)
    on_torch, mask, tokens = ReplyInProgress(request, [], vocabulary), LmfeMask(Failing, vocabulary), []
    on_torch.matcher = Failing()
    while not on_torch.done:
        on_torch.advance(np.zeros(vocabulary.size, dtype=np.float32))
    while not set(tokens) & set(vocabulary.end_tokens):
        tokens.append(int(mask(tokens).argmax()))
    note_failure(inside := Reply(text=vocabulary.decode(tokens[:-1]), token_ids=tokens, finish="stop"))
    fields = {"text", "token_ids", "finish"}
    assert inside.model_dump(include=fields) == on_torch.reply.model_dump(include=fields) and inside.finish == "error"
