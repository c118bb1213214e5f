"""The real Snakemake and the real DVC, on a copy of this repository."""

import re
import shutil
from pathlib import Path

import pytest
from conftest import ROOT, STORED, edit, shell

pytestmark = pytest.mark.model
GIT = ("git", "-c", "user.name=test", "-c", "user.email=test@example.invalid")


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    for name in ("workflow", "data/papers"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(STORED, folder, dirs_exist_ok=True)
    for name in (
        "Snakefile",
        "dvc.yaml",
        ".gitignore",
        ".dvcignore",
        ".dvc/config",
        ".dvc/.gitignore",
        "results/.gitignore",
        "data/judges.csv",
    ):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(ROOT / name, folder / name)
    # Small and quick: one turn count, two arms, and no audit to draw.
    edit(folder / "params.yaml", "seed: 0", "seed: 0\npin_automatically: true\naudit_papers: false")
    edit(folder / "params.yaml", "  turns:\n  - 0\n", "  turns:\n")
    edit(folder / "params.yaml", "  - xgrammar\n  - lmfe\n  - grounded\n", "")
    shell(*GIT, "init", cwd=folder)
    return folder


def run(folder, *command, code=0):
    return shell(
        *command,
        cwd=folder,
        code=code,
        PYTHONPATH=str(folder / "workflow"),
        DVC_SITE_CACHE_DIR=str(folder.parent / "dvc"),
    )


def made(output):
    return sorted(re.findall(r"output: results/cells/(\w+)/\S+?Instruct_(\S+)_\w{16}\.jsonl", output))


def snakemake(folder, *arguments):
    return run(folder, "snakemake", "--cores", "all", *arguments)


def test_snakemake_and_dvc_share_one_dag(project):
    report = project / "results/stored/report.html"
    edit(project / "params.yaml", "  - none\n", "  - none\n  - llguidance\n")
    assert made(snakemake(project)) == [("causes", "turns1"), ("guided", "llguidance_turns1")]
    assert made(run(project, "dvc", "repro")) == []

    edit(project / "params.yaml", "  - vanilla\n", "  - vanilla\n  - copy-passage\n")
    assert [kind for kind, _ in made(run(project, "dvc", "repro"))] == ["search", "verdicts", "verdicts"]
    assert "copy-passage" in report.read_text()
    assert "Nothing to be done" in snakemake(project)
    assert "copy-passage.citation_recall" in run(project, "dvc", "metrics", "show")

    # Going back finds the old cells, and must not keep the newer report.
    edit(project / "params.yaml", "  - copy-passage\n", "")
    assert made(snakemake(project)) == [] and "copy-passage" not in report.read_text()


def test_a_changed_prompt_leaves_no_old_result_in_a_fresh_clone(project):
    snakemake(project)
    shell(*GIT, "add", "--force", "--", ".", ":!.snakemake", cwd=project)
    shell(*GIT, "commit", "-m", "Results and all", cwd=project)
    shell(*GIT, "clone", project, clone := project.parent / "clone")
    before = (clone / "results/stored/metrics.json").read_text()
    edit(clone / "params.yaml", "Answer the query", "Say only the word no. Do not answer the query")
    assert made(snakemake(clone)) == [("guided", "none_turns1")]
    assert (clone / "results/stored/metrics.json").read_text() != before


def test_a_changed_metric_figure_rule_or_timestamp_generates_nothing(project):
    snakemake(project)
    edit(project / "workflow/citeaudit/guided/scores.py", '"tokens": len(record.token_ids)', '"tokens": 12345')
    edit(project / "workflow/citeaudit/report/figures.py", "#0072B2", "#123456")
    edit(project / "workflow/rules/cells.smk", '"{JOB} ', '"true; {JOB} ')
    (project / "data/guided.json").touch()
    assert made(snakemake(project)) == []
    assert '"tokens": 12345' in (project / "results/stored/metrics.json").read_text()
    assert "#123456" in (project / "results/stored/figures/rerun_figure_1.svg").read_text()


def test_the_audit_target_needs_no_cell(project):
    shutil.rmtree(project / "results/cells")
    edit(project / "params.yaml", "audit_papers: false", "")
    assert made(snakemake(project, "audit")) == []
    assert (project / "results/stored/tables/claims.csv").read_text().count(",published,") == 17
    figures = {path.stem for path in (project / "results/stored/figures").glob("*.pdf")}
    assert figures == {"table-3", "backends-differ", "extrapolation", "every-part-helps"}
    assert "has not been run yet" in (project / "results/stored/report.html").read_text()


def test_a_slip_stops_snakemake_before_any_job(project):
    edit(project / "params.yaml", "  - none\n", "  - xgramar\n")
    output = run(project, "snakemake", "--cores", "all", code=2)
    assert "guided.arms.0" in output and "'xgrammar'" in output and "Traceback" not in output
    assert not Path(project, "results/logs").exists()


def test_the_quick_preset_plans_a_job_a_cell_with_its_resources(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    output = shell("citeaudit", "run", "--dry-run", cwd=tmp_path, HF_HUB_OFFLINE="1")
    assert re.search(r"guided_cell +18\n", output) and re.search(r"search_cell +11\n", output)
    assert "gpu=0, mem_mb=" in output and not (tmp_path / "pins.yaml").exists()
