"""A run that is scored in parts gives the tables of the whole, or is refused."""

import csv
import random
import shutil
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.compare.score_files import read_scores
from citeaudit.rerun.compare.scored import pooled
from citeaudit.rerun.plan.params import load_settings, merged
from citeaudit.rerun.stages.reference_parts import joined, read_parts
from common import ROOT
from projects import COPYING, change, make_missing, plan, rebuild, take_scores

KEPT = Path("kept")
PARTS = {
    "bare": {"guided": {"turns": [0]}, "search": {"runs": []}},
    "taught": {"guided": {"turns": [1]}, "search": {"runs": []}},
    "searched": {"guided": {"runs": []}},
}


def take(preset, folder=KEPT, add=True):
    take_scores(replace(plan(), full=load_settings(Path("params.yaml"), preset)), folder, add)


def tables(folder):
    rebuild(folder)
    return {path.name: path.read_text() for path in folder.glob("tables/*.csv") if path.stem not in ("pins", "origins")}


@pytest.fixture
def in_parts(stored):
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
    assert set(read_parts(KEPT)) == {path.name for path in (KEPT / "parts").iterdir()} == {"stored"}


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


def test_parts_may_be_written_differently_only_on_other_data():
    first = read_parts(ROOT / "results/reference/parts/asqa-1")["asqa-1"]
    search = first.settings.search

    def citing_otherwise(dataset):
        runs = [search.runs[0].model_copy(update={"dataset": dataset})]
        own = search.model_copy(update={"runs": runs, "writing": search.writing.model_copy(update={"citing": "first"})})
        return replace(first, settings=first.settings.model_copy(update={"search": own}), scored=[])

    assert len(joined([first, citing_otherwise("qampari")]).scored) == len(first.scored)
    with pytest.raises(InputError, match=r"differ in search\.writing on asqa"):
        joined([first, citing_otherwise("asqa")])


def test_a_part_of_the_release_opens_and_a_gap_that_its_bound_may_have_made_decides_nothing(tmp_path):
    """Two cells of xquad-2-turns, as commit f873415 stored them."""
    found = tables(shutil.copytree(ROOT / "tests/fixtures/format-1-part", tmp_path / "part"))

    def rows(table, **wanted):
        return [row for row in csv.DictReader(found[table].splitlines()) if wanted.items() <= row.items()]

    wrong_ids = {"family": "backends-differ", "metric": "false_positives_per_reference"}
    [gap], [ruling] = rows("comparisons.csv", **wrong_ids), rows("claims.csv", **wrong_ids)
    assert (gap["verdict"], float(gap["difference"])) == ("lower", pytest.approx(-17 / 232))
    assert ruling["verdict"] == "inconclusive" and "bound" in ruling["reason"]


def test_a_part_of_the_release_joins_one_of_today():
    old = read_parts(ROOT / "tests/fixtures/format-1-part")["xquad-2-turns"]
    [new] = read_parts(ROOT / "results/reference/parts/unbounded-2-turns").values()
    cells = [(cell.labels, cell.questions) for cell in joined([old, new]).scored]
    assert cells == [(cell.labels, cell.questions) for cell in old.scored + new.scored]
    assert {labels.dataset for labels, _ in cells} == {"xquad-en", "xquad-en-unbounded"}


def asking(**questions):
    run = load_settings(Path("params.yaml")).search.runs[0].model_dump()
    return {"search": {"runs": [run | {"questions": None} | questions]}}


@pytest.fixture
def by_question(stored):
    """Takes a part of a run with no model, after making its cells."""

    def made(preset, folder=KEPT):
        change(preset=preset)
        make_missing()
        take(preset, folder)

    change(**merged(COPYING, {"search": {"methods": ["copy-passage", "wrong-passage"], "timing": {"questions": 0}}}))
    change(presets={"all": asking(), "first": asking(questions=2), "last": asking(offset=2)})
    return made


def test_parts_of_different_questions_give_the_tables_of_the_whole(by_question):
    by_question("last")
    by_question("first")
    by_question("all", whole := Path("whole"))
    expected = tables(whole)
    assert {row["n"] for row in csv.DictReader(expected["search_cells.csv"].splitlines())} == {"3"}
    assert tables(KEPT) == expected


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (asking, "both hold the cell sample-asqa .* on some of the same questions"),
        (lambda: asking(offset=1, questions=2), "on some of the same questions"),
        (lambda: asking(offset=2, questions=1, methods=["copy-passage"]), r"on different questions \(3 and 2\)"),
        (lambda: asking(offset=99), "offset is 99, which leaves none of the"),
    ],
)
def test_questions_asked_twice_or_not_of_every_method_are_refused(by_question, other, cause):
    by_question("first")
    change(presets={"other": other()})
    with pytest.raises(InputError, match=cause):
        by_question("other")
    assert set(read_parts(KEPT)) == {"first"}


@pytest.mark.parametrize("seed", range(5))
def test_a_cell_cut_anywhere_is_pooled_to_itself(seed):
    cells = read_scores(ROOT / "results/reference/parts/asqa-1/scores")
    whole, draw = next(cell for cell in cells if cell.labels.method == "think-cite"), random.Random(seed)
    ids = whole.views["final"]["em_recall"].ids
    pieces = []
    for start, end in pairwise([0, *sorted(draw.sample(range(1, len(ids)), 3)), len(ids)]):
        scores = {
            view: {
                name: one.only(own)
                for name, one in samples.items()
                if (own := [n for n in ids[start:end] if n in one.ids])
            }
            for view, samples in whole.views.items()
        }
        pieces.append(replace(whole, views=scores, notes={"offset": start, "cut": end - start}))
    draw.shuffle(pieces)
    found = pooled(pieces, ["cut"])
    assert found.notes["cut"] == len(ids)
    for view, samples in whole.views.items():
        assert {name: (one.ids, list(one.numerators), list(one.denominators)) for name, one in samples.items()} == {
            name: (one.ids, list(one.numerators), list(one.denominators)) for name, one in found.views[view].items()
        }
