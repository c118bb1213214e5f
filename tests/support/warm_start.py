"""Starts a test's commands and jobs by forking a process that has imported the libraries already.

A small run is a dozen processes, and most of its time would go on importing Snakemake, pandas and torch in each.
A process that is given a copy of citeaudit imports that anew. Tests of signals, limits and imports start theirs cold.
"""

import atexit
import gc
import importlib
import marshal
import os
import runpy
import select
import signal
import socket
import sys
import threading
import traceback
import weakref
from importlib.machinery import PathFinder

import preloading
import stand_ins
from warm_client import GC_THRESHOLDS


def _listening(kind):
    server = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM)
    server.bind(f"{sys.argv[1]}/{kind}")
    server.listen(64)
    return server


def _loaded_server():
    """Returns in two processes. Each loads nothing until it is needed, as many runs of a few tests start no process."""
    plain, model = _listening("plain"), _listening("model")
    print("listening", flush=True)
    select.select([plain, model], [], [])
    preloading.for_all(sys.argv[1])
    if os.fork():
        model.close()
        return plain
    plain.close()
    select.select([model], [], [])
    preloading.for_models()
    return model


def _serve():
    """Returns only in a child, with the line to its client and the command that it is to run."""
    with _loaded_server() as server:
        # What the libraries would tidy at their exit is the server's, and not each child's.
        for finalizer in weakref.finalize._registry:
            finalizer.atexit = False
        gc.freeze()
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while (line := server.accept()[0]) and os.fork():
            line.close()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    streams = socket.recv_fds(line, 1, 3)[1]
    command = marshal.load(line.makefile("rb"))
    for number, stream in enumerate(streams):
        os.dup2(stream, number)
        os.close(stream)
    return line, command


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
        if isinstance(ended.code, int | None):
            return ended.code or 0
        print(ended.code, file=sys.stderr)
        return 1
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def _exit_at_once(line, code):
    """As Python ends, but without taking every library's modules apart."""
    threading._shutdown()
    atexit._run_exitfuncs()
    sys.stdout.flush()
    sys.stderr.flush()
    line.sendall(str(code).encode())
    os._exit(code)


if __name__ == "__main__":
    gc.set_threshold(*GC_THRESHOLDS)
    line, (arguments, folder, environment, sys.path[:]) = _serve()
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    if constants := sys.modules.get("huggingface_hub.constants"):
        # It reads the environment when it is imported.
        importlib.reload(constants)
    _forget_citeaudit_if_another_is_on_the_path()
    stand_ins.install()
    _exit_at_once(line, _exit_code_of(arguments))
