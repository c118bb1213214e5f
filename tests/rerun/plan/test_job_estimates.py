"""A job's memory, threads and time, planned from its models' configurations."""

import json
import shutil
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.cells.grid import UNPINNED
from citeaudit.rerun.plan import preflight
from citeaudit.rerun.plan.job_estimates import Budget, budgets_by_rule, expectation
from citeaudit.rerun.plan.model_sizes import Size, size_of
from citeaudit.rerun.plan.plan import load_plan, load_plans
from citeaudit.rerun.plan.weights import ModelFiles
from common import MODEL, NLI, ROOT, shell
from projects import change, plan

# The configuration of SmolLM2-1.7B, whose card gives 1.71 billion parameters.
LARGE = {"architectures": ["LlamaForCausalLM"], "hidden_size": 2048, "intermediate_size": 8192, "vocab_size": 49152}
LARGE |= {"num_hidden_layers": 24, "num_attention_heads": 32, "num_key_value_heads": 32}


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "parameters"), [(MODEL, 134.5e6), (NLI, 184.4e6), ("facebook/bart-large-mnli", 407.3e6)]
)
def test_a_size_from_the_weights_header_is_the_published_one(name, parameters):
    assert size_of(name, UNPINNED).parameters == pytest.approx(parameters, rel=0.02)


@pytest.fixture
def large(stored):
    Path("large").mkdir()
    Path("large/config.json").write_text(json.dumps(LARGE))
    # Only the header of the weights is read.
    header = json.dumps({"all": {"dtype": "BF16", "shape": [1_711_376_384], "data_offsets": [0, 2 * 1_711_376_384]}})
    Path("large/model.safetensors").write_bytes(len(header).to_bytes(8, "little") + header.encode())
    change(guided={"runs": [{"dataset": "sample", "model": "large", "questions": 4}]})


def test_a_large_model_asks_for_its_memory_and_for_both_cores(large):
    budget = Budget(plan().tasks[0], plan().settings)
    assert budget.sizes["large"].parameters == pytest.approx(1.71e9, rel=0.01)
    # The benchmark's peak with this model, while it writes, is 8,100 of these megabytes.
    assert 8_100 < budget.mem_mb < 10_000 and budget.threads == 2
    output = shell("snakemake", "--snakefile", ROOT / "Snakefile", "--dry-run", HF_HUB_OFFLINE="1")
    assert (
        f"generate_guided: up to {budget.mem_mb * 2**20 / 1e9:.1f} GB a job, about" in output
        and "on this machine" in output
    )


def test_it_still_takes_both_cores_in_16_bits_so_that_two_never_run_at_once(large):
    change(dtype="bfloat16")
    budget = Budget(plan().tasks[0], plan().settings)
    assert budget.threads == 2 and 5000 < budget.mem_mb < 6000


def test_a_job_that_cannot_fit_is_refused_before_any_download(large, monkeypatch):
    monkeypatch.setattr(preflight, "machine_mb", lambda: 8000)
    monkeypatch.setattr(preflight, "find_model", lambda name, *_: ModelFiles(name, "", {}, 1, {"weights": 1}))
    with pytest.raises(
        InputError, match=r"needs 10\.\d GB of memory, and this machine has 8\.4; use `dtype: bfloat16`"
    ):
        preflight.preflight(plan(), "guided", local=True)


def test_a_dry_run_tells_what_lmfe_costs_the_paper_preset(monkeypatch):
    monkeypatch.setattr("citeaudit.rerun.plan.job_estimates.size_of", lambda name, pin: Size(70e9))
    planned = load_plan(ROOT / "params.yaml", "paper")
    [line] = [line for line in expectation([planned], False) if "guided" in line]
    # 18,444 replies of 512 tokens, at 12.7 ms a token, keep 4 GPUs waiting for 33.3 hours each.
    assert "of which 133 go on waiting for the masks of LM Format Enforcer (lmfe)" in line


def test_several_presets_get_one_forecast_in_which_shared_work_counts_once(stored, cli):
    shutil.rmtree("results")
    guided, search = {"search": {"runs": []}}, {"guided": {"runs": []}}
    presets = {
        "guided": guided,
        "again": guided,
        "search": search,
        "reference": {"parts": ["guided", "again", "search"]},
    }
    change(pin_automatically=True, search={"tree": {"revision": 2}}, datasets={"sample-asqa": {"size": 2}})
    change(presets=presets)

    def jobs(preset):
        budgets = budgets_by_rule(load_plans(Path("params.yaml"), preset))
        return {rule: len(own) for rule, own in budgets.items()}

    assert jobs("reference") == jobs("guided") | jobs("search") and len(jobs("guided")) < len(jobs("reference"))
    dry_run = ["snakemake", "--dry-run", "--snakefile", ROOT / "Snakefile", "--config", "preset=reference", "--"]
    for said in (shell(*dry_run, "cells"), cli("doctor", "--preset", "reference")):
        assert said.count("Expected") == said.count("Expected of the 3 presets") == said.count(" in all\n") == 1
        assert "generate_guided: up" in said and "generate_search: up" in said
    of_one_study = shell(*dry_run, "search")
    assert "generate_search: up" in of_one_study and "generate_guided" not in of_one_study
