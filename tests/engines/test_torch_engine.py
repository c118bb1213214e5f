"""No lever may change a result: in float32, the fast paths against the plain ones."""

from pathlib import Path

import pytest
import torch
from citeaudit.datasets.alce import read_alce
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.torch.cpu_weights import emulate_bfloat16, has_fbgemm, narrow_embeddings, pack_weights
from citeaudit.engines.torch.engine import TorchEngine
from citeaudit.engines.torch.network import Network, next_segment
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.settings import ARMS, GuidedJob
from citeaudit.rerun.studies.search.answering import Answerer, models_for
from citeaudit.rerun.studies.search.grid import procedure_for
from citeaudit.rerun.studies.search.settings import SearchJob
from citeaudit.rerun.studies.search.writing.problems import problems_for
from citeaudit.scoring.judges.loading import overlap
from common import MODEL, NLI, ROOT
from projects import flat
from tiny_models import tiny_model
from transformers import AutoModelForSequenceClassification, LlamaConfig, LlamaForCausalLM

from benchmarks.plain_loop import PlainLoop

pytestmark = pytest.mark.model
SETTINGS = load_settings(ROOT / "params.yaml")
NEAR_TIE = 1e-3


@pytest.fixture(scope="module", params=["tiny", pytest.param(MODEL, marks=pytest.mark.slow)])
def model(request, tmp_path_factory):
    return tiny_model("llama", tmp_path_factory.mktemp("model")) if request.param == "tiny" else request.param


def test_every_arm_writes_the_tokens_of_a_plain_transformers_loop(model):
    reading = Reading(layout="squad")
    collection = read_collection(reading, ROOT / "data/sample/guided.json")
    conversation = SETTINGS.guided.conversation.model_copy(update={"max_tokens": 32, "passages": 1})
    requests = []
    for turns, language in ((0, "tr"), (1, "en")):
        for arm in ARMS:
            job = GuidedJob(reading=reading, model=model, arm=arm, turns=turns, conversation=conversation)
            experiment = Experiment(job, collection)
            requests.append(experiment.request(next(q for q in experiment.trials.tests if q.id.startswith(language))))
    replies, plain = TorchEngine(model, Runtime()).generate(requests), PlainLoop(model)
    # Some arms must part, and some stay together, or the sharing is not tested.
    assert 2 < len({tuple(reply.token_ids) for reply in replies}) < len(replies)
    for request, reply in zip(requests, replies, strict=True):
        assert plain.gap_at_parting(request, plain.tokens(request), reply.token_ids) < NEAR_TIE


def test_sampled_replies_do_not_depend_on_sharing_drafts_or_the_room_for_keys():
    asked = ["Repeat: red green blue, red green blue, red green", "Repeat: red green blue, red green blue, red blue"]
    requests = [
        Request([{"role": "user", "content": text}], 14, temperature=0.8, seed=seed)
        for text in asked
        for seed in (1, 2)
    ]
    # Narrow weights double a room. 4 MB admits one prompt, and 6 both, until their replies part and one has to wait.
    fast, cramped, outgrown, plain = (
        [reply.token_ids for reply in TorchEngine(MODEL, runtime).generate(requests)]
        for runtime in (
            Runtime(),
            Runtime(rooms_mb={MODEL: 2}),
            Runtime(rooms_mb={MODEL: 3}),
            Runtime(reuse=False, batch=1),
        )
    )
    assert fast == cramped == outgrown == plain and len(set(map(tuple, plain))) > 1


@pytest.mark.parametrize("fits_16_bits", [True, False])
def test_embeddings_are_narrowed_only_where_no_value_changes(fits_16_bits):
    model = AutoModelForSequenceClassification.from_pretrained(NLI, dtype=torch.float32).requires_grad_(False)
    table, tokens = model.get_input_embeddings(), torch.arange(100, 112)[None]
    table.weight[-1, 0] += 0 if fits_16_bits else 1e-7
    expected = model(tokens).logits
    narrow_embeddings(model)
    assert (model.get_input_embeddings() is not table) == fits_16_bits
    assert torch.equal(model(tokens).logits, expected) and model.dtype == torch.float32


@pytest.mark.parametrize("stored", [torch.bfloat16, torch.float16, torch.float32])
def test_packing_changes_no_weight_and_narrows_those_that_came_from_16_bits(stored):
    torch.manual_seed(0)
    layers = torch.nn.Sequential(torch.nn.Linear(48, 40)).requires_grad_(False)
    weight, bias = layers[0].weight, layers[0].bias.zero_()
    # Rows from far below float16's range to far above it, where the type has them, and one of zeros.
    sizes = torch.logspace(-30, 30, 40) if stored != torch.float16 else torch.logspace(-6, 4, 40)
    weight.copy_((weight * sizes[:, None]).to(stored))
    weight[3], bias[3] = 0, 0.1
    expected, saved = layers(torch.eye(48)), pack_weights(layers)
    assert torch.equal(layers(torch.eye(48)), expected)
    can_narrow = stored != torch.float32 and has_fbgemm()
    assert saved == (weight.nbytes // 2 if can_narrow else 0)


def test_the_trees_are_those_of_one_call_at_a_time(model):
    # At a temperature of 1, a draw can fall between two tokens so unlikely that rounding decides it.
    tree = SETTINGS.search.tree.model_copy(update={"iterations": 2, "query_temperature": 0.5})
    pair = SETTINGS.search.generation_reward
    pair = (
        pair
        if model == MODEL
        else pair.model_copy(update={"tuned": model, "reference": tiny_model("llama", Path(model).parent, 1)})
    )
    search = SETTINGS.search.model_copy(update={"tree": tree, "generation_reward": pair})
    # Without reuse, every call would read the demonstrations anew.
    search = search.model_copy(update={"writing": search.writing.model_copy(update={"demonstrations": None})})
    procedures = [procedure_for(method, search, model, 0, "float32") for method in ("think-cite", "no-reflection")]
    job = SearchJob(reading=Reading(layout="asqa"), questions=2, development=0, procedure=procedures[0])
    problems = problems_for(job, "asqa", read_alce(ROOT / "data/sample/asqa.json"), Runtime())

    def trees(runtime, batch):
        engine = models_for(runtime)[0]
        answerers = [Answerer(procedure, engine, lambda _: overlap) for procedure in procedures]
        records = [record.model_dump() for one in answerers for record in one.answer(batch)[:1]]
        return {key: value for key, value in flat(records).items() if "seconds" not in key}

    plain = trees(Runtime(reuse=False, batch=1), problems[:1])
    assert trees(Runtime(), problems) == pytest.approx(plain, abs=NEAR_TIE)


@pytest.mark.parametrize("seed", range(3))
def test_emulated_bfloat16_gives_torchs_values_but_for_a_rare_last_bit(seed):
    torch.manual_seed(seed)
    layers, inputs = torch.nn.Sequential(torch.nn.Linear(256, 64)).bfloat16(), torch.randn(9, 256).bfloat16()
    expected = layers(inputs)
    emulate_bfloat16(layers)
    found = layers(inputs)
    assert isinstance(layers[0], torch.nn.Linear) != has_fbgemm() and found.dtype == torch.bfloat16
    assert (found == expected).float().mean() > 0.99 and torch.allclose(found, expected, rtol=2**-7, atol=1e-5)


@pytest.mark.model
@pytest.mark.parametrize(
    ("stored", "named"), [("bfloat16", "bfloat16"), ("float32", "bfloat16"), ("float16", "float16")]
)
def test_widening_a_layer_at_a_time_rounds_nothing_whatever_the_configuration_says(stored, named, tmp_path):
    torch.manual_seed(0)
    config = LlamaConfig(
        vocab_size=128, hidden_size=32, intermediate_size=64, num_hidden_layers=2, num_attention_heads=4
    )
    LlamaForCausalLM(config).to(getattr(torch, stored)).save_pretrained(tmp_path)
    config.dtype = named
    config.save_pretrained(tmp_path)
    tokens, network = list(range(40)), Network(str(tmp_path), Runtime())
    expected = LlamaForCausalLM.from_pretrained(tmp_path, dtype=torch.float32)(torch.tensor([tokens])).logits[0]
    [logits] = network.forward([next_segment(network.memory(len(tokens)), tokens, 0)])
    assert abs(logits - expected.detach().numpy()).max() < 1e-5
