"""The published study as a target, with the real Snakemake and the real DVC."""

import shutil

import pytest
from citeaudit.rerun.stages.reference_parts import read_parts
from common import ROOT, shell
from projects import COPYING, GIT, change, code_of, repository, run


@pytest.fixture
def project(tmp_path):
    change(folder := repository(tmp_path / "a project"), **COPYING)
    parts = {"copy": {}, "wrong": {"search": {"methods": ["wrong-passage"]}}, "reference": {"parts": ["copy", "wrong"]}}
    change(folder, presets=parts)
    return folder


def test_one_preset_makes_the_whole_study_whose_tables_then_need_no_cell(project):
    reference = project / "results/reference"
    (project / "docs").mkdir()
    (project / "docs/findings.md.j2").write_text("Of other parts.")
    said = run(project, "snakemake", "--config", "preset=reference")
    assert "were not rebuilt" in said and not (project / "docs/findings.md").exists()
    assert list(read_parts(reference)) == ["copy", "wrong"] and "wrong: scoring" in said
    assert "receipts" not in said and "wrong-passage" in (reference / "report.html").read_text()

    said = run(project, "citeaudit", "run", "reference", "--config", "from=copy", "into=my paper")
    assert "copy: scoring" not in said and list(read_parts(project / "my paper")) == ["copy"]
    assert {path.name for path in (project / "my paper").iterdir()} == {"parts", "tables", "figures", "metrics.json"}

    shutil.rmtree(project / "results/cells")
    held = (table := reference / "tables/search_cells.csv").read_bytes()
    table.write_text("edited")
    run(project, "snakemake", "reference")
    assert table.read_bytes() == held and not list(project.glob("results/cells/[!.]*"))
    assert "Nothing to be done" in run(project, "snakemake", "reference")


@pytest.mark.parametrize(
    ("config", "cause"),
    [(["preset=reference", "limit=2"], "a pilot's scores are not published"), (["add=cpy"], "unknown preset 'cpy'")],
)
def test_a_slip_is_named(project, config, cause):
    assert cause in run(project, "snakemake", "reference", "--config", *config, code=2, PYTHONPATH=code_of(project))


def test_dvc_plans_and_shows_the_published_study_in_a_fresh_clone(tmp_path):
    clone = tmp_path / "clone"
    for name in shell("git", "ls-files", cwd=ROOT).splitlines():
        if not name.startswith("tests/") and (ROOT / name).exists():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    shell(*GIT, "init", cwd=clone)
    planned = run(clone, "dvc", "repro", "--dry", PYTHONPATH=code_of(clone))
    assert planned.index("snakemake --cores all reference") < planned.index("snakemake --cores all cells")
    assert "guided.xquad-en" in run(clone, "dvc", "metrics", "show")
    run(clone, "dvc", "plots", "show")
    assert len(list(clone.glob("dvc_plots/static/*.png"))) == 2
