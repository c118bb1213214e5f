import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from citeaudit.cli import main
from hypothesis import settings
from mock_server import MockServer

ROOT = Path(__file__).parent.parent
STORED = ROOT / "tests/fixtures/format-1"
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
KEY = "sk-made-up-for-this-test"
NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
# The suite runs in two processes, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")


@pytest.fixture
def mirror():
    """Other people's data is never committed, so the tests that need it skip without a mirror."""
    folder = Path(os.environ.get("CITEAUDIT_MIRROR", ROOT.parent / "shared/data")).resolve()
    if not (folder / "alce_scorer_cases.jsonl").exists():
        pytest.skip("needs the public data: set CITEAUDIT_MIRROR")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `citeaudit ...` here. Gives its output, or with `code` other than 0 its message."""

    def run(*arguments, code=0):
        monkeypatch.setattr(sys, "argv", ["citeaudit", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        assert stopped.value.code == code, err
        return err if code else json.loads(out) if "--json" in arguments else out

    return run


@pytest.fixture
def stored(tmp_path, monkeypatch):
    """A project that holds the committed cells, as the current folder."""
    project = shutil.copytree(STORED, tmp_path / "a project")
    monkeypatch.chdir(project)
    return project


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    with MockServer() as server:
        yield server
        server.shutdown()


def shell(*command, cwd=None, code=0, **environment):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(
        list(map(str, command)), cwd=cwd, env=os.environ | {"PATH": path} | environment, capture_output=True, text=True
    )
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout + done.stderr


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new, 1))


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))
    return path
