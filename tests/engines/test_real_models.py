"""Real small models, against plain transformers."""

import json
from itertools import permutations

import jsonschema
import pytest
import torch
import transformers
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.engines.base import Guidance, Request, Runtime
from citeaudit.engines.torch.engine import TorchEngine
from citeaudit.engines.torch.network import Network, next_segment
from citeaudit.errors import InputError
from citeaudit.records import Document, Gold
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.guided.design.experiment import Experiment, run_trials
from citeaudit.rerun.studies.guided.settings import ARMS, GuidedJob
from citeaudit.rerun.studies.search.records import Step
from citeaudit.rerun.studies.search.settings import GenerationReward, Retrieval
from citeaudit.rerun.studies.search.tree.rewards import GenerationProgress
from citeaudit.rerun.studies.search.writing.problems import Problem, make_retriever
from citeaudit.rerun.studies.search.writing.routines import run_together
from citeaudit.rerun.studies.search.writing.writer import Writer
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.scoring.replies.extractors import NOT_JSON, parse
from common import BASE_MODEL, MODEL, NLI, ROOT

pytestmark = pytest.mark.model
QUESTIONS = ["Say yes.", "Name three rivers of Europe, and the seas that they reach.", "What is 2 + 2?"]


@pytest.fixture(scope="module")
def engine():
    return TorchEngine(MODEL, Runtime())


@pytest.fixture(scope="module")
def plain():
    return {
        name: transformers.AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32)
        for name in (MODEL, BASE_MODEL)
    }


@pytest.fixture(scope="module")
def tokenizer():
    return transformers.AutoTokenizer.from_pretrained(MODEL)


def asking(question, max_tokens=20, **options):
    return Request([{"role": "user", "content": question}], max_tokens, **options)


def test_a_batch_gives_the_tokens_of_a_plain_loop(engine, plain, tokenizer):
    requests = [asking(question, limit) for question, limit in zip(QUESTIONS, (5, 24, 16), strict=True)]
    for request, reply in zip(requests, engine.generate(requests), strict=True):
        inputs = tokenizer.apply_chat_template(request.messages, add_generation_prompt=True, return_tensors="pt")
        tokens = plain[MODEL].generate(**inputs, max_new_tokens=request.max_tokens, do_sample=False)
        assert reply.token_ids == tokens[0, inputs.input_ids.shape[1] :].tolist()


def test_sampling_follows_the_seed_and_not_the_batch(engine):
    first, second, other = (
        asking(QUESTIONS[n], 10, temperature=1.5, seed=seed) for n, seed in ((1, 1), (1, 2), (0, 1))
    )
    [alone], together = engine.generate([first]), engine.generate([other, second, first])
    assert alone.token_ids == together[2].token_ids != together[1].token_ids


def test_a_request_that_cannot_be_served_is_a_reply_with_its_reason(engine):
    unsupported = Guidance("llguidance", {"type": "array", "uniqueItems": True})
    long, broken, chosen = engine.generate(
        [asking("word " * 9000), asking("a", guidance=unsupported), asking("a", choices=("x y", "x"))]
    )
    assert "limit of 8,192" in long.error and "cannot compile" in broken.error and chosen.text in ("x y", "x")


def tiny(folder, kind, **options):
    sizes = {
        "hidden_size": 32,
        "intermediate_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 4,
        "num_key_value_heads": 2,
        "head_dim": 8,
    }
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(
        transformers.AutoConfig.for_model(kind, vocab_size=200, initializer_range=0.3, **sizes, **options)
    )
    model.save_pretrained(folder)
    return model.eval()


@pytest.mark.parametrize(("kind", "options"), [("qwen2", {}), ("mistral", {"sliding_window": 5})])
def test_other_architectures_keep_their_logits(kind, options, tmp_path):
    model, network = tiny(tmp_path, kind, **options), Network(str(tmp_path), Runtime())
    prompts = [[5, 6, 7, *range(20, 30)], [5, 6, 7, 9]]
    memories = [network.memory(4) for _ in prompts]
    network.forward([next_segment(memory, prompt, 99) for memory, prompt in zip(memories, prompts, strict=True)])
    for prompt, [logits] in zip(prompts, network.forward([next_segment(m, [50], 0) for m in memories]), strict=True):
        assert torch.allclose(torch.tensor(logits), model(torch.tensor([[*prompt, 50]])).logits[0, -1], atol=1e-4)


def test_a_model_whose_attention_we_cannot_match_is_refused(tmp_path):
    tiny(tmp_path, "lfm2", layer_types=["conv", "full_attention"])
    with pytest.raises(InputError, match="plain softmax attention"):
        Network(str(tmp_path), Runtime())


def test_guided_replies_validate_and_unguided_ones_do_not(engine):
    reading, conversation = Reading(layout="squad"), load_settings(ROOT / "params.yaml").guided.conversation
    shorter = conversation.model_copy(update={"passages": 2})
    collection = read_collection(reading, ROOT / "data/sample/guided.json")
    jobs = [GuidedJob(reading=reading, model=MODEL, arm=arm, turns=0, conversation=shorter) for arm in ARMS]
    experiments = [Experiment(job, collection) for job in jobs]
    questions = [question for question in experiments[0].trials.tests if question.id.startswith("en")][:3]
    records = run_trials(engine, [(experiment, question) for question in questions for experiment in experiments])
    assert sum(parse(record.text) is NOT_JSON for record in records[:: len(ARMS)]) > len(questions) / 2
    for position, arm in enumerate(ARMS[1:], 1):
        ended = [record for record in records[position :: len(ARMS)] if record.finish != "length"]
        assert ended
        for record in ended:
            jsonschema.validate(reply := json.loads(record.text), experiments[0].schema)
            assert arm != "grounded" or {entry[8:-9] for entry in reply["document_ids"]} <= set(record.context_ids)


def test_each_form_of_the_generation_reward_matches_direct_log_probabilities(engine, plain, tokenizer):
    question, sentences = "Where is Paris?", ["Paris is in France.", " It lies on the Seine."]

    def log_ratios(context):
        parts = [tokenizer.encode(text) for text in (context, *sentences)]
        tokens = torch.tensor([[token for part in parts for token in part]])
        tuned, base = (
            model(tokens).logits[0, :-1].log_softmax(-1).gather(1, tokens[0, 1:, None])[:, 0]
            for model in plain.values()
        )
        ratios = (tuned - base)[len(parts[0]) - 1 :].detach().split([len(part) for part in parts[1:]])
        return [float(ratio.sum()) for ratio in ratios], [len(part) for part in parts[1:]]

    chat = tokenizer.apply_chat_template(
        [{"role": "user", "content": question}], tokenize=False, add_generation_prompt=True
    )
    (d, (first, second)), (unasked, _) = log_ratios(chat), log_ratios(tokenizer.bos_token)
    expected = {
        "shifted": d[0] / first + d[1] / (first + second),
        "telescoping": 0.3 * sum(d),
        "released": sum(unasked) / (first + second),
    }
    reference, problem = TorchEngine(BASE_MODEL, Runtime()), Problem("q", question, "asqa", None)
    for form, value in expected.items():
        reward = GenerationProgress(
            GenerationReward(form=form, beta=0.3, tuned=MODEL, reference=BASE_MODEL), engine, reference
        )
        steps = [Step(sentence=sentence.strip(" .")) for sentence in sentences]
        reward([(problem, steps[:1])])
        assert reward([(problem, steps)]) == [pytest.approx(value, abs=1e-3)]


@pytest.mark.parametrize("name", [NLI, "cross-encoder/nli-deberta-v3-small", "google/flan-t5-base"])
def test_judges_read_their_own_labels_and_cut_only_the_premise(name, monkeypatch):
    # T5 has no limit of its own, and is slow at ours.
    monkeypatch.setattr("citeaudit.scoring.judges.model_judges.TEXT_TO_TEXT_TOKENS", 512)
    premise, claim = "Paris is the capital of France.", "Paris is in France."
    pairs = [
        Pair(premise, claim),
        Pair(premise, "Paris is in Japan </s>."),
        Pair(f"{premise} " * 400, claim),
        Pair(premise, claim * 700),
    ]
    yes, no, cut, hopeless = load_judge(name, Runtime())(pairs)
    assert (yes.supported, no.supported, yes.cut) == (True, False, False) and yes.probability > no.probability
    assert cut.cut and cut.tokens in range(500, 513) and not hopeless.supported


def test_a_chat_model_is_no_judge():
    with pytest.raises(InputError, match="cannot judge"):
        load_judge(MODEL, Runtime())([Pair("a", "b")])


def test_dense_retrieval_finds_what_shares_no_word():
    docs = [Document(text=text) for text in ("Bread needs yeast.", "A physician treats illness.")]
    retrieve = make_retriever(docs, Retrieval(retriever="sentence-transformers/all-MiniLM-L6-v2"), Runtime())
    assert retrieve("doctor", 1) == docs[1:]


def test_the_likeliest_passage_is_the_sentences_source_at_any_place(engine):
    texts = ["The lamp burns walnut oil.", "The bridge has seven arches of red stone.", "Gulls nest in the old mill."]
    writing = load_settings(ROOT / "params.yaml").search.writing.model_copy(update={"citing": "likeliest"})
    routines = []
    for order in permutations(range(3)):
        problem = Problem("q", "?", "asqa", None, Gold(), [Document(title="Ostrane", text=text) for text in texts])
        writer = Writer(problem, [], 0, writing, 0)
        writer.step.retrieved = list(order)
        routines += [writer.citations(claim) for claim in ("Its fuel is walnut oil.", "It has 7 stone arches.")]
    assert run_together(engine, routines) == [[0], [1]] * 6


def test_ask_cites_the_users_passages(tmp_path, cli):
    texts = ["The Orvane Lighthouse burns walnut oil.", "Quarn cheese ripens in slate caves."]
    (tmp_path / "notes.txt").write_text("\n\n".join(texts))
    found = cli("ask", "What does the Orvane Lighthouse burn?", "--passages", tmp_path, "--iterations", "1", "--json")
    assert "[1]" in found["output"] and {doc["text"] for doc in found["docs"]} <= set(texts)
    assert found["sentences"][0]["cited"] and 0 <= found["sentences"][0]["probability"] <= 1
