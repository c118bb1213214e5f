"""A user's files stay in our output folders."""

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.report.folders import MANIFEST, replacing_ours
from hypothesis import given
from hypothesis import strategies as st
from projects import COPYING, change, make_missing, rebuild, repository, run, take_scores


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
    paper = stored / "paper"
    names = ["figures/plot.pdf", "tables/results.tex", "scores/ours.csv", "params.yaml", "parts/intro/scores/a.tex"]
    mine = put(paper, *names, "parts/stored/notes.md", "parts/stored/scores/notes.md")
    for arms in (["none", "lmfe"], ["none"]):
        change(guided={"arms": arms, "turns": [1]})
        take_scores(make_missing(), paper, add=False)
        rebuild(paper)
    assert all(path.read_text() == "mine" for path in mine)
    assert (paper / "tables/claims.csv").exists() and not list(paper.glob("parts/stored/scores/*lmfe*"))
    (paper / "metrics.json").write_text('{"accuracy": 0.9}')
    with pytest.raises(InputError, match=r"metrics\.json: citeaudit did not write it"):
        rebuild(paper)


def test_snakemake_and_dvc_leave_the_users_files_and_make_damaged_caches_again(tmp_path):
    change(project := repository(tmp_path / "a {2} project"), **COPYING)
    mine = put(project / "results/stored", "tables/notes.md", "figures/sketch.pdf")
    assert "cells are missing" in run(project, "snakemake", "--dry-run")
    run(project, "snakemake")
    # DVC's own progress bar fails on braces in a path.
    project = project.rename(tmp_path / "a project")
    mine = [project / "results/stored" / path.parent.name / path.name for path in mine]
    report = project / "results/stored/report.html"
    before = report.read_bytes()
    damaged = [*project.glob("results/cache/analysis/*/*/*"), *project.glob("results/stored/.stamps/*.tables/*.json")]
    assert len(damaged) == 4
    for path in damaged:
        path.write_bytes(b"\xff\0" + path.read_bytes()[: path.stat().st_size // 2])
    run(project, "dvc", "repro")
    assert report.read_bytes() == before and all(path.read_text() == "mine" for path in mine)
    run(project, "snakemake", "--report", "own.html")
    assert "search_cells" in (project / "own.html").read_text()
