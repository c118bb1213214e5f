"""The default run checks the machine against replies that are committed."""

import json
from pathlib import Path

from citeaudit.rerun.plan.plan import load_plan
from citeaudit.rerun.stages.expected import write_expected
from citeaudit.rerun.studies import STUDIES
from common import ROOT, edit
from projects import change, plan, publish, rows_of


def test_the_committed_replies_are_those_of_the_quick_preset(monkeypatch):
    """After a change to it, run `make expected`."""
    monkeypatch.chdir(ROOT)
    quick = load_plan(Path("params.yaml"), "quick")
    expected = {json.loads(line)["design"] for line in Path(quick.settings.expected).read_text().splitlines()}
    assert expected == {cell.design for cell in quick.cells if cell.of_kind in STUDIES[cell.study].replies}


def test_it_counts_the_replies_that_came_again_and_is_no_study(stored, capsys):
    change(expected="expected.jsonl", audit_papers=True, guided={"arms": ["none"], "turns": [1]})
    replies = list(map(json.loads, write_expected(Path("params.yaml")).read_text().splitlines()))
    guided = next(reply for reply in replies if "turns1" in reply["cell"])
    edit("expected.jsonl", guided["digest"], "0" * 12)
    publish(plan())
    result = f"reproduced {len(replies) - 1} of {len(replies)} expected replies, token for token"
    page, said = Path("results/stored/report.html").read_text(), capsys.readouterr().out
    assert f"Another machine made the stored cells, and it {result}" in said
    assert "citeaudit verify" in said and result in page and 'class="card"' not in page
    assert [(row["question"], row["found"]) for row in rows_of("machine_check")] == [
        (guided["question"], guided["text"])
    ]

    # With settings of the user's own, it is an ordinary run.
    change(guided={"arms": ["none", "lmfe"]}, search={"runs": []})
    publish(plan())
    assert 'class="card"' in Path("results/stored/report.html").read_text()
    assert "reproduced" not in capsys.readouterr().out
