"""GPUs are counted and shared, and their driver is checked. None is needed here."""

import json
import os
import subprocess
import sys

import pynvml
import pytest
import torch
from citeaudit.errors import InputError
from citeaudit.rerun.plan import gpus
from citeaudit.rerun.plan.preflight import diagnose
from projects import change, plan


def test_two_local_jobs_never_share_a_gpu(tmp_path):
    job = (
        "import os, sys, time; from citeaudit.rerun.plan.gpus import claimed\n"
        "with claimed(int(sys.argv[1])):\n"
        "    start = time.time(); time.sleep(0.7)\n"
        "    print([start, time.time(), *map(int, os.environ['CUDA_VISIBLE_DEVICES'].split(','))])"
    )
    options = {"cwd": tmp_path, "env": os.environ | {"CUDA_VISIBLE_DEVICES": "4,5,6"}, "stdout": subprocess.PIPE}
    jobs = [subprocess.Popen([sys.executable, "-c", job, count], **options) for count in "2211"]
    held = [json.loads(one.communicate()[0]) for one in jobs]
    assert [len(gpus) for _, _, *gpus in held] == [2, 2, 1, 1]
    for gpu in (4, 5, 6):
        times = [time for start, end, *gpus in sorted(held) if gpu in gpus for time in (start, end)]
        assert times == sorted(times)


@pytest.fixture
def driver(monkeypatch):
    """NVIDIA's library, as it answers on a machine with one card of 80 GB."""
    monkeypatch.setattr(pynvml, "nvmlInit", lambda: None)
    monkeypatch.setattr(pynvml, "nvmlDeviceGetCount", lambda: 1)
    monkeypatch.setattr(pynvml, "nvmlDeviceGetHandleByIndex", lambda index: index)
    monkeypatch.setattr(pynvml, "nvmlDeviceGetMemoryInfo", lambda handle: pynvml.c_nvmlMemory_t(total=81559 * 2**20))
    return lambda version: monkeypatch.setattr(pynvml, "nvmlSystemGetDriverVersion", lambda: version)


def test_a_card_is_seen_with_its_memory_unless_it_is_hidden(driver, monkeypatch):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    assert gpus.visible_gpus() == {"0": 81559}
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert gpus.visible_gpus() == {}


def test_an_old_driver_is_named(driver):
    driver("580.65.06")
    gpus.require_driver("13.0")
    driver("550.54.15")
    gpus.require_driver("12.8")
    with pytest.raises(InputError, match=r"CUDA 13.*550\.54"):
        gpus.require_driver("13.0")
    with pytest.raises(InputError, match="built without CUDA"):
        gpus.require_driver(None)


def test_the_driver_is_checked_for_the_torch_engine_too(driver, stored, monkeypatch):
    driver("550.54.15")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    change(resources={"gpus": 1}, guided={"seeds": [1]})
    assert any("driver of 580" in problem for problem in diagnose(plan(), local=True))
