"""`make test-vllm`: vLLM's CPU build, in this process and as a server on loopback, with a real model."""

import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import chdir, suppress
from importlib.metadata import version
from pathlib import Path

import jsonschema
import pytest
from citeaudit.engines import open_engine
from citeaudit.engines.base import Continuation, Runtime
from citeaudit.engines.serving import Serving
from citeaudit.engines.vllm.names import serve_command
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.studies.guided.settings import ARMS
from common import MODEL, ROOT, STORED, shell
from projects import change, plan, records_in

from benchmarks.grid import VLLM_ON_A_CPU

os.environ.update(VLLM_ON_A_CPU, VLLM_CPU_KVCACHE_SPACE="1")
IN_VLLM = {"engine": "vllm", "memory_share": 0.2, "context_length": 2048}


def valid_when_ended(path):
    schema, ended = read_header(path).details["schema"], [r for r in records_in(path) if r["finish"] != "length"]
    for record in ended:
        jsonschema.validate(json.loads(record["text"]), schema)
    return len(ended)


@pytest.fixture
def project(tmp_path):
    with chdir(shutil.copytree(STORED, tmp_path / "project")):
        shutil.rmtree("results")
        change(pin_automatically=True, audit_papers=False)
        yield


def replies_of(cells):
    return [record["token_ids"] for cell in cells for record in records_in(cell.path)]


def test_every_arm_runs_in_vllm_and_mostly_as_in_torch(project):
    change(guided={"arms": list(ARMS)}, search={"runs": []})
    grids = []
    for models in ({}, {MODEL: IN_VLLM}):
        change(models=models)
        shell("citeaudit", "run", "--cores", "1")
        grids.append([cell for cell in plan().cells if cell.kind == "guided"])
    for arm in ARMS:
        in_torch, in_vllm = ([cell for cell in cells if cell.labels.backend == arm] for cells in grids)
        same = [a == b for a, b in zip(replies_of(in_torch), replies_of(in_vllm), strict=True)]
        print(f"{arm}: {sum(same)} of {len(same)} replies have the torch engine's tokens")
        served = read_header(in_vllm[0].path).details["served"][MODEL]
        assert any(same) and served["engine"] == "vllm" and bool(served["route"]) == (arm != "none")
        assert arm == "none" or sum(valid_when_ended(cell.path) for cell in in_vllm)


def test_the_search_runs_with_its_policy_and_reward_pair_in_vllm(project):
    search = {"methods": ["think-cite"], "judge": "overlap", "independent_judge": None, "tree": {"revision": 2}}
    change(models=dict.fromkeys([MODEL, "HuggingFaceTB/SmolLM2-135M"], IN_VLLM), guided={"runs": []}, search=search)
    shell("citeaudit", "run")
    engines = [open_engine(name, Runtime()) for name in (MODEL, "HuggingFaceTB/SmolLM2-135M")]
    for record in records_in(plan().cells[0].path):
        step, context = record["tree"][1]["step"], engines[0].render([{"role": "user", "content": record["question"]}])
        tuned, base = (engine.score([Continuation(context, step["sentence"] + ".")])[0] for engine in engines)
        assert step["cited"] and step["log_ratio"] == pytest.approx(
            tuned.log_probability - base.log_probability, abs=0.02
        )


@pytest.fixture
def server(tmp_path_factory):
    """Started by the command that `run --server` prints for LMFE, so it has XGrammar too."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --enforce-eager --dtype float32 --gpu-memory-utilization 0.2"
    command = f"{serve_command(MODEL, 'lmfe')} {options} --structured-outputs-config.backend xgrammar"
    # vLLM's command asks for the version of a distribution named `vllm`, and the CPU build has another name.
    alias = tmp_path_factory.mktemp("alias")
    (alias / "vllm.dist-info").mkdir()
    (alias / "vllm.dist-info/METADATA").write_text(f"Name: vllm\nVersion: {version('vllm-cpu')}+cpu\n")
    paths = [f"PATH={Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", f"PYTHONPATH={alias}"]
    process = subprocess.Popen(["env", *paths, *shlex.split(command)], start_new_session=True)
    try:
        while True:
            assert process.poll() is None, "vllm serve ended before it listened"
            with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(1)
        yield Serving(engine="openai", url=f"http://127.0.0.1:{port}").url
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def test_guided_arms_run_through_vllm_serve(server, tmp_path):
    options = ["--server", server, "--turns", "1", "--questions", "4", "--max-tokens", "100"]
    output = shell("citeaudit", "run", "--data", ROOT / "data/sample/guided.json", *options, cwd=tmp_path)
    assert "No server runs outlines and llguidance, so the unguided replies are replayed" in output
    for arm in ("xgrammar", "grounded", "lmfe"):
        [path] = [path for path in tmp_path.glob(f"results/cells/guided/*_{arm}_*") if "timed" not in path.name]
        assert valid_when_ended(path) and all(record["token_ids"] for record in records_in(path))
        assert read_header(path).details["served"][MODEL]["reported"]["owned_by"] == "vllm"
