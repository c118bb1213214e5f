"""`make test-gpu`: the torch engine, the judges and the workflow on one CUDA device, held to what a CPU gives.

The models are small, with random weights, so nothing is downloaded. With CITEAUDIT_REHEARSE=1 the CPU stands in for
the GPU, which tries the checks themselves and says nothing of any GPU.
"""

import json
import os
import shutil
import sys
from functools import cache
from itertools import product

import jsonschema
import pytest
import torch
from citeaudit.datasets.collection import read_collection
from citeaudit.datasets.settings import Reading
from citeaudit.engines.base import Runtime
from citeaudit.engines.torch.engine import TorchEngine
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.studies.guided.design.experiment import Experiment
from citeaudit.rerun.studies.guided.settings import ARMS, GuidedJob
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.scoring.replies.form import Bounds
from common import ROOT, shell
from projects import change, content, make_missing, plan
from tiny_models import JUDGES, tiny_model

from benchmarks.plain_loop import PlainLoop

GPUS = [] if os.environ.get("CITEAUDIT_REHEARSE") else [0]
NEAR_TIE = 1e-3
QUESTIONS = 4


def on_gpu(name, dtype="float32"):
    return Runtime(dtype=dtype, gpus={name: GPUS}, batch=24)


@pytest.fixture(scope="module", autouse=True)
def device():
    assert not GPUS or torch.cuda.is_available(), "these checks need a GPU, and a CUDA build of torch"
    print(name := torch.cuda.get_device_name() if GPUS else "cpu", f"with torch {torch.__version__}")
    return name


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    return cache(lambda kind, seed=0: tiny_model(kind, folder, seed))


@pytest.fixture(scope="module")
def collection():
    return read_collection(Reading(layout="squad"), ROOT / "data/sample/guided.json")


@pytest.fixture(scope="module")
def requests(model, collection):
    """By turn count, then question, then arm. Only a bound ends a reply of random weights."""
    short = {"bounds": Bounds(answer_characters=12, ids=2), "max_tokens": 96, "whitespace": "single"}
    conversation = load_settings(ROOT / "params.yaml").guided.conversation.model_copy(update=short)
    shared, found = {"reading": Reading(layout="squad"), "model": model("llama"), "conversation": conversation}, []
    for turns in (0, 2):
        arms = [Experiment(GuidedJob(arm=arm, turns=turns, **shared), collection) for arm in ARMS]
        found += [arm.request(question) for question in arms[0].trials.tests[:QUESTIONS] for arm in arms]
    return found


@pytest.fixture(scope="module")
def replies(model, requests):
    return cache(lambda dtype: TorchEngine(model("llama"), on_gpu(model("llama"), dtype)).generate(requests))


@pytest.fixture(scope="module")
def plain(model):
    return PlainLoop(model("llama"), "cuda" if GPUS else "cpu")


def widest_gap(plain, requests, ours, theirs):
    gaps = [plain.gap_at_parting(r, a.token_ids, b) for r, a, b in zip(requests, ours, theirs, strict=True)]
    same = sum(a.token_ids == b for a, b in zip(ours, theirs, strict=True))
    print(f"{same} of {len(ours)} replies are the same; float32 logits at a parting differ by {max(gaps):.2g}")
    return max(gaps)


def test_in_float32_every_arm_writes_the_tokens_of_a_plain_loop(requests, replies, plain):
    asked, ours = requests[::5], replies("float32")[::5]
    assert len({tuple(reply.token_ids) for reply in ours}) > len(ARMS)
    assert widest_gap(plain, asked, ours, list(map(plain.tokens, asked))) < NEAR_TIE


def test_in_float32_the_replies_are_those_of_a_cpu(model, requests, replies, plain):
    on_cpu = TorchEngine(model("llama"), Runtime(batch=24)).generate(requests)
    assert widest_gap(plain, requests, replies("float32"), [reply.token_ids for reply in on_cpu]) < NEAR_TIE


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_in_16_bits_replies_validate_and_part_only_between_close_tokens(dtype, requests, replies, plain):
    # These logits have a deviation near 1, and a wrong mask would move them by as much.
    assert widest_gap(plain, requests, replies(dtype), [reply.token_ids for reply in replies("float32")]) < 0.2
    assert not (GPUS and torch.backends.cuda.cudnn_sdp_enabled())
    # LMFE may fail, or end a reply as invalid JSON, on any hardware; see docs/backends.md.
    guided = [
        (request.guidance.schema, reply)
        for request, reply in zip(requests, replies(dtype), strict=True)
        if request.guidance and request.guidance.backend != "lmfe"
    ]
    assert not any(reply.error for _, reply in guided) and any(reply.finish == "stop" for _, reply in guided)
    for schema, reply in guided:
        if reply.finish == "stop":
            jsonschema.validate(json.loads(reply.text), schema)


@pytest.mark.parametrize("kind", JUDGES)
def test_a_judge_gives_the_probabilities_of_a_cpu(kind, model, collection):
    passages = [passage.text for passage in collection.corpus][:6]
    # Of many lengths, so that batches are padded and some premises are cut.
    premises = [" ".join(passages[:size]) for size in range(1, len(passages) + 1)]
    pairs = [Pair(premise, question.text) for premise, question in product(premises, collection.questions[:6])]

    def probabilities(runtime):
        return torch.tensor([verdict.probability for verdict in load_judge(model(kind), runtime)(pairs)])

    expected = probabilities(Runtime())
    assert expected.std() > 0
    for dtype, tolerance in (("float32", NEAR_TIE), ("bfloat16", 0.2), ("float16", 0.05)):
        gap = float((probabilities(on_gpu(model(kind), dtype)) / expected - 1).abs().max())
        print(f"{dtype}: probabilities differ by up to {gap:.2g} of their size")
        assert gap < tolerance


def test_the_workflow_makes_the_cells_of_a_cpu(stored, model, device):
    writer = model("llama")
    change(
        audit_papers=False,
        pin_automatically=True,
        guided={"runs": [{"dataset": "sample", "model": writer}], "turns": [1], "conversation": {"max_tokens": 16}},
        search={
            "runs": [{"dataset": "sample-asqa", "model": writer}],
            "judge": model("deberta"),
            "independent_judge": model("bart"),
            "generation_reward": {"tuned": writer, "reference": model("llama", 1)},
            # Among the near equal tokens of random weights, rounding would decide a draw.
            "tree": {"revision": 2, "query_temperature": 0},
            "writing": {"sentence_temperature": 0, "sentence_tokens": 12},
        },
    )
    on_cpu = content(make_missing().cells)
    shutil.rmtree("results")
    change(resources={"gpus": len(GPUS)})
    shell(sys.executable, "-m", "citeaudit", "run", "cells", HF_HUB_OFFLINE="1")
    cells = plan().cells
    assert content(cells) == pytest.approx(on_cpu, abs=2e-3)
    assert {read_header(cell.path).hardware["device"] for cell in cells if not cell.parents} == {device}


@pytest.mark.skipif(not GPUS, reason="needs a GPU's allocator")
def test_weights_that_do_not_fit_are_refused_with_the_cause(model):
    code = f"""
import torch
from citeaudit.scoring.judges.loading import load_judge
from citeaudit.scoring.judges.pairs import Pair
from citeaudit.engines.base import Runtime
from citeaudit.errors import reported
torch.cuda.set_per_process_memory_fraction(1e-9)
with reported():
    load_judge({model("deberta")!r}, Runtime(gpus={{{model("deberta")!r}: [0]}}))([Pair("a", "b")])
"""
    # In a process of its own, since so small a model would fit in the memory that this one already holds.
    assert "out of memory" in shell(sys.executable, "-c", code, code=2)
