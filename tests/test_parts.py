"""A run that is scored in parts gives the tables of the whole, or is refused."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.pipeline import reference
from citeaudit.pipeline.reference_parts import joined, read_parts
from citeaudit.planning.params import load_settings
from projects import change, plan

KEPT = Path("kept")
PARTS = {
    "bare": {"guided": {"turns": [0]}, "search": {"runs": []}},
    "taught": {"guided": {"turns": [1]}, "search": {"runs": []}},
    "searched": {"guided": {"runs": []}},
}


def take(preset, folder=KEPT, add=True):
    reference.take_scores(replace(plan(), full=load_settings(Path("params.yaml"), preset)), folder, add, workers=1)


def tables(folder):
    reference.rebuild(folder, workers=1)
    return {path.name: path.read_text() for path in folder.glob("tables/*.csv") if path.stem not in ("pins", "origins")}


@pytest.fixture
def in_parts(stored, monkeypatch):
    monkeypatch.setattr(reference, "write_figures", lambda *_: None)
    change(presets=PARTS)
    for preset in PARTS:
        take(preset)


def test_parts_give_the_tables_of_the_whole_with_no_cell_at_hand(in_parts):
    take("stored", whole := Path("whole"))
    # As a run was stored before it could have parts.
    flat = Path(shutil.copytree(whole / "parts/stored", "flat"))
    shutil.rmtree("results/cells")
    expected = tables(flat)
    assert "none@1" in expected["comparisons.csv"] and "think-cite" in expected["search_cells.csv"]
    assert tables(KEPT) == expected


def test_a_part_replaces_its_own_scores_and_a_whole_run_replaces_all(in_parts):
    take("bare")
    assert set(read_parts(KEPT)) == set(PARTS)
    with pytest.raises(InputError, match="the parts bare and stored both hold the cell sample"):
        take("stored")
    assert set(read_parts(KEPT)) == set(PARTS)
    take("stored", add=False)
    assert set(read_parts(KEPT)) == {"stored"}


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ({"dtype": "bfloat16"}, "dtype"),
        ({"seed": 1}, "seed"),
        ({"guided": {"extractor": "json"}}, "guided.extractor"),
        ({"guided": {"conversation": {"passages": 3}}}, "guided.conversation on sample"),
        ({"statistics": {"margins": {"success": 0.3}}}, "statistics.margins"),
        ({"datasets": {"sample": {"encoding": "cp1254"}}}, "datasets.sample"),
    ],
)
def test_parts_that_were_made_differently_are_refused(in_parts, other, cause):
    change(KEPT / "parts/taught", **other)
    with pytest.raises(InputError, match=f"the parts bare and taught differ in {cause}"):
        joined(list(read_parts(KEPT).values()))


def test_parts_on_other_questions_or_another_revision_are_refused(in_parts):
    run = load_settings(KEPT / "parts/taught/params.yaml").guided.runs[0]
    pins = KEPT / "parts/taught/provenance.json"
    pins.write_text(pins.read_text().replace(plan().pins["models"][run.model], "another"))
    with pytest.raises(InputError, match=f"differ in the pin of {run.model}"):
        joined(list(read_parts(KEPT).values()))
    change(KEPT / "parts/taught", guided={"runs": [run.model_dump() | {"questions": 99}]})
    with pytest.raises(InputError, match="differ in the questions of sample"):
        joined(list(read_parts(KEPT).values()))
