"""The two examples of docs/own-method.md, as they stand there."""

import re
from pathlib import Path

import pytest
from citeaudit.errors import InputError
from citeaudit.rerun.plan.plan import pin
from citeaudit.rerun.plan.preflight import preflight
from common import ROOT, edit
from projects import change, default_settings, make_missing, plan, publish, records_in, rows_of
from tiny_models import tiny_model

EXAMPLES = re.findall(r"```python\n# (\S+)\n(.+?)```", (ROOT / "docs/own-method.md").read_text(), re.DOTALL)


@pytest.fixture
def project(stored, tmp_path):
    for name, code in EXAMPLES:
        Path(name).write_text(code)
    model = tiny_model("llama", tmp_path)
    change(audit_papers=False, statistics=default_settings().statistics.model_dump(mode="json"))
    change(guided={"runs": [], "turns": [0], "conversation": {"max_tokens": 12}})
    change(search={"runs": [], "judge": "overlap", "independent_judge": None, "writing": {"sentence_tokens": 6}})
    return lambda dataset: [{"dataset": dataset, "model": model}]


def test_a_method_joins_the_grid_and_an_edit_renames_only_its_cells(project):
    methods = ["vanilla", "copy-passage", "wrong-passage", "careful:verified"]
    change(search={"runs": project("sample-asqa"), "methods": methods})
    publish(make_missing())
    [row] = rows_of("comparisons", family="own-methods", metric="citation_recall")
    assert (row["a"], row["b"], row["n"]) == ("vanilla", "careful:verified", "3")
    assert float(rows_of("search_costs", method="careful:verified")[0]["judge_calls"]) > 0
    assert "careful:verified" in Path("results/stored/figures/forest_own-methods.svg").read_text()

    Path("helper.py").write_text("LIMIT = 1\n")
    edit("careful.py", "def verified", "import helper\n\ndef verified")
    assert {cell.labels.method for cell in plan().missing} == {"careful:verified"}
    make_missing()
    Path("helper.py").write_text("LIMIT = 2\n")
    assert {cell.labels.method for cell in plan().missing} == {"careful:verified"}


def test_a_backend_joins_the_grid_with_its_controls_and_causes(project):
    change(guided={"runs": project("sample"), "arms": ["none", "xgrammar", "compact:Backend"]})
    planned = make_missing()
    publish(planned)
    [cell] = [cell for cell in planned.cells if cell.labels.backend == "compact:Backend"]
    assert all(record["text"].startswith('{"response":"'[: len(record["text"])]) for record in records_in(cell.path))
    compared = rows_of("comparisons", family="own-backends", metric="success", b="compact:Backend@0")
    assert [row["a"] for row in compared] == ["none@0", "xgrammar@0"]
    assert rows_of("controls", arm="compact:Backend@0") and rows_of("divergence_pairs", b="compact:Backend")
    edit("compact.py", "False", "True")
    assert [cell.kind for cell in plan().missing] == ["guided", "causes"]


@pytest.mark.parametrize(
    ("name", "code", "cause"),
    [
        ("absent:f", "", "absent.py: no such file"),
        ("mine:g", "f = 1", "no function or class 'g'"),
        ("mine:f", "def", "mine.py, line 1"),
    ],
)
def test_a_slip_is_named_before_any_job(name, code, cause, project):
    Path("mine.py").write_text(code)
    change(search={"runs": project("sample-asqa"), "methods": [name]})
    with pytest.raises(InputError, match=cause):
        preflight(pin(plan()), "search", local=True)
