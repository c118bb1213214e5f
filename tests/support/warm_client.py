"""Hands a new interpreter's command to `warm_start.py`. Hundreds of processes import this, so it imports little."""

import marshal
import os
import sys

ADDRESS = "WARM_START_SOCKET"
# Set to a word, it leaves cold each command that lacks that word.
ONLY = "WARM_START_ONLY"
# The libraries make millions of objects and few cycles, and each full collection walks them all.
GC_THRESHOLDS = (2000, 100, 100)
_MODULES = ("citeaudit", "citeaudit.rerun.stages")
_SCRIPTS = ("snakemake", "citeaudit", "dvc")


def hand_over():
    """If the command is slow to start, the server runs it, and this process only waits."""
    if ONLY in os.environ and os.environ[ONLY] not in sys.orig_argv:
        return
    match sys.orig_argv[1:]:
        case ["-m", module, *_] if module in _MODULES:
            pass
        case [script, *_] if os.path.basename(script) in _SCRIPTS:  # noqa: PTH119
            pass
        case _:
            return
    import socket

    with socket.socket(socket.AF_UNIX, socket.SOCK_STREAM) as line:
        line.connect(os.environ[ADDRESS])
        socket.send_fds(line, [b"."], [0, 1, 2])
        marshal.dump([sys.orig_argv[1:], os.getcwd(), dict(os.environ), sys.path], line.makefile("wb", 0))  # noqa: PTH109
        # The line closes when the command's process has ended, and so has freed its locks.
        code = line.makefile("rb").read()
    os._exit(int(code) if code else os.EX_SOFTWARE)
