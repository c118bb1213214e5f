"""A disk that takes nothing is named, and exit 1 is left to the gates."""

import os
import resource
import subprocess
import sys
from pathlib import Path

from common import ROOT, full_disk_environment


def with_no_room(*arguments, cwd, room=600):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-m", "citeaudit", *map(str, arguments)]
    done = subprocess.run(
        command, cwd=cwd, env=full_disk_environment(), preexec_fn=limit, capture_output=True, text=True
    )
    assert done.returncode == 2 and "Traceback" not in done.stderr, done.stderr
    return done.stderr


def test_init_on_a_full_disk_can_be_tried_again(tmp_path, cli):
    # Room for every file but the last.
    (tmp_path / "pins.yaml").touch()
    assert "cannot make a project" in with_no_room("init", cwd=tmp_path, room=2000)
    cli("init", tmp_path)
    assert (tmp_path / "params.yaml").read_bytes() == (ROOT / "params.yaml").read_bytes()


def test_a_full_disk_is_named_by_each_command_that_writes(stored):
    (stored / "paper.md").write_text("| A | B |\n|---|---|\n" + "".join(f"| m{n} | {n}.5 |\n" for n in range(99)))
    for command in (["run"], ["run", "--data", "data/guided.json"], ["extract", "paper.md", "--out", "ledger.yaml"]):
        assert "Free some space" in with_no_room(*command, cwd=stored, room=200)
    assert not Path("ledger.yaml").exists() and not list(stored.rglob("*.tmp"))


def test_a_read_only_disk_is_named(stored, cli, monkeypatch):
    def refuse(*arguments, **options):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr("citeaudit.cli.launch.TemporaryFile", refuse)
    assert f"{stored}: Read-only file system. Work in a folder" in cli("run", code=2)


def test_exit_1_is_left_to_the_gates(cli, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([sys.executable, "-m", "citeaudit", "audit"], stdout=writing).returncode not in (0, 1)
    monkeypatch.setattr("citeaudit.audit.run.audit", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in cli("audit", code=3)


ROWS = [{"question": f"What is in box {n}?", "passage": f"Box {n} holds ığ, {n}.", "id": n} for n in range(8)]
