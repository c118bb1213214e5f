"""A run's jobs end when its Snakemake does, however that ends, and nothing is left to unlock.

Snakemake holds the writing end of a pipe, and each job reads the other end as its standard input. The pipe closes
when Snakemake is told to stop, or is killed. Snakemake's own lock is a file, which outlives a killed run, so we
take one that the system frees.
"""

import fcntl
import logging
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Thread
from types import FrameType

import psutil

from citeaudit.errors import InputError
from citeaudit.rerun.stages.machine import runs_here

# How long Snakemake may take to tidy up, once it is told to stop.
GRACE_SECONDS = 30.0
_LIFELINE = "CITEAUDIT_STDIN_IS_LIFELINE"
_STOPPING = (signal.SIGINT, signal.SIGTERM)
_STOPPED = "citeaudit: stopped. Finished work is kept, and the same command goes on from it"


class Lifetime:
    """Snakemake's side."""

    def __init__(self) -> None:
        self._stopped_by: int | None = None
        # A cluster's job reads the workflow anew, with our environment but not our pipe.
        os.environ.pop(_LIFELINE, None)

    def begin(self, locks: list[Path]) -> None:
        for lock in locks:
            _take(lock)
        reading, writing = os.pipe()
        os.dup2(reading, 0)
        os.environ[_LIFELINE] = "1"
        signals, wakeup = os.pipe()
        os.set_blocking(wakeup, False)
        signal.set_wakeup_fd(wakeup)
        Thread(target=_end_on_signal, args=(signals, writing), daemon=True).start()
        for number in _STOPPING:
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)
        if "DVC_STAGE" in os.environ:
            Thread(target=_stop_with_dvc, daemon=True).start()
        # On a full disk, each line of Snakemake's log would print a traceback.
        logging.raiseExceptions = False

    def _stop(self, number: int, frame: FrameType | None) -> None:
        if self._stopped_by is None:
            self._stopped_by = number
            logging.disable()
            # On this it cancels a cluster's jobs. On SIGTERM it would wait for them.
            raise KeyboardInterrupt

    def exit_if_stopped(self) -> None:
        if self._stopped_by:
            print(_STOPPED, file=sys.stderr)
            sys.exit(128 + self._stopped_by)


def _end_on_signal(signals: int, lifeline: int) -> None:
    """Python runs a handler only in the main thread, which may sleep through a signal, or hang when interrupted."""
    while (number := os.read(signals, 1)[0]) not in _STOPPING:
        pass
    # Snakemake would report each job that we end as failed.
    logging.disable()
    os.close(lifeline)
    if not runs_here():
        # A cluster's jobs end only when Snakemake has cancelled them, however long that takes.
        return
    time.sleep(GRACE_SECONDS)
    try:
        print(_STOPPED, file=sys.stderr, flush=True)
    finally:
        os._exit(128 + number)


def _take(lock: Path) -> None:
    """It is held until this process ends."""
    lock.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
    # Some cluster file systems have no locks. Two writers do a cell no harm, so the run goes on there.
    with suppress(OSError):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{lock.stem} is already running in this folder; wait for it, or stop it") from None


def _stop_with_dvc() -> None:
    """DVC passes no signal on to its stage."""
    with suppress(psutil.Error, StopIteration):
        next(parent for parent in psutil.Process().parents() if "DVC_STAGE" not in parent.environ()).wait()
        os.kill(os.getpid(), signal.SIGTERM)


def end_with_snakemake() -> None:
    """A job's side. All that it writes is safe against a kill, so it needs no time to tidy."""
    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if os.environ.pop(_LIFELINE, None):
        Thread(target=_wait_and_end, daemon=True).start()


def _wait_and_end() -> None:
    os.read(0, 1)
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
    finally:
        os.kill(os.getpid(), signal.SIGKILL)


def ignore_snakemakes_lock() -> None:
    """A dry run looks for it even with `nolock`, by a pattern that fails in a folder with braces in its name."""
    from snakemake.persistence import PersistenceBase

    PersistenceBase.lock_warn_only = PersistenceBase.noop
