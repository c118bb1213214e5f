"""The committed cells of each format: every release must analyse them, and make the same ones."""

import json
import shutil
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.records import VerdictsRecord
from citeaudit.rerun.cells.reading import read_cell
from citeaudit.rerun.studies.guided.records import CausesRecord
from citeaudit.rerun.studies.search.records import SearchRecord
from citeaudit.scoring.replies.record import GuidedRecord
from common import STORED, shell
from projects import change, content, flat, make_missing, plan, publish, rows_of
from tiny_models import tiny_model

KINDS = {"guided": GuidedRecord, "causes": CausesRecord, "search": SearchRecord, "verdicts": VerdictsRecord}


@pytest.mark.parametrize(
    "published",
    ["two cells", pytest.param("whole", marks=[pytest.mark.slow, pytest.mark.figures, pytest.mark.cold_start])],
)
def test_stored_cells_are_analysed_with_no_data_no_model_and_no_network(stored, published):
    shutil.rmtree("data")
    if published == "two cells":
        shutil.copytree(STORED.with_name("format-1-part"), "results/reference/parts/xquad-2-turns")
    output = shell("citeaudit", "run", HF_HUB_OFFLINE="1", HF_HOME=str(stored / "no models"))
    assert "generate_" not in output
    then, now = (
        flat(json.loads(path.read_text())) for path in (STORED / "metrics.json", Path("results/stored/metrics.json"))
    )
    assert {key: now[key] for key in then} == then
    for name, columns in {
        "guided_cells": "dataset model backend turns metric value low high n",
        "search_cells": "dataset model method metric value low high n",
        "comparisons": "study dataset model metric a b difference low high p p_holm n verdict",
        "claims": "paper claim evidence verdict reason",
    }.items():
        assert list(rows_of(name)[0])[: len(columns.split())] == columns.split()
    claims = rows_of("claims")
    assert any("were cut off" in row["reason"] for row in claims if row["claim"] == "guided-is-critical")
    assert {row["claim"] for row in claims if row["evidence"] == "rerun"} == {row["claim"] for row in claims}
    assert all(
        float(row["low"]) < float(row["high"])
        for row in rows_of("guided_cells") + rows_of("search_cells")
        if row["value"]
    )
    assert (
        "was run with HuggingFaceTB/SmolLM2-135M-Instruct on 4 questions"
        in Path("results/stored/report.html").read_text()
    )


@pytest.mark.figures
def test_the_derived_tables_and_the_figures_follow_from_the_cells(stored):
    publish(plan())
    suffixes = {path.suffix for path in Path("results/stored/figures").glob("rerun_figure_1.*")}
    assert suffixes == {".svg", ".png", ".pdf", ".txt"}
    cells = {(r["metric"], r["backend"], r["turns"]): float(r["value"] or "nan") for r in rows_of("guided_cells")}
    none_0, none_1, arm_0, arm_1 = (cells["success", arm, turns] for arm in ("none", "xgrammar") for turns in "01")
    effects = [r for r in rows_of("guided_effects") if r["metric"] == "success" and "xgrammar" in r["b"]]
    assert {row["family"]: float(row["difference"]) for row in effects} == {
        "guidance": (arm_0 + arm_1 - none_0 - none_1) / 2,
        "turns": (none_1 + arm_1 - none_0 - arm_0) / 2,
        "interaction": (arm_1 - none_1) - (arm_0 - none_0),
    }
    for row in rows_of("rerun_extrapolation"):
        first, second = (cells["missed_per_query", row[side], row["turns"]] for side in "ab")
        assert float(row["low"]) < float(row["extra_missed"]) == 100_000 * (second - first) < float(row["high"])
    replies = {
        (cell.labels.backend, str(cell.labels.turns)): [r.token_ids for r in read_cell(cell.path, GuidedRecord)[1]]
        for cell in plan().cells
        if cell.kind == "guided"
    }
    for row in rows_of("divergence_pairs"):
        same = [a == b for a, b in zip(replies[row["a"], row["turns"]], replies[row["b"], row["turns"]], strict=True)]
        assert float(row["value"]) == sum(same) / len(same)
    final = {r["metric"]: r["value"] for r in rows_of("search_cells") if r["method"] == "think-cite"}
    last_iteration = [row for row in rows_of("search_iterations") if row["iterations"] == "2"]
    assert last_iteration and all(row["value"] == final[row["metric"]] for row in last_iteration)


def test_no_default_has_moved_under_a_stored_name(stored):
    for cell in plan().cells:
        then, now = (
            flat(read_cell(cell.path, KINDS[cell.kind])[0].settings),
            flat(cell.settings.model_dump(mode="json")),
        )
        assert {key: now[key] for key in then} == then


@pytest.mark.model
@pytest.mark.parametrize(
    ("fixture", "settings"),
    [("format-1", {"guided": {"turns": [1]}, "search": {"methods": ["vanilla"]}}), ("format-1-revision-2", {})],
)
def test_the_code_still_makes_what_its_generation_version_stands_for(fixture, settings, tmp_path, monkeypatch):
    """When this fails on purpose, raise the kind's generation and add a new fixture; leave these as they are."""
    monkeypatch.chdir(shutil.copytree(STORED.with_name(fixture), tmp_path / "project"))
    monkeypatch.setattr("citeaudit.rerun.plan.pins.version", lambda name: plan().pins["libraries"][name])
    change(**settings)
    cells = plan().cells
    assert all(cell.pins["generation"] == {cell.kind: cell.of_kind.generation} for cell in cells)
    then = content(cells)
    shutil.rmtree("results")
    make_missing()
    assert content(cells) == pytest.approx(then, abs=2e-3)


def test_a_cut_or_newer_cell_is_refused(stored):
    path = plan().cells[0].path
    whole = path.read_text()
    for text, cause in (
        (whole[:-20], "damaged"),
        (whole[: whole.rindex("\n{") + 1], "damaged"),
        (whole.replace('"format": 1', '"format": 9', 1), "newer"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=cause):
            read_cell(path, GuidedRecord)


def test_seeds_and_a_judge_of_answers(stored, tmp_path):
    change(guided={"runs": [{"dataset": "sample", "model": tiny_model("llama", tmp_path), "questions": 4}]})
    change(guided={"seeds": [1, 2], "judge": "overlap", "arms": ["xgrammar", "lmfe"], "turns": [1]})
    change(guided={"conversation": {"max_tokens": 24}})
    planned = make_missing()
    publish(planned)
    texts = [
        [r.text for r in read_cell(c.path, GuidedRecord)[1]]
        for c in planned.cells
        if c.kind == "guided" and c.labels.backend == "xgrammar"
    ]
    assert len(texts) == 3 and texts[1] != texts[2]
    judged = [row for row in rows_of("guided_cells") if row["metric"] == "judged_correct"]
    assert {(row["decoding"], row["n"]) for row in judged} == {("greedy", "4"), ("sampled", "4")}
    assert {(row["seeds"], row["backends"]) for row in rows_of("guided_seeds")} == {("2", "2")}


def test_a_tree_of_revision_1_is_analysed_as_that_and_never_made_again(stored):
    publish(plan())
    assert "revision 1 of our search" in Path("results/stored/report.html").read_text()
    next(Path("results/cells/search").glob("*think-cite*")).unlink()
    with pytest.raises(InputError, match=r"no longer made; set search\.tree\.revision to 2"):
        make_missing()
