import gc
import json
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import blank_figures
import httpcore2
import no_tokenizer
import psutil
import pytest
import scripted_engine
import scripted_judges
import typer.main
import warm_client
from citeaudit.cli import main
from common import KEY, ROOT, STORED, SUPPORT
from hypothesis import settings
from mock_server import MockServer

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")
gc.set_threshold(*warm_client.GC_THRESHOLDS)
# The suite runs in several processes, so each keeps to one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("THP_MEM_ALLOC_ENABLE", "1")
_WARM_SERVERS = "WARM_START_FOLDER"
_MODELS_ONLY_IN_JOBS = ("test_own_data", "test_recovery", "test_server", "test_workflow")
_LONG_TESTS = ("tests/rerun/", "tests/cli/", "tests/test_platforms.py")


def pytest_configure(config):
    """The first process starts the servers, and its workers share them."""
    if hasattr(config, "workerinput"):
        return
    # A socket's path must be short.
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    os.environ[_WARM_SERVERS] = folder.name
    server = psutil.Popen([sys.executable, SUPPORT / "warm_start.py", folder.name], stdout=subprocess.PIPE)
    assert server.stdout.readline() == b"listening\n"
    config.add_cleanup(lambda: _end_with_its_children(server))


def _end_with_its_children(server):
    for process in [*server.children(), server]:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    server.communicate()


def _shares_models(item):
    return item.get_closest_marker("model") and item.path.stem not in _MODELS_ONLY_IN_JOBS


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker loads the real models, and one runs each other file. The longest go first, so both end together."""
    items.sort(key=lambda item: (not _shares_models(item), not item.nodeid.startswith(_LONG_TESTS)))
    for item in items:
        item.add_marker(pytest.mark.xdist_group("models" if _shares_models(item) else item.path.stem))


def pytest_collection_finish():
    gc.freeze()


@pytest.fixture(autouse=True, scope="session")
def _what_each_command_would_build_is_built_once():
    """The parser of the command line, and the store of certificates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("typer.main.get_command", cache(typer.main.get_command))
        patch.setattr("httpcore2.default_ssl_context", cache(httpcore2.default_ssl_context))
        yield


@pytest.fixture
def mirror():
    """Other people's data is never committed, so the tests that need it skip without a mirror."""
    folder = Path(os.environ.get("CITEAUDIT_MIRROR", ROOT.parent / "shared/data")).resolve()
    if not (folder / "alce_scorer_cases.jsonl").exists():
        pytest.skip("needs the public data: set CITEAUDIT_MIRROR")
    return folder


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `citeaudit ...` here. Gives its output, or with `code` other than 0 and no `out` its message."""

    def run(*arguments, code=0, out=False):
        monkeypatch.setattr(sys, "argv", ["citeaudit", *map(str, arguments)])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        output, message = capsys.readouterr()
        assert stopped.value.code == code, message + output
        return message if code and not out else json.loads(output) if "--json" in arguments else output

    return run


@pytest.fixture(autouse=True)
def _no_verdict_of_an_earlier_test(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / ".cache" / name)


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


@pytest.fixture
def stand_in(monkeypatch):
    """Replaces one of the package's modules, here and in each process that the test starts."""

    def replace(name, module):
        monkeypatch.setitem(sys.modules, name, module)
        monkeypatch.setenv("STAND_INS", f"{name}={module.__name__}", prepend=" ")

    monkeypatch.setenv("PYTHONPATH", str(SUPPORT))
    return replace


@pytest.fixture(autouse=True)
def _figures_only_where_they_are_the_subject(request, stand_in):
    if not request.node.get_closest_marker("figures"):
        stand_in("citeaudit.rerun.report.figures", blank_figures)


@pytest.fixture
def scripted(stand_in):
    stand_in("citeaudit.engines.torch.engine", scripted_engine)


@pytest.fixture
def judged_by_overlap(stand_in):
    stand_in("citeaudit.scoring.judges.model_judges", scripted_judges)


@pytest.fixture
def untokenized(stand_in):
    stand_in("citeaudit.engines.prompting", no_tokenizer)


@pytest.fixture(autouse=True)
def _each_real_model_is_loaded_once(request, monkeypatch):
    if request.node.get_closest_marker("model"):
        import loaded_models

        loaded_models.share(monkeypatch)


@pytest.fixture(autouse=True)
def _warm_start(request, monkeypatch):
    if not request.node.get_closest_marker("cold_start"):
        kind = "model" if request.node.get_closest_marker("model") else "plain"
        monkeypatch.setenv(warm_client.ADDRESS, f"{os.environ[_WARM_SERVERS]}/{kind}")
