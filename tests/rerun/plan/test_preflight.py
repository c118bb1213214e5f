"""The `paper` preset's plan, and what the preflight refuses."""

import re
import shutil
from importlib.metadata import PackageNotFoundError
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.cells.tasks import gpu_count
from citeaudit.rerun.plan import preflight as checks
from citeaudit.rerun.plan.plan import load_plan, pin
from citeaudit.rerun.plan.weights import ModelFiles
from common import MODEL, ROOT, edit, shell
from projects import COPYING, change, copy_settings, plan

# Billions of parameters, from the models' cards.
SIZES = {"72B": 72.7, "70B": 70.6, "8B": 8.0, "t5_xxl": 11.3, "gtr-t5-xxl": 4.9, "bart": 0.4}


def test_the_paper_preset_is_planned_with_no_gpu_no_vllm_and_no_network(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    options = ["--snakefile", ROOT / "Snakefile", "--dry-run", "--config", "preset=paper"]
    output = shell("snakemake", *options, cwd=tmp_path, HF_HUB_OFFLINE="1")
    for line in (
        "4 GPUs each: guided on siu-rag-data: Qwen/Qwen2.5-72B-Instruct (vllm): none, xgrammar, grounded",
        "4 GPUs each: guided on siu-rag-data: meta-llama/Llama-3.3-70B-Instruct (vllm): lmfe",
        "2 GPUs each: search on eli5-full: meta-llama/Llama-3.1-8B-Instruct (vllm), google/t5_xxl_true_nli_mixture",
    ):
        assert line in output
    assert re.search(r"generate_guided +40\n", output) and not (tmp_path / "pins.yaml").exists()


def fit(planned):
    names = {name for cell in planned.cells for name in cell.pins["models"]}
    sizes = {name: next(2e9 * size for part, size in SIZES.items() if part in name) for name in names}
    models = {name: ModelFiles(name, "", {"dtype": "bfloat16"}, size, {}) for name, size in sizes.items()}
    for task in planned.tasks:
        checks.require_fit(task, planned.settings, models, planned.settings.resources.gpu_mb)
    return max(gpu_count(task.cells, planned.settings) for task in planned.tasks)


def test_the_weights_fit_the_gpus_that_each_configuration_asks_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    params, paper = copy_settings(tmp_path), "presets/paper.yaml"
    assert [fit(load_plan(params, preset)) for preset in ("paper", "paper-2x80")] == [4, 2]
    edit("presets/paper-2x80.yaml", "gpus: 2, quantization: fp8_per_tensor", "gpus: 1")
    with pytest.raises(InputError, match="72B-Instruct take 145 GB a GPU"):
        fit(load_plan(params, "paper-2x80"))
    edit(paper, "gtr-t5-xxl: {device: 1}", "gtr-t5-xxl: {device: 0}")
    edit(paper, "memory_share: 0.55", "memory_share: 0.7")
    with pytest.raises(InputError, match="change a device or a memory_share"):
        fit(load_plan(params, "paper"))
    edit(paper, "model: &policy meta-llama/Llama-3.1-8B-Instruct", "model: &policy gpt-4o-2024-08-06")
    assert fit(load_plan(params, "paper")) == 4


@pytest.mark.model
def test_the_preflight_names_every_problem_at_once_and_only_for_missing_cells(stored, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    change(resources={"gpus": 1})
    checks.preflight(plan(), "guided", local=True)
    Path("data/guided.json").write_text("[1]")
    pin(plan())
    edit("pins.yaml", "bm25s: ", "bm25s: 0.0.0-")
    monkeypatch.setattr(checks, "find_model", lambda name, *_: ModelFiles(name, "", {}, 1, {"weights": 10**18}))
    with pytest.raises(InputError) as stopped:
        checks.preflight(plan(), "guided", local=True)
    for cause in ("pinned at 0.0.0", "expected an object", "HF_HOME", "0 can be seen"):
        assert cause in str(stopped.value)


def test_a_gated_model_says_how_to_get_access(stored, monkeypatch):
    from huggingface_hub.errors import GatedRepoError

    class Gated(GatedRepoError):
        def __init__(self):
            pass

    def refuse(*arguments, **options):
        raise Gated

    monkeypatch.setattr("citeaudit.rerun.plan.weights.hf_hub_download", refuse)
    plan().cells[0].path.unlink()
    with pytest.raises(InputError, match=f"{MODEL} is gated.*HF_TOKEN"):
        checks.preflight(plan(), "guided", local=False)


@pytest.mark.model
def test_the_preflight_refuses_prompts_that_pass_a_set_context_length(stored):
    change(models={MODEL: {"context_length": 300}})
    with pytest.raises(InputError, match=r"too long.*limit of 300.*`skip`: \['"):
        checks.preflight(pin(plan()), "guided", local=True)


def test_a_cuda_build_of_vllm_must_be_given_a_gpu(stored, monkeypatch):
    change(models={MODEL: {"engine": "vllm"}})
    monkeypatch.setattr("torch.version.cuda", "13.0")
    with pytest.raises(InputError, match="has no GPU"):
        checks._require_vllm_device(plan().missing, plan().settings)


def test_local_jobs_that_each_need_all_the_memory_run_one_at_a_time(stored):
    change(**COPYING)
    change(pin_automatically=True, search={"shards": 3}, resources={"mem_mb": 10**8})
    output = shell("snakemake", "--snakefile", ROOT / "Snakefile", "cells", "--cores", "4", "--printshellcmds")
    events = re.findall(r"(localrule|Finished jobid: \d+ \(Rule:) generate_search", output)
    assert len(events) >= 6 and all(event == "localrule" for event in events[::2])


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


@pytest.mark.parametrize(("automatic", "code"), [(True, 0), (False, 1)])
def test_the_doctor_minds_missing_pins_only_where_a_run_would(stored, cli, automatic, code):
    Path("pins.yaml").unlink()
    change(**COPYING, pin_automatically=automatic)
    assert ("Nothing was found" in cli("doctor", code=code, out=True)) == automatic
    assert not Path("pins.yaml").exists()


def test_the_doctor_names_a_missing_library_of_a_preset_that_pins_itself(stored, cli, monkeypatch):
    def absent(name):
        raise PackageNotFoundError(name)

    shutil.rmtree("results")
    change(**COPYING, pin_automatically=True)
    monkeypatch.setattr("citeaudit.rerun.plan.pins.version", absent)
    assert "is not installed" in cli("doctor", code=1, out=True)
