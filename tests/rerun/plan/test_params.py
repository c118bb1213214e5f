import shutil
from hashlib import sha256
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.files import read_yaml, write_yaml
from citeaudit.rerun.plan import params, pins
from citeaudit.rerun.plan.params import load_settings
from citeaudit.rerun.plan.plan import load_plan, saved
from citeaudit.rerun.plan.preflight import preflight
from citeaudit.rerun.stages.generate import run_task
from citeaudit.rerun.studies.search.settings import TreeSettings
from common import MODEL, ROOT, edit
from projects import change, copy_settings, default_settings, plan, planned_by_snakemake
from reference_run import parts


def put(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("mine")
    return [folder / name for name in names]


def test_a_damaged_note_of_a_models_checksum_renames_no_cell(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [weights] = put(tmp_path, "model.safetensors")
    right = pins._remembered_digest(weights, remember=True)
    [note] = tmp_path.glob("results/cache/digests/*")
    for damage in (b"", b"\xff", b"0" + note.read_bytes()[1:]):
        note.write_bytes(damage)
        assert pins._remembered_digest(weights, remember=True) == right


def family(**changes):
    return {"statistics": {"families": {"backends-differ": changes}}}


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ({"guided": {"arms": ["none", "outlnes"]}}, ["guided.arms.1", "'outlnes'", "'xgrammar'", "module:name"]),
        ({"guided": {"conversation": {"max_tokns": 9}}}, ["guided.conversation", "'max_tokns'", "max_tokens"]),
        ({"presets": {"real": {"guided": {"conversation": {"sentenses": 1}}}}}, ["presets.real", "'sentenses'"]),
        ({"preset": "quik"}, ["'quik'", "quick"]),
        ({"guided": {"runs": [{"dataset": "sampel", "model": "m"}]}}, ["guided.runs", "'sampel'", "statutes"]),
        ({"search": {"generation_reward": {"form": "printed"}}}, ["generation_reward.form", "zero", "telescoping"]),
        ({"search": {"sweeps": {"form": ["printed"]}}}, ["sweeps.form", "zero"]),
        ({"guided": {"turns": [0, 3]}}, ["holds out only 2"]),
        (family(pairs=[["lmfe", "xgramar"]]), ["backends-differ", "'xgramar'"]),
        (family(metrics=["sucess"]), ["'sucess'", "success"]),
        ({"search": {"writing": {"prompts": {"cite": {"user": "{sentense}"}}}}}, ["prompts.cite", "{sentense}"]),
        ({"format": 3}, ["format", "reads 2, not 3"]),
    ],
)
def test_a_slip_gets_one_message_with_the_key_and_what_is_allowed(slip, named, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "params.yaml", "params.yaml")
    change(**slip)
    with pytest.raises(InputError) as refused:
        plan()
    assert all(part in str(refused.value) for part in named) and "\n" not in str(refused.value), refused.value


@pytest.mark.parametrize(
    ("file", "old", "new", "missing"),
    [
        ("params.yaml", "batch: 24", "batch: 2", {}),
        ("params.yaml", "extractor: tag", "extractor: json", {}),
        ("params.yaml", "rules: alce", "rules: strict", {}),
        ("params.yaml", "  - grounded\n", "  - grounded\n  - outlines\n", {"guided": 2, "causes": 2}),
        ("params.yaml", "seeds: []", "seeds: [1]", {"guided": 8}),
        ("params.yaml", "Answer the query", "Answer this query", {"guided": 8, "causes": 2}),
        ("params.yaml", "exploration: 0.2", "exploration: 0.3", {"search": 1, "verdicts": 2}),
        ("params.yaml", "Which passages", "What passages", {"search": 2, "verdicts": 4}),
        ("params.yaml", "dtype: float32", "dtype: bfloat16", {"guided": 8, "causes": 2, "search": 2, "verdicts": 4}),
        ("data/asqa.json", "Edda", "Emma", {"search": 2, "verdicts": 4}),
        ("pins.yaml", "lm-format-enforcer: 0.11.3", "lm-format-enforcer: 0.11.4", {"guided": 2, "causes": 2}),
    ],
)
def test_a_change_renames_exactly_the_cells_that_it_decides(file, old, new, missing, stored):
    edit(file, old, new)
    kinds = [cell.kind for cell in plan().missing]
    assert {kind: kinds.count(kind) for kind in kinds} == missing


def test_a_job_under_other_versions_stops_and_only_a_dry_run_takes_no_pins(stored):
    edit("pins.yaml", "bm25s: ", "bm25s: 0.0.0-")
    with pytest.raises(InputError, match=r"bm25s is .* but pinned at 0\.0\.0.*citeaudit pin"):
        run_task(plan(), plan().tasks[0])
    Path("pins.yaml").unlink()
    assert planned_by_snakemake().cells[0].pins["models"] == {MODEL: "unpinned"}
    with pytest.raises(InputError, match="citeaudit pin"):
        preflight(plan(), "guided", local=True)
    assert not Path("pins.yaml").exists()


@pytest.mark.model
def test_automatic_pins_move_only_when_a_cell_must_be_made(stored, monkeypatch, capsys):
    edit("params.yaml", "seed: 0", "seed: 0\npin_automatically: true")
    monkeypatch.setattr("citeaudit.rerun.plan.pins.version", lambda name: "99")
    assert planned_by_snakemake().missing == []
    plan().cells[0].path.unlink()
    before = Path("pins.yaml").read_text()
    planned = planned_by_snakemake()
    assert planned.pins["libraries"]["torch"] == "99" and Path("pins.yaml").read_text() == before
    saved(planned)
    assert "torch 99 (was 2.13.0)" in capsys.readouterr().err


def test_a_model_folder_is_pinned_by_its_content(stored):
    Path("model").mkdir()
    edit("params.yaml", f"model: {MODEL}", "model: model")
    names = set()
    for middle in (b"a", b"b"):
        Path("model/weights").write_bytes(bytes(2**21) + middle + bytes(2**21))
        names.add(plan().cells[0].name)
    assert len(names) == 2


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("guided: {turn: [1]}", "unknown key 'turn'"),
        ("extends: mine", "cannot extend 'mine'"),
        ("- 1", "keys with values"),
    ],
)
def test_a_slip_in_any_of_the_projects_presets_names_its_file(text, named, tmp_path):
    (tmp_path / "presets").mkdir()
    (tmp_path / "presets/mine.yaml").write_text(text)
    with pytest.raises(InputError, match=rf"presets/mine\.yaml: .*{named}"):
        load_settings(Path(shutil.copy(ROOT / "params.yaml", tmp_path)))


def test_each_layer_wins_over_the_one_before(tmp_path):
    path = copy_settings(tmp_path)
    (tmp_path / "presets/mine.yaml").write_text("extends: quick\nseed: 2\nguided: {turns: [1], shards: 2}")
    change(tmp_path, seed=1, dtype="float16", presets={"mine": {"guided": {"shards": 3}}})
    change(tmp_path, statistics={"families": {"grounding": None}}, guided={"conversation": {"system": "Mine."}})
    found = load_settings(path, "mine")
    assert (found.dtype, found.seed, found.guided.turns, found.guided.shards) == ("float16", 2, [1], 3)
    assert found.guided.runs[0].dataset == "sample" and found.guided.conversation.system == "Mine."
    assert "grounding" not in found.statistics.families and "turns-help" in found.statistics.families
    write_yaml(stored := tmp_path / "stored.yaml", found.as_params(), "As a part keeps them.")
    assert load_settings(stored) == found


def test_the_defaults_are_the_design_of_the_reference_run_with_no_bound():
    default, reference = default_settings(), {name: part.settings for name, part in parts().items()}
    uncut = reference["unbounded-0-turns"].guided.conversation.model_copy(update={"sentences": None, "max_tokens": 320})
    assert default.guided.conversation == uncut
    for key in ("tree", "writing", "judge", "generation_reward", "rerank_samples"):
        assert getattr(default.search, key) == getattr(reference["asqa-1"].search, key)
    assert TreeSettings() == default.search.tree


def test_the_released_params_still_name_the_same_cells(tmp_path, monkeypatch):
    """The digest is of the names that commit f873415 gives, in a folder with no pins."""
    monkeypatch.chdir(tmp_path)
    released = read_yaml(path := ROOT / "tests/fixtures/format-1-params.yaml")
    names = []
    for preset, own in released["presets"].items():
        monkeypatch.setattr(params, "read_yaml", lambda _, one={preset: own}: released | {"presets": one})
        names += [cell.name for cell in load_plan(path, preset).cells]
    assert sha256(" ".join(sorted(names)).encode()).hexdigest()[:16] == "7a75c9fb8fefbc51"
