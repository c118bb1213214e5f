"""A job's memory, threads and time, planned from its models' configurations."""

import json
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.generation.grid import UNPINNED
from citeaudit.planning import preflight
from citeaudit.planning.budget import Budget
from citeaudit.planning.plan import load_plan
from citeaudit.planning.sizes import size_of
from citeaudit.planning.weights import ModelFiles
from citeaudit.studies import STUDIES
from conftest import MODEL, NLI, ROOT, shell
from projects import change, plan

# The configuration of SmolLM2-1.7B, whose card gives 1.71 billion parameters.
LARGE = {"architectures": ["LlamaForCausalLM"], "hidden_size": 2048, "intermediate_size": 8192, "vocab_size": 49152}
LARGE |= {"num_hidden_layers": 24, "num_attention_heads": 32, "num_key_value_heads": 32}


@pytest.mark.model
@pytest.mark.parametrize(
    ("name", "parameters"), [(MODEL, 134.5e6), (NLI, 184.4e6), ("facebook/bart-large-mnli", 407.3e6)]
)
def test_a_size_from_the_configuration_is_the_published_one(name, parameters):
    assert size_of(name, UNPINNED).parameters == pytest.approx(parameters, rel=0.02)


@pytest.fixture
def large(stored):
    Path("large").mkdir()
    Path("large/config.json").write_text(json.dumps(LARGE))
    change(guided={"runs": [{"dataset": "sample", "model": "large", "questions": 4}]})


def test_a_large_model_asks_for_its_memory_and_for_both_cores(large):
    budget = Budget(plan().tasks[0], plan().settings)
    assert budget.sizes["large"].parameters == pytest.approx(1.71e9, rel=0.01)
    # The benchmark's peak with this model, while it loads, is 10,400 of these megabytes.
    assert 10_400 < budget.mem_mb < 11_000 and budget.threads == 2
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


def test_a_dry_run_tells_what_lmfe_costs_the_paper_preset():
    planned = load_plan(ROOT / "params.yaml", "paper")
    tasks = [
        task for task in planned.tasks if task.cells[0].labels.backend == "lmfe" and not task.cells[0].labels.timed
    ]
    masks = sum(STUDIES["guided"].work(task.cells).mask_seconds * 507 / task.shards * 4 for task in tasks) / 3600
    assert masks == pytest.approx(2 * 3 * 6 * 507 * 512 * 0.0127 * 4 / 3600)
