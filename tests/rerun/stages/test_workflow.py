"""The real Snakemake and the real DVC, on a copy of this repository."""

import re
import shutil
from pathlib import Path

import pytest
from common import ROOT, STORED, edit, shell
from projects import COPYING, GIT, change, code_of, repository, run, without_models

pytestmark = pytest.mark.usefixtures("scripted")


@pytest.fixture
def project(tmp_path):
    return repository(tmp_path / "a project")


def cells_of(folder):
    return set(folder.glob("results/cells/[!.]*/*.jsonl"))


def made(folder, *command, **environment):
    """The kind and the labels of each cell that the command adds."""
    before = cells_of(folder)
    run(folder, *command, **environment)
    return sorted((p.parent.name, re.search(r"Instruct_(\S+)_\w{16}", p.name)[1]) for p in cells_of(folder) - before)


def snakemake(folder, *arguments):
    return run(folder, "snakemake", "--cores", "all", *arguments)


@pytest.mark.model
@pytest.mark.usefixtures("judged_by_overlap")
def test_snakemake_and_dvc_share_one_dag(project):
    report = project / "results/stored/report.html"
    change(project, guided={"arms": ["none", "llguidance"]})
    assert made(project, "snakemake") == [("causes", "turns1"), ("guided", "llguidance_turns1")]
    assert made(project, "dvc", "repro") == []

    change(project, search={"methods": ["think-cite", "vanilla", "copy-passage"]})
    assert [kind for kind, _ in made(project, "dvc", "repro")] == ["search", "verdicts", "verdicts"]
    assert "copy-passage was not run" not in report.read_text()
    assert "Nothing to be done" in snakemake(project)
    assert "copy-passage.citation_recall" in run(project, "dvc", "metrics", "show")

    # Going back finds the old cells, and must not keep the newer report.
    change(project, search={"methods": ["think-cite", "vanilla"]})
    assert made(project, "snakemake") == [] and "copy-passage was not run" in report.read_text()


@pytest.mark.model
def test_a_changed_prompt_leaves_no_old_result_in_a_fresh_clone(project):
    snakemake(project)
    shell(*GIT, "add", "--force", "--", ".", ":!.snakemake", cwd=project)
    shell(*GIT, "commit", "-m", "Results and all", cwd=project)
    shell(*GIT, "clone", project, clone := project.parent / "clone")
    before = (clone / "results/stored/metrics.json").read_text()
    change(clone, guided={"conversation": {"user": "{q} {ctx} Say only the word no."}})
    assert made(clone, "snakemake") == [("guided", "none_turns1")]
    assert (clone / "results/stored/metrics.json").read_text() != before


def test_a_changed_metric_figure_rule_or_timestamp_generates_nothing(project):
    change(project, search={"runs": []})
    run(project, "snakemake", PYTHONPATH=code_of(project))
    edit(project / "workflow/citeaudit/scoring/replies/scores.py", '"tokens": record.tokens', '"tokens": 12345')
    edit(project / "workflow/citeaudit/rerun/report/figures.py", "#0072B2", "#123456")
    edit(project / "workflow/rules/generate.smk", '"{params.job} ', '"true; {params.job} ')
    (project / "data/guided.json").touch()
    assert made(project, "snakemake", STAND_INS="", PYTHONPATH=code_of(project)) == []
    assert '"tokens": 12345' in (project / "results/stored/metrics.json").read_text()
    assert "#123456" in (project / "results/stored/figures/rerun_figure_1.svg").read_text()


def test_the_audit_target_needs_no_cell(project):
    shutil.rmtree(project / "results/cells")
    change(project, audit_papers=True)
    assert made(project, "snakemake", "audit") == []
    assert (project / "results/stored/tables/claims.csv").read_text().count(",published,") == 21
    figures = {path.stem for path in (project / "results/stored/figures").glob("*.pdf")}
    assert figures == {"table-3", "backends-differ", "extrapolation", "every-part-helps"}
    assert "has not been run yet" in (project / "results/stored/report.html").read_text()


def test_a_slip_stops_snakemake_before_any_job(project):
    change(project, guided={"arms": ["xgramar"]})
    output = run(project, "snakemake", "--cores", "all", code=2)
    assert "guided.arms.0" in output and "'xgrammar'" in output and "Traceback" not in output
    assert not Path(project, "results/logs").exists()


def test_the_quick_preset_plans_its_jobs_with_its_resources(tmp_path):
    shutil.copy(ROOT / "params.yaml", tmp_path)
    output = shell("citeaudit", "run", "--dry-run", cwd=tmp_path, HF_HUB_OFFLINE="1")
    assert re.search(r"generate_guided +\d\n", output) and re.search(r"store_replies +\d+\n", output)
    assert "gpu=0" in output and "mem_mb=3500" in output and not (tmp_path / "pins.yaml").exists()


def test_a_laptop_rebuilds_the_report_from_a_remote_without_a_model(project):
    run(project, "dvc", "remote", "add", "--default", "store", project.parent / "remote")
    run(project, "dvc", "repro")
    run(project, "dvc", "push")
    shell(*GIT, "add", ".", cwd=project)
    shell(*GIT, "commit", "-m", "A run", cwd=project)
    shell(*GIT, "clone", project, laptop := project.parent / "laptop")
    assert not (laptop / "results/cells").exists()
    run(laptop, "dvc", "pull")
    shutil.rmtree(laptop / "results/stored")
    no_models = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(laptop / "no models")}
    output = run(
        laptop, "dvc", "repro", "--force", **no_models, PYTHONPATH=without_models(project.parent / "libraries")
    )
    assert "Generating" not in output and "Wrote results/stored/report.html" in output
    assert len({(folder / "results/stored/metrics.json").read_text() for folder in (project, laptop)}) == 1


def test_a_finished_cell_outlives_dvcs_checkouts_and_one_that_the_user_deletes_does_not(project):
    def cells():
        return {path: path.read_bytes() for path in project.glob("results/cells/[!.]*/*.jsonl")}

    change(project, **COPYING)
    change(project, presets={"other": {"search": {"methods": ["wrong-passage"]}}})
    identity = {f"GIT_{who}_{what}": "test" for who in ("AUTHOR", "COMMITTER") for what in ("NAME", "EMAIL")}
    run(project, "dvc", "repro")
    shell(*GIT, "add", ".", cwd=project)
    shell(*GIT, "commit", "-m", "A run", cwd=project)
    locked = cells()
    snakemake(project, "cells", "--config", "preset=other")
    finished = cells()
    assert len(finished) == len(locked) + 2
    assert "Generating" not in run(project, "dvc", "exp", "run", **identity) and cells() == finished

    shell(*GIT, "checkout", "HEAD", "dvc.lock", cwd=project)
    run(project, "dvc", "checkout", "--force")
    assert "Nothing to be done" in snakemake(project, "cells", "--config", "preset=other") and cells() == finished

    next(project.glob("results/cells/verdicts/*wrong-passage*")).unlink()
    assert [kind for kind, _ in made(project, "snakemake", "cells", "--config", "preset=other")] == ["verdicts"]


@pytest.mark.model
def test_both_studies_run_offline_after_fetch(project):
    mirror = shutil.copytree(STORED / "data", project.parent / "mirror")
    shutil.rmtree(project / "results/cells")
    (project / "data/sources.yaml").write_text("guided.json: {hub: made/up}\nasqa.json: {hub: made/up}\n")
    change(
        project,
        datasets={
            name: {"path": None, "source": file}
            for name, file in (("sample", "guided.json"), ("sample-asqa", "asqa.json"))
        },
        guided={"conversation": {"max_tokens": 8}},
        search={"methods": ["vanilla"], "judge": "overlap", "independent_judge": None},
        pin_automatically=False,
    )
    run(project, "snakemake", "--cores", "1", "fetch", CITEAUDIT_MIRROR=str(mirror))
    shutil.rmtree(mirror)
    cells = made(project, "snakemake", "cells", HF_HUB_OFFLINE="1")
    assert [kind for kind, _ in cells] == [
        "guided",
        "search",
        "verdicts",
    ]


@pytest.mark.slow
def test_a_model_that_was_never_fetched_is_downloaded_and_then_needs_no_network(project):
    change(project, guided={"conversation": {"max_tokens": 8}}, search={"runs": []})
    hub = {"HF_HUB_CACHE": str(project.parent / "models"), "STAND_INS": ""}
    run(project, "snakemake", "--cores", "1", "fetch", **hub)
    assert made(project, "snakemake", "cells", HF_HUB_OFFLINE="1", **hub) == [("guided", "none_turns1")]
