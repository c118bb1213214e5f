"""The Slurm profile, and the checks of a scheduler."""

import os
import re

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.plan import slurm
from common import ROOT, shell
from projects import change


def test_the_slurm_profile_needs_only_a_partition_and_an_account(stored):
    profile = ["--snakefile", ROOT / "Snakefile", "--dry-run", "--profile", ROOT / "workflow/profiles/slurm"]
    assert "CITEAUDIT_SLURM_PARTITION is not set" in shell("snakemake", *profile, code=2)
    change(resources={"gpus": 1}, guided={"seeds": [1], "arms": ["none", "xgrammar"]})
    settings = {"PARTITION": "gpu-a", "ACCOUNT": "007", "GPU_TYPE": "h100", "MAX_GPUS": "3"}
    output = shell("snakemake", *profile, **{f"CITEAUDIT_SLURM_{name}": value for name, value in settings.items()})
    on_gpu, on_cpu = (re.search(rf"resources: .*gpu={n}.*", output)[0] for n in "10")
    assert all(
        part in on_gpu for part in ("slurm_partition=gpu-a", "slurm_account=007", "runtime=240", "gpu_model=h100")
    )
    assert "gpu_model" not in on_cpu
    hyphened = {f"CITEAUDIT_SLURM_{name}": value for name, value in (settings | {"GPU_TYPE": "a100-80gb"}).items()}
    assert "name a partition" in shell("snakemake", *profile, code=2, **hyphened)


@pytest.fixture
def program(tmp_path, monkeypatch):
    def install(name, output):
        (tmp_path / name).write_text(f"#!/bin/sh\necho '{output}'\n")
        (tmp_path / name).chmod(0o755)

    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return install


def test_a_scheduler_that_forgets_jobs_too_soon_is_named(program, monkeypatch):
    program("scontrol", "MinJobAge               = 60 sec")
    with pytest.raises(InputError, match="STATUS=sacct"):
        slurm.require_scheduler()
    monkeypatch.setenv("CITEAUDIT_SLURM_STATUS", "sacct")
    slurm.require_scheduler()
