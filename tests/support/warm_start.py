"""Starts a test's commands and jobs by forking a process that has imported the libraries already.

A small run is a dozen processes, and most of its time would go on importing Snakemake, pandas and torch in each.
A process that is given a copy of citeaudit imports that anew. Tests of signals, limits and imports start theirs cold.
"""

import atexit
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import sys
import threading
from importlib.machinery import PathFinder
from pathlib import Path

import stand_ins

ADDRESS = "WARM_START_SOCKET"
_LIBRARIES = """
numpy pandas pyarrow.parquet scipy.special scipy.stats pydantic.main ruamel.yaml jsonschema jinja2 bm25s pysbd psutil
openai.resources typer rich.table snakemake.cli snakemake.api snakemake.workflow snakemake_executor_plugin_slurm
dvc.cli dvc.repo markdown_it docutils.parsers.rst docutils.core requests networkx dvc.repo.reproduce dvc.repo.index
scmrepo.git.backend.dulwich dulwich.porcelain dulwich.repo dulwich.worktree dvc.cli.parser dvc.commands.repro
dvc_render yte smart_open snakemake.report snakemake.storage snakemake.benchmark platformdirs PIL.Image mock_server
"""
# None imports a module that a test can replace by a stand-in, until it is called.
_OURS = """
cli rerun.stages.jobs rerun.stages.generate rerun.stages.analysis rerun.stages.targets rerun.stages.console
rerun.plan.preflight rerun.studies.guided.jobs rerun.studies.search.jobs rerun.studies.guided.analysis
rerun.studies.search.analysis engines.openai.engine
"""
# They make each fork slower, so only tests with a model have them.
_MODEL_LIBRARIES = """
torch xgrammar llguidance.hf lmformatenforcer outlines.backends.outlines_core outlines.models.transformers
transformers.models.auto.tokenization_auto transformers.models.auto.modeling_auto hypothesis_jsonschema
transformers.models.gpt2.tokenization_gpt2 transformers.models.llama.modeling_llama
transformers.models.deberta_v2.modeling_deberta_v2
"""
_SCRIPTS = ("snakemake", "citeaudit", "dvc")


def hand_over():
    """In a new interpreter: if its command is one of ours, the server runs it, and this process only waits."""
    match sys.orig_argv[1:]:
        case ["-m", module, *_] if module.startswith("citeaudit"):
            pass
        case [script, *_] if Path(script).name in _SCRIPTS:
            pass
        case _:
            return
    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as line:
        line.connect(os.environ[ADDRESS])
        socket.send_fds(line, [b"."], [0, 1, 2])
        line.sendall(json.dumps([sys.orig_argv[1:], str(Path.cwd()), dict(os.environ), sys.path]).encode() + b"\n")
        os._exit(int(line.recv(8)))


def _read_the_settings_once():
    """That parses the presets and prompts, and builds the validators."""
    from citeaudit.files import BUNDLED, PARAMS
    from citeaudit.rerun.plan.params import load_settings

    load_settings(BUNDLED / PARAMS)


def _serve():
    """Returns only in a child, with the command that it is to run."""
    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as server:
        server.bind(sys.argv[1])
        server.listen(64)
        print("listening", flush=True)
        # Many runs of a few tests start no process.
        select.select([server], [], [])
        for name in (_LIBRARIES + _MODEL_LIBRARIES * ("model" in sys.argv[2:])).split():
            __import__(name)
        for name in _OURS.split():
            __import__(f"citeaudit.{name}")
        _read_the_settings_once()
        gc.freeze()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while (line := server.accept()[0]) and os.fork():
            line.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    with line:
        streams = socket.recv_fds(line, 1, 3)[1]
        command = json.loads(line.makefile().readline())
        if child := os.fork():
            line.sendall(str(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) % 256).encode())
            os._exit(0)
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    return command


def _forget_citeaudit_if_another_is_on_the_path():
    if PathFinder.find_spec("citeaudit").origin != sys.modules["citeaudit"].__file__:
        for name in [name for name in sys.modules if name.startswith("citeaudit")]:
            del sys.modules[name]


def _exit_code_of(arguments):
    try:
        if arguments[0] == "-m":
            # runpy warns if a module that it is to run has been imported already.
            if not hasattr(sys.modules.get(arguments[1]), "__path__"):
                sys.modules.pop(arguments[1], None)
            sys.argv[:] = arguments[1:]
            runpy.run_module(arguments[1], run_name="__main__", alter_sys=True)
        else:
            sys.argv[:] = arguments
            runpy.run_path(arguments[0], run_name="__main__")
    except SystemExit as ended:
        if not isinstance(ended.code, int | None):
            raise
        return ended.code or 0
    return 0


def _exit_at_once(code):
    """As Python ends, but without taking every library's modules apart."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(code)


if __name__ == "__main__":
    arguments, folder, environment, sys.path[:] = _serve()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if constants := sys.modules.get("huggingface_hub.constants"):
        # It reads the environment when it is imported.
        importlib.reload(constants)
    _forget_citeaudit_if_another_is_on_the_path()
    stand_ins.install()
    _exit_at_once(_exit_code_of(arguments))
