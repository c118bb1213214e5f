"""Names and small helpers that tests of every part use."""

import json
import os
import subprocess
import sys
from pathlib import Path

import warm_client

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/fixtures/format-1"
SUPPORT = ROOT / "tests/support"
_PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
_NOT_RESULTS = {".snakemake", "__pycache__", ".kept"}
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
BASE_MODEL = "HuggingFaceTB/SmolLM2-135M"
KEY = "sk-made-up-for-this-test"
NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
SHARED_MODELS = (MODEL, BASE_MODEL, NLI)


def shell(*command, cwd=None, code=0, **environment):
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | {"PATH": _PATH} | environment, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def files_of(folder):
    """The bytes of each, but for what tools keep for themselves."""
    paths = (path for path in folder.rglob("*") if path.is_file() and _NOT_RESULTS.isdisjoint(path.parts))
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    return path


def cold_environment(but="no job"):
    """For a process that will be sent signals, and so must be the real one. So are its jobs, but for one kind."""
    return os.environ | {"PATH": _PATH, warm_client.ONLY: but}


def full_disk_environment():
    """Under a limit on a file's size, Python would store cut bytecode, which no later process could import."""
    return cold_environment() | {"PYTHONDONTWRITEBYTECODE": "1"}
