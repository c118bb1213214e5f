"""The openai engine and `run --server`, against a mock server on loopback."""

import csv
import traceback
from pathlib import Path

import pytest
from citeaudit.cli.servers import Servers
from citeaudit.engines.base import Runtime
from citeaudit.engines.canary import EngineFault
from citeaudit.engines.openai.engine import OpenAiEngine
from citeaudit.engines.serving import Serving
from citeaudit.errors import InputError
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.studies.search.answering import models_for
from common import KEY, MODEL, ROOT, shell
from projects import change, content, make_missing, plan, records_in
from serving import engine_for, hello, serve


def test_a_flaky_server_loses_nothing(server, stored):
    serve(server, timeout=1)
    cells = make_missing().cells
    undisturbed = content(cells)
    for cell in cells:
        cell.path.unlink()
    server.faults = [None, None, 429, 500, "hang", "drop", None, 503, 429]
    make_missing()
    assert not server.faults and content(cells) == undisturbed
    served = read_header(cells[1].path).details["served"]["mock"]
    assert served["declared"]["backend"] == "xgrammar" and served["reported"] == {"owned_by": "tests"}


def test_a_lost_server_fails_the_job_and_keeps_its_finished_batches(server, stored):
    serve(server, retries=0, concurrency=1)
    server.faults = [None] * 6 + [500] * 4
    with pytest.raises(EngineFault, match="500"):
        make_missing()
    assert len(plan().missing) == 2
    server.faults, server.requests = [], []
    records = [record for cell in make_missing().cells for record in records_in(cell.path)]
    # Two canaries again, and all but the four replies of the first batch.
    assert len(server.requests) == 2 + len(records) - 4 and not any(record["error"] for record in records)


@pytest.mark.parametrize(
    ("manner", "cause"), [("ignores", "xgrammar failed: .* ignored the schema"), ("empty", "empty")]
)
def test_the_canary_keeps_a_false_arm_from_becoming_a_result(manner, cause, server, stored):
    serve(server)
    server.manner = manner
    with pytest.raises(EngineFault, match=cause):
        make_missing()
    assert not list(Path("results/cells").rglob("*mock*"))


def test_requests_at_once_are_bounded_and_keep_their_order(server):
    server.pause = 0.05
    replies = engine_for(server, concurrency=3).generate([hello(number) for number in range(12)])
    assert [reply.text.split()[-1] for reply in replies] == list(map(str, range(12)))
    assert 1 < server.most_at_once <= 3


def test_the_key_reaches_the_server_and_nothing_else(server):
    server.faults, server.reason = [400], "This model's maximum context length is 8192 tokens"
    [refused] = engine_for(server).generate([hello()])
    assert server.requests[0]["key"] == f"Bearer {KEY}" and refused.finish == "error" and KEY not in refused.error
    for status in (400, 401, 500):
        server.faults, server.reason = [status], "Billing hard limit has been reached"
        with pytest.raises(EngineFault) as fault:
            engine_for(server, retries=0).generate([hello()])
        assert KEY not in "".join(traceback.format_exception(fault.value))


def test_a_refused_call_is_tried_again_by_a_later_run(server, tmp_path):
    runtime = Runtime(serving={"mock": Serving(engine="openai", url=server.url)}, cache=tmp_path)
    server.faults, server.reason = [400], "The prompt is too long"
    finishes = [models_for(runtime)[0]("mock").generate([hello()])[0].finish for _ in range(3)]
    assert finishes == ["error", "stop", "stop"] and len(server.requests) == 2


def test_a_batch_over_many_cells_is_stored_before_the_next_is_asked(server, stored, monkeypatch):
    monkeypatch.setattr("citeaudit.rerun.studies.guided.jobs._REPLIES_A_BATCH", 2)
    serve(server)
    change(guided={"timing": {"questions": 0}})
    sizes, generate = [], OpenAiEngine.generate
    monkeypatch.setattr(OpenAiEngine, "generate", lambda self, asked: sizes.append(len(asked)) or generate(self, asked))
    assert not make_missing().missing and max(sizes) == 2


def test_an_address_with_a_secret_is_refused_without_repeating_it(stored):
    change(models={"m": {"engine": "openai", "url": f"http://user:{KEY}@localhost/v1"}})
    with pytest.raises(InputError, match="no user, password") as refused:
        plan()
    assert KEY not in str(refused.value)


def test_a_served_model_can_be_the_searchs_policy(server, stored):
    search = {"runs": [{"dataset": "sample-asqa", "model": "mock"}], "methods": ["no-generation-reward"]}
    change(
        models={"mock": {"engine": "openai", "url": server.url}},
        guided={"runs": []},
        search=search | {"judge": "overlap", "independent_judge": None, "tree": {"revision": 2}},
    )
    for record in records_in(make_missing().cells[0].path):
        assert record["answers"][-1]["output"].endswith("[1].") and record["answers"][-1]["costs"]["policy"]["calls"]


@pytest.mark.model
def test_run_with_one_server_replays_the_other_arms_and_says_how_to_serve_them(server, tmp_path):
    options = ["--server", server.url, "--tokenizer", MODEL, "--turns", "0", "--questions", "3"]
    output = shell("citeaudit", "run", "--data", ROOT / "data/sample/guided.json", *options, cwd=tmp_path)
    assert "vllm serve mock --structured-outputs-config.backend outlines" in output and "LmfeProcessor" in output
    tables = tmp_path / "results/own-guided/tables"
    cells, replays = (
        list(csv.DictReader((tables / name).open())) for name in ("guided_cells.csv", "interventions.csv")
    )
    assert {row["backend"] for row in cells} == {"none", "xgrammar", "grounded"}
    assert {row["backend"]: row["value"] for row in replays} == dict.fromkeys(["outlines", "lmfe", "llguidance"], "1.0")
    assert "as declared" in (tables.parent / "report.html").read_text()
    assert not any(KEY.encode() in path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--server", "xgramar={}"], "allowed: outlines"),
        (["--server", "{}", "--server", "{}"], "two addresses"),
        (["--server", "{}", "--model", "other"], "serves: mock"),
        (["--server", "localhost"], "such as http"),
    ],
)
def test_a_slip_in_the_server_options(options, cause, server, cli):
    filled = [option.format(server.url) for option in options]
    assert cause in cli("run", "--data", ROOT / "data/sample/guided.json", *filled, code=2)


def test_a_further_server_is_given_a_port_that_none_of_the_users_has():
    urls = {"xgrammar": "http://localhost:8000/v1", "outlines": "http://localhost:8001/v1"}
    _, command = Servers("mock", Serving(engine="openai", urls=urls), []).advice(["xgrammar", "outlines", "lmfe"])
    assert "--port 8002 " in command
