"""The graph that Snakemake sees, and what it rebuilds. No model is loaded."""

import re
import shutil
import sys
from graphlib import TopologicalSorter

import pytest
from common import ROOT, edit, files_of, shell
from projects import change, code_of, repository, rows_of, run, without_models


def edges(folder):
    dot = run(folder, "snakemake", "--rulegraph", HF_HUB_OFFLINE="1")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dot))
    return {(names[a], names[b]) for a, b in re.findall(r"(\d+) -> (\d+)", dot)}


@pytest.fixture
def project(tmp_path):
    change(folder := repository(tmp_path / "a project"), guided={"arms": ["none", "xgrammar", "lmfe", "grounded"]})
    return folder


def test_the_rule_graph_is_the_picture_in_the_docs_with_cells_or_without_and_reading_writes_nothing(project):
    drawn = set(re.findall(r"(\w+) --> (\w+)", (ROOT / "docs/architecture.md").read_text()))
    assert edges(project) == drawn
    shutil.rmtree(project / "results/cells")
    edit(project / "pins.yaml", "bm25s: ", "bm25s: 0.0.0-")
    before = files_of(project)
    assert edges(project) == drawn
    assert next(TopologicalSorter({b: {x for x, y in drawn if y == b} for _, b in drawn}).static_order())
    lint = run(project, "snakemake", "--lint", code=1, HF_HUB_OFFLINE="1")
    assert set(re.findall(r"\* (.*):", lint)) == {"Specify a conda environment or container for each rule."}
    assert files_of(project) == before


def test_what_is_deleted_is_rebuilt_and_no_stored_cell_is_made_again_even_by_force(project, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", without_models(project.parent / "libraries"))
    cells, folder = files_of(project / "results/cells"), project / "results/stored"
    assert "localrule generate_guided" in run(project, "snakemake", "--forceall", "-p")
    assert files_of(project / "results/cells") == cells
    gone = [folder / name for name in ("tables/comparisons.tex", "figures/rerun_figure_1.png")]
    held = [path.read_bytes() for path in gone]
    for path in gone:
        path.unlink()
    stages = set(re.findall(r"^stored: \w+ the (\w+)", run(project, "snakemake"), re.MULTILINE))
    assert stages == {"tables", "figures", "report"}
    assert [path.read_bytes() for path in gone] == held
    (folder / "report.html").unlink()
    assert re.findall(r"localrule (\w+)", run(project, "snakemake", "--dry-run").replace("\nrule", "\nlocalrule")) == [
        "report",
        "all",
    ]


def test_a_job_with_a_stored_cell_and_a_missing_one_is_planned_once(project):
    next((project / "results/cells/search").glob("*vanilla*")).unlink()
    planned = dict(re.findall(r"^(\w+) +(\d+)$", run(project, "snakemake", "--dry-run"), re.MULTILINE))
    assert (planned["fetch_inputs"], planned["generate_search"], planned["store_replies"]) == ("1", "1", "1")


def test_a_study_is_its_folder_and_one_name(project, monkeypatch):
    shutil.copytree(ROOT / "tests/fixtures/toy_study", project / "workflow/citeaudit/rerun/studies/toy")
    edit(project / "workflow/citeaudit/rerun/studies/__init__.py", "search\n\nSTUDIES", "search, toy\n\nSTUDIES")
    edit(project / "workflow/citeaudit/rerun/studies/__init__.py", "search)", "search, toy)")
    family = {"study": "toy", "metrics": ["length"], "pairs": [["words", "letters"]]}
    change(
        project, toy={"runs": [{"dataset": "sample", "model": "nobody"}]}, statistics={"families": {"units": family}}
    )
    change(project, guided={"runs": []}, search={"runs": []})
    run(project, "snakemake", "toy", PYTHONPATH=code_of(project))
    monkeypatch.chdir(project)
    assert [row["method"] for row in rows_of("toy_cells")] == ["letters", "words"]
    assert [row["verdict"] for row in rows_of("comparisons", study="toy")] == ["higher"]
    assert "A toy was run with nobody" in (project / "results/stored/report.html").read_text()


@pytest.mark.cold_start
def test_planning_and_starting_a_job_import_no_library_of_the_analysis():
    modules = ", ".join(f"citeaudit.rerun.stages.{name}" for name in ("targets", "machine", "jobs", "generate"))
    loaded = set(shell(sys.executable, "-c", f"import sys, {modules}; print(*sys.modules)").split())
    assert "numpy" in loaded and not loaded & {"pandas", "scipy.special", "matplotlib", "torch"}
