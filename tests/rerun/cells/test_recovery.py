"""Whatever stops a run, the next one ends with the records of a run that nothing stopped."""

import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.plan.plan import require_pinned_versions
from citeaudit.rerun.stages import generate
from citeaudit.rerun.stages.generate import run_task
from citeaudit.rerun.studies.search import answering
from citeaudit.rerun.studies.search.methods.copying import copy_passage
from common import ROOT, cold_environment, full_disk_environment, shell
from projects import COPYING, change, content, make_missing, plan, publish, records_in


@pytest.fixture
def undisturbed(stored):
    """What the copying project's cells hold. They are then removed."""
    shutil.copy(ROOT / "data/sample/asqa.json", "data")
    change(**COPYING)
    held = content(make_missing().cells)
    shutil.rmtree("results")
    return held


def job_command(task):
    return [sys.executable, "-m", "citeaudit.rerun.stages", "{}", "task", "stored", task.name, "1"]


def test_a_torn_last_line_is_made_again(undisturbed):
    run_task(plan(), plan().tasks[0])
    first, second, *_ = Parts(plan().cells[0].path).folder.glob("*.jsonl")
    first.write_bytes(first.read_bytes()[:-9])
    second.write_bytes(b"\0\xff\n")
    assert not Parts(plan().cells[0].path).is_closed(0, 1)
    assert content(make_missing().cells) == undisturbed


@pytest.mark.cold_start
def test_a_full_disk_stops_the_job_and_spoils_nothing(undisturbed):
    def only_small_files():
        # Enough for a part, and too little for the header.
        resource.setrlimit(resource.RLIMIT_FSIZE, (1100, 1100))

    command, environment = job_command(plan().tasks[0]), full_disk_environment()
    stopped = subprocess.run(command, env=environment, preexec_fn=only_small_files, capture_output=True, text=True)
    assert stopped.returncode == 2 and "Free some space" in stopped.stderr and "Traceback" not in stopped.stderr
    assert not list(Path("results").rglob("*.tmp"))
    assert content(make_missing().cells) == undisturbed


def test_two_writers_of_one_cell_do_it_no_harm(undisturbed):
    gather = f"{sys.executable} -m citeaudit.rerun.cells.parts {plan().cells[0].path}"
    command = f"{' '.join(job_command(plan().tasks[0]))} && {gather}"
    writers = [subprocess.Popen(command, shell=True) for _ in range(2)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert content(make_missing().cells) == undisturbed


def test_a_job_whose_cells_another_stores_as_it_starts_has_nothing_to_do(undisturbed, monkeypatch):
    def let_the_other_finish(*_):
        monkeypatch.setattr(generate, "require_pinned_versions", require_pinned_versions)
        make_missing()

    monkeypatch.setattr(generate, "require_pinned_versions", let_the_other_finish)
    run_task(plan(), plan().tasks[0])
    assert content(plan().cells) == undisturbed


def test_shards_give_the_same_cells_even_when_their_number_changes_midway(undisturbed):
    change(search={"shards": 3})
    run_task(plan(), plan().tasks[1])
    change(search={"shards": 2})
    assert content(make_missing().cells) == undisturbed


def test_the_full_run_takes_over_a_pilots_work(undisturbed, monkeypatch):
    pilot = make_missing(limit=3)
    publish(pilot)
    assert "the full run takes" in Path("results/stored+pilot/report.html").read_text()
    assert ",12," in Path("results/stored+pilot/tables/projected_hours.csv").read_text()
    piloted, copied = {record["id"] for record in records_in(pilot.cells[0].path)}, []
    monkeypatch.setitem(
        answering._BASELINES, "copy-passage", lambda one: copied.append(one.problem.id) or copy_passage(one)
    )
    assert content(make_missing().cells) == undisturbed
    assert (len(piloted), len(copied)) == (3, 9) and piloted.isdisjoint(copied)


def stored_files():
    return {(folder, name) for folder, _, names in os.walk("results/cells") for name in names}


@pytest.mark.model
@pytest.mark.parametrize(
    ("kills", "smaller"),
    [
        (2, {"guided": {"arms": ["xgrammar"]}, "search": {"runs": []}}),
        pytest.param(10, {}, marks=pytest.mark.slow),
    ],
)
def test_a_run_killed_at_random_moments_ends_as_one_that_was_not(stored, kills, smaller, request):
    if smaller:
        request.getfixturevalue("scripted")
    guided = {"arms": ["none", "xgrammar"], "turns": [1], "shards": 2}
    change(
        audit_papers=False,
        resources={"batch": 1},
        guided=guided,
        search={"methods": ["think-cite"], "shards": 2, "tree": {"revision": 2}},
    )
    change(**smaller)
    shutil.rmtree("results")
    cells, draw = make_missing().cells, random.Random(0)
    undisturbed, command = content(cells), [sys.executable, "-m", "citeaudit", "run", "--cores", "1"]
    shutil.rmtree("results")
    for kill in range(kills):
        before, process = stored_files(), subprocess.Popen(command, env=cold_environment(), start_new_session=True)
        # Most of a run's time is start-up, so most kills wait for it to begin to write.
        while kill % 3 != 1 and stored_files() <= before and process.poll() is None:
            time.sleep(0.005)
        time.sleep(draw.uniform(0, 4 if kill % 3 == 1 else draw.choice([0.02, 1])))
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        assert process.wait() in (-signal.SIGKILL, 0)
    shell(*command)
    assert content(cells) == pytest.approx(undisturbed, abs=2e-3)
    assert Path("results/stored/report.html").exists()
