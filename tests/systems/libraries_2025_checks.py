"""`make test-2025`: right replies through the backends' releases of mid-2025, with the paper's vocabularies."""

import json
from functools import cache
from importlib.metadata import version
from itertools import count

import pytest
from citeaudit.datasets.collection import read_collection
from citeaudit.engines.backends.base import first_refused
from citeaudit.engines.backends.published_vocabularies import PUBLISHED, read_vocabulary
from citeaudit.engines.backends.xgrammar_backend import XGrammarBackend
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.guided.design.trials import id_characters, prepare
from citeaudit.rerun.studies.guided.grammars.conformance import right_replies, with_optional_ids
from citeaudit.scoring.replies.schema import response_schema
from common import ROOT

SETTINGS = load_settings(ROOT / "params.yaml", "conformance")
CONVERSATION = SETTINGS.guided.conversation.model_copy(update={"sentences": 1})
# LMFE's masks are slow, so it gets fewer.
QUESTIONS = {"outlines": 40, "xgrammar": 40, "lmfe": 5}


class OutlinesTokenizer:
    def __init__(self, vocabulary):
        tokenizer = vocabulary.tokenizer
        self.vocabulary, self.special_tokens = tokenizer.get_vocab(), set(tokenizer.all_special_tokens)
        self.eos_token_id = vocabulary.end_tokens[0]
        self.convert_token_to_string = lambda token: tokenizer.convert_tokens_to_string([token])


@cache
def outlines(vocabulary):
    from outlines_core.fsm.guide import RegexGuide
    from outlines_core.fsm.json_schema import build_regex_from_schema

    tokenizer = OutlinesTokenizer(vocabulary)

    def compile_schema(schema):
        guide = RegexGuide.from_regex(build_regex_from_schema(json.dumps(schema)), tokenizer)
        allowed = cache(lambda state: set(guide.get_next_instruction(state).tokens.tolist()))

        def accepts(tokens):
            state = guide.initial_state
            for token in tokens:
                if token not in allowed(state):
                    return False
                state = guide.get_next_state(state, token)
            return True

        return accepts

    return compile_schema


def xgrammar(vocabulary):
    def compile_schema(schema):
        grammar = XGrammarBackend(vocabulary, single_spaces=False).compile(schema)
        return lambda tokens: first_refused(grammar, tokens) == len(tokens)

    return compile_schema


@cache
def lmfe(vocabulary):
    from lmformatenforcer import JsonSchemaParser, TokenEnforcer, TokenEnforcerTokenizerData

    [digit], [end], decode = vocabulary.encode("0"), vocabulary.end_tokens, vocabulary.decode
    texts = {token: decode([digit, token])[1:] for token in range(vocabulary.size) if token != end}
    tokens = [(token, text, len(text) > len(decode([token]))) for token, text in texts.items()]
    data = TokenEnforcerTokenizerData(tokens, lambda sequence: decode(sequence).rstrip("\ufffd"), end)

    def compile_schema(schema):
        # This release cannot parse a pattern's anchors, and holds the whole string to it anyway.
        unanchored = json.loads(json.dumps(schema).replace('"^', '"').replace('$"', '"'))
        enforcer, prompts = TokenEnforcer(data, JsonSchemaParser(unanchored)), count()

        def accepts(tokens):
            prompt = next(prompts)
            return all(token in enforcer.get_allowed_tokens([prompt, *tokens[:n]]) for n, token in enumerate(tokens))

        return accepts

    return compile_schema


@cache
def vocabulary_of(name, mirror):
    return read_vocabulary(mirror / PUBLISHED[name].source, PUBLISHED[name])


@cache
def turkish(mirror):
    collection = read_collection(SETTINGS.datasets["xquad-tr"].reading(), mirror / "xquad.tr.json", None)
    questions = prepare(collection, CONVERSATION, SETTINGS.seed, max(QUESTIONS.values())).tests
    schema = response_schema(CONVERSATION.reply, id_characters(collection))
    return schema, [right_replies(question, CONVERSATION) for question in questions]


def test_the_libraries_are_those_of_2025():
    wanted = dict(line.split("==") for line in (ROOT / "requirements/2025.txt").read_text().splitlines()[1:])
    assert {name: version(name) for name in wanted} == wanted


@pytest.mark.parametrize("name", PUBLISHED)
@pytest.mark.parametrize("backend", [outlines, xgrammar, lmfe])
def test_only_lmfe_refuses_right_turkish_replies_and_only_for_their_final_stop(backend, name, mirror):
    vocabulary, (schema, replies) = vocabulary_of(name, mirror), turkish(mirror)
    accepts, replies = backend(vocabulary)(schema), replies[: QUESTIONS[backend.__name__]]

    def accepted(texts):
        return sum(accepts([*vocabulary.encode(text), *vocabulary.end_tokens]) for text in texts)

    whole, bare = zip(*replies, strict=True)
    assert not any(text.isascii() for text in whole) and accepted(['{"response": 1}']) == 0
    assert (accepted(whole), accepted(bare)) == (0 if backend is lmfe else len(replies), len(replies))


def test_outlines_lets_an_optional_field_be_given_or_left_out(mirror):
    vocabulary, (schema, [(given, _), *_]) = vocabulary_of("Llama-3", mirror), turkish(mirror)
    accepts = outlines(vocabulary)(with_optional_ids(schema, CONVERSATION.reply))
    texts = [given, '{"response": "evet"}', "{}"]
    assert [accepts([*vocabulary.encode(text), *vocabulary.end_tokens]) for text in texts] == [True, True, False]
