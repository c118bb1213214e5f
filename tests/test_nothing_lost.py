"""A user's files stay, a damaged cache is made again, and a disk that takes nothing is named."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from citeaudit.errors import InputError
from citeaudit.pipeline import reference
from citeaudit.planning import pins
from citeaudit.report.folders import MANIFEST, replacing_ours
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st
from projects import COPYING, change, make_missing, repository, run


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return [folder / name for name in names]


def publish_into(folder, stems):
    with replacing_ours(folder) as scratch:
        for name in (f"{stem}.{suffix}" for stem in stems for suffix in ("csv", "tex")):
            (scratch / name).write_text(str(stems))


@given(st.lists(st.sets(st.sampled_from("abcd")), min_size=1, max_size=4))
def test_a_folder_holds_the_latest_of_our_files_and_all_of_the_users(tmp_path_factory, runs):
    mine = put(folder := tmp_path_factory.mktemp("out"), "notes.txt", "a.pdf")
    for stems in runs:
        publish_into(folder, sorted(stems))
    ours = {f"{stem}.{suffix}" for stem in runs[-1] for suffix in ("csv", "tex")}
    assert {path.name for path in folder.iterdir()} == {MANIFEST, "notes.txt", "a.pdf", *ours}
    assert all(path.read_text() == "mine" for path in mine)


def test_a_users_file_with_one_of_our_names_is_refused_and_a_folder_of_format_1_is_not(tmp_path):
    [mine] = put(tmp_path, "claims.tex")
    with pytest.raises(InputError, match=r"claims\.tex: citeaudit did not write it"):
        publish_into(tmp_path, ["claims", "other"])
    assert list(tmp_path.iterdir()) == [mine] and mine.read_text() == "mine"
    put(tmp_path, "claims.csv")
    publish_into(tmp_path, ["claims"])
    assert mine.read_text() != "mine"


def test_make_reference_leaves_the_users_files_in_every_folder(stored, monkeypatch):
    monkeypatch.setattr("citeaudit.report.figures.write_chart", lambda chart, folder: put(folder, f"{chart.name}.svg"))
    paper = stored / "paper"
    names = ["figures/plot.pdf", "tables/results.tex", "scores/ours.csv", "params.yaml", "parts/intro/scores/a.tex"]
    mine = put(paper, *names, "parts/stored/notes.md", "parts/stored/scores/notes.md")
    for arms in (["none", "lmfe"], ["none"]):
        change(guided={"arms": arms, "turns": [1]})
        reference.take_scores(make_missing(), paper, workers=1)
        reference.rebuild(paper, workers=1)
    assert all(path.read_text() == "mine" for path in mine)
    assert (paper / "tables/claims.csv").exists() and not list(paper.glob("parts/stored/scores/*lmfe*"))
    (paper / "metrics.json").write_text('{"accuracy": 0.9}')
    with pytest.raises(InputError, match=r"metrics\.json: citeaudit did not write it"):
        reference.rebuild(paper, workers=1)


def test_snakemake_and_dvc_leave_the_users_files_and_make_damaged_caches_again(tmp_path):
    change(project := repository(tmp_path / "a {2} project"), **COPYING)
    mine = put(project / "results/stored", "tables/notes.md", "figures/sketch.pdf")
    run(project, "snakemake")
    # DVC's own progress bar fails on braces in a path.
    project = project.rename(tmp_path / "a project")
    mine = [project / "results/stored" / path.parent.name / path.name for path in mine]
    report = project / "results/stored/report.html"
    before = report.read_bytes()
    damaged = [*project.glob("results/cache/analysis/*/*/*"), *project.glob("results/stored/.stamps/*.tables.*")]
    assert len(damaged) == 4
    for path in damaged:
        path.write_bytes(b"\xff\0" + path.read_bytes()[: path.stat().st_size // 2])
    run(project, "dvc", "repro")
    assert report.read_bytes() == before and all(path.read_text() == "mine" for path in mine)
    run(project, "snakemake", "--report", "own.html")
    assert "search_cells" in (project / "own.html").read_text()


def test_a_damaged_note_of_a_models_checksum_renames_no_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [weights] = put(tmp_path, "model.safetensors")
    right = pins._remembered_digest(weights, remember=True)
    [note] = tmp_path.glob("results/cache/digests/*")
    for damage in (b"", b"\xff", b"0" + note.read_bytes()[1:]):
        note.write_bytes(damage)
        assert pins._remembered_digest(weights, remember=True) == right


def with_no_room(*arguments, cwd, room=600):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    command = [sys.executable, "-B", "-m", "citeaudit", *map(str, arguments)]
    done = subprocess.run(command, cwd=cwd, preexec_fn=limit, capture_output=True, text=True)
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


def test_a_folder_of_two_formats_is_read_only_where_they_hold_the_same_rows(tmp_path, cli):
    frame = pd.DataFrame(ROWS)
    frame.to_csv(tmp_path / "a.csv", index=False)
    frame.to_parquet(tmp_path / "b.parquet")
    frame.to_excel(tmp_path / "c.xlsx", index=False)
    (tmp_path / "~$c.xlsx").write_text("A lock.")
    (tmp_path / "dataset_info.json").write_text(json.dumps({"description": "Boxes."}))
    assert cli("check", tmp_path, "--json")["questions"] == 8
    book = openpyxl.load_workbook(tmp_path / "c.xlsx")
    book.active["B3"] = "Box 1 is empty."
    book.save(tmp_path / "c.xlsx")
    assert "c.xlsx, hold other rows" in cli("check", tmp_path, code=2)
    (tmp_path / "c.xlsx").rename(tmp_path / "c.xls")
    assert "c.xls: this format is not read" in cli("check", tmp_path, code=2)
