"""Told to stop in any way, a run stops calling its server, and the same command goes on."""

import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
from citeaudit.scoring.judges.known_pairs import KNOWN
from common import cold_environment, shell, write_lines
from projects import change, environment_of, repository
from serving import saying, serve


class Held:
    """Starts a command, and gives it a server that answers so many requests and then keeps the next waiting."""

    def __init__(self, server, command, after, folder, **environment):
        self._release, waiting, usual = threading.Event(), threading.Event(), server.answer

        def answer(request):
            if len(server.requests) > after and not self._release.is_set():
                waiting.set()
                self._release.wait()
            return usual(request)

        server.answer, self._log = answer, folder.parent / "output.txt"
        self.process = subprocess.Popen(
            list(map(str, command)),
            cwd=folder,
            # The preflight has ended before any signal is sent.
            env=cold_environment(but="preflight") | environment,
            stdout=self._log.open("w"),
            stderr=subprocess.STDOUT,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        while not waiting.wait(0.05):
            assert self.process.poll() is None, self._log.read_text()
        self._family = psutil.Process(self.process.pid).children(recursive=True)

    def stop(self, number, whole_group=False):
        """Gives the output once every process has ended, which none could by finishing its request."""
        (os.killpg if whole_group else os.kill)(self.process.pid, number)
        deadline = time.monotonic() + 60
        while self.process.poll() is None or any(map(is_alive, self._family)):
            assert time.monotonic() < deadline, (self._family, self._log.read_text())
            time.sleep(0.05)
        self._release.set()
        return self._log.read_text()


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.usefixtures("untokenized")
def test_every_way_of_stopping_ends_all_and_the_same_command_goes_on(server, tmp_path):
    (folder := tmp_path / "run {2}").mkdir()
    rows = [{"question": f"What is in box {n}?", "passage": f"Box {n} holds {n * n} nails."} for n in range(42)]
    command = ["citeaudit", "run", "--data", write_lines(tmp_path / "boxes.jsonl", rows), "--server", server.url]
    command += ["--arms", "none", "--turns", "0"]
    # The canaries, the two timed questions and a batch of 24 pass. Each later try is held at its first question.
    ways = [
        (28, signal.SIGINT, True),
        (1, signal.SIGTERM, False),
        (1, signal.SIGKILL, False),
        (1, signal.SIGKILL, True),
    ]
    for after, number, whole_group in ways:
        server.requests = []
        held = Held(server, [*command, "--cores", "1"], after, folder, HF_HUB_OFFLINE="1")
        if number == signal.SIGINT:
            assert "already running" in shell(*command, cwd=folder, code=2, HF_HUB_OFFLINE="1")
        output = held.stop(number, whole_group)
        assert "Traceback" not in output and "Error" not in output
        if number != signal.SIGKILL:
            assert held.process.returncode == 128 + number and "the same command goes on" in output
    server.requests = []
    shell(*command, cwd=folder, HF_HUB_OFFLINE="1")
    assert len(server.requests) < 40

    report = (folder / "results/own-boxes/report.html").read_text()
    assert str(tmp_path) not in report and "boxes.jsonl" in report
    printed = report[report.index("citeaudit run --config") :].partition("`")[0].partition("<")[0]
    assert "Nothing to be done" in shell("sh", "-c", printed, cwd=folder, HF_HUB_OFFLINE="1")


@pytest.mark.parametrize("command", [["snakemake", "--cores", "all", "cells"], ["dvc", "repro", "cells"]])
def test_sigterm_stops_snakemake_and_dvc_too(command, server, tmp_path, monkeypatch):
    monkeypatch.chdir(folder := repository(tmp_path / "a project"))
    serve(server)
    change(guided={"arms": ["none"]})
    Held(server, command, 1, folder, **environment_of(folder)).stop(signal.SIGTERM)
    shell(*command, cwd=folder, **environment_of(folder))
    assert list(folder.glob("results/cells/guided/*mock*.jsonl"))


def test_ctrl_c_ends_score_at_once_and_keeps_its_verdicts(server, tmp_path):
    (folder := tmp_path / "work").mkdir()
    rows = [{"output": f"Fact {number} holds [1].", "docs": [{"text": "Facts."}]} for number in range(40)]
    command = [
        "citeaudit",
        "score",
        write_lines(folder / "a.jsonl", rows),
        "--judge=mock",
        "--judge-server",
        server.url,
    ]
    server.answer = saying("Yes")
    held = Held(server, command, 20, folder, XDG_CACHE_HOME=str(folder))
    while not (kept := sum(path.read_text().count("\n") for path in folder.rglob("*.calls"))) > 12:
        time.sleep(0.05)
    assert "Traceback" not in held.stop(signal.SIGINT, whole_group=True) and held.process.returncode == 130
    server.requests = []
    shell(*command, XDG_CACHE_HOME=str(folder))
    assert len(server.requests) <= 40 + len(KNOWN) - kept


_STUCK = """
import signal, sys, threading, time
from citeaudit.rerun.stages import lifetime
lifetime.GRACE_SECONDS = 0.2
lifetime.Lifetime().begin([])
def signal_another_thread():
    time.sleep(0.3)
    signal.pthread_kill(threading.get_ident(), signal.SIGTERM)
threading.Thread(target=signal_another_thread if sys.argv[1] == "asleep" else None).start()
try:
    if sys.argv[1] == "tidying":
        signal.raise_signal(signal.SIGTERM)
except KeyboardInterrupt:
    pass
threading.Event().wait()
"""


@pytest.mark.parametrize("state", ["asleep", "tidying"])
def test_a_run_ends_even_if_its_main_thread_misses_the_signal_or_hangs_after_it(state):
    done = subprocess.run(
        [sys.executable, "-c", _STUCK, state], env=cold_environment(), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 128 + signal.SIGTERM and "the same command goes on" in done.stderr
