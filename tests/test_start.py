"""What would stop a run on other hardware, in the form that can be tried here."""

import os
import shutil

import pytest
import torch
import transformers
from citeaudit.attribution import model_judges
from citeaudit.attribution.pairs import Pair
from citeaudit.engines.base import Runtime
from citeaudit.engines.serving import Serving
from citeaudit.engines.torch.loading import prepared_device
from citeaudit.engines.torch.network import Network, next_segment
from citeaudit.errors import InputError
from citeaudit.planning import gpus, slurm
from citeaudit.planning.preflight import diagnose
from conftest import NLI, ROOT, shell
from projects import change, plan


@pytest.fixture
def program(tmp_path, monkeypatch):
    def install(name, output):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{output}'\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return install


def test_an_old_driver_is_named(program):
    program("nvidia-smi", "580.65.06")
    gpus.require_driver("13.0")
    program("nvidia-smi", "550.54.15")
    gpus.require_driver("12.8")
    with pytest.raises(InputError, match=r"CUDA 13.*550\.54"):
        gpus.require_driver("13.0")
    with pytest.raises(InputError, match="built without CUDA"):
        gpus.require_driver(None)


def test_the_driver_is_checked_for_the_torch_engine_too(program, stored, monkeypatch):
    program("nvidia-smi", "550.54.15")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    change(resources={"gpus": 1}, guided={"seeds": [1]})
    assert any("driver of 580" in problem for problem in diagnose(plan(), local=True))


def test_cudnns_attention_is_off_on_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    torch.backends.cuda.enable_cudnn_sdp(True)
    assert prepared_device("a", Runtime(gpus={"a": [1]})) == "cuda:1" and not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_scheduler_that_forgets_jobs_too_soon_is_named(program, monkeypatch):
    program("scontrol", "MinJobAge               = 60 sec")
    with pytest.raises(InputError, match="STATUS=sacct"):
        slurm.require_scheduler()
    monkeypatch.setenv("CITEAUDIT_SLURM_STATUS", "sacct")
    slurm.require_scheduler()


def test_the_doctor_tells_everything_at_once_and_what_lmfe_costs(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    offline = {"HF_HUB_OFFLINE": "1", "CUDA_VISIBLE_DEVICES": ""}
    output = shell("citeaudit", "doctor", "--preset", "paper", cwd=tmp_path, code=1, **offline)
    for cause in (
        "not pinned",
        "needs 4 of this machine's GPUs",
        "Qwen2.5-72B-Instruct has not",
        "masks of LM Format",
        "Method:",
    ):
        assert cause in output
    assert [path.name for path in tmp_path.iterdir()] == ["params.yaml"]


def test_the_true_judges_batch_follows_the_free_memory():
    xxl = transformers.T5Config(d_model=4096, d_ff=10240, num_heads=64)
    few, many = (model_judges.tokens_that_fit(xxl, 2, 2048, free * 2**30, 16384) for free in (13, 60))
    assert 2048 < few < 8192 and many == 16384


@pytest.mark.model
def test_a_judge_that_runs_out_of_memory_halves_its_batch():
    judge, pairs = model_judges.load_model_judge(NLI, Runtime()), [Pair("It is red.", f"It is {n}.") for n in range(5)]
    expected, decide = [verdict.probability for verdict in judge(pairs)], judge._decide

    def short_of_memory(inputs):
        if len(inputs.input_ids) > 2:
            raise torch.OutOfMemoryError
        return decide(inputs)

    judge._decide = short_of_memory
    assert [verdict.probability for verdict in judge(pairs)] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("kind", ["Mistral", "Phimoe"])
def test_a_sliding_window_is_followed_or_refused(kind, tmp_path):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_key_value_heads": 2}
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=200, num_hidden_layers=1, sliding_window=16, initializer_range=0.3, **sizes
    )
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    model.save_pretrained(name := str(tmp_path))
    tokens = list(range(40))
    if kind == "Phimoe":
        with pytest.raises(InputError, match="sliding window"):
            Network(name, Runtime())
        tokens = tokens[:16]
    network = Network(name, Runtime(serving={name: Serving(context_length=len(tokens))}))
    [logits] = network.forward([next_segment(network.memory(40), tokens, len(tokens) - 1)])
    assert logits[0] == pytest.approx(model(torch.tensor([tokens])).logits[0, -1].detach().numpy(), abs=1e-3)
