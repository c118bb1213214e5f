"""A model that is swapped behind one address and name is another model, for cells and for verdicts."""

import json
from pathlib import Path

import pytest
from citeaudit.engines.identity import ModelChanged
from citeaudit.errors import InputError
from citeaudit.files import read_yaml, write_yaml
from citeaudit.rerun.cells.parts import Parts
from citeaudit.rerun.cells.reading import read_header
from citeaudit.rerun.plan.plan import ask_afresh, pin
from citeaudit.rerun.plan.preflight import diagnose
from citeaudit.rerun.stages.generate import run_task
from common import ROOT, shell, write_lines
from mock_server import MockServer
from projects import change, make_missing, plan, planned_by_snakemake, publish, rows_of
from serving import engine_for, hello, known_verdict, refusal, reply, saying, serve, statements_asked


def roots(cells):
    return {read_header(cell.path).details["served"]["mock"]["reported"]["root"] for cell in cells}


def test_a_swapped_model_gets_new_cells_and_the_old_ones_wait_for_their_model(server, stored):
    serve(server)
    server.card = {"root": "first"}
    first = make_missing().cells
    server.card = {"root": "second"}
    assert len(planned_by_snakemake().missing) == len(first)
    assert roots(make_missing().cells) == {"second"} and roots(first) == {"first"}
    server.card, server.requests = {"root": "first"}, []
    assert make_missing().cells == first and not server.requests


def test_stored_cells_need_no_server(server, stored):
    serve(server)
    cells = make_missing().cells
    for server.pages["/v1/models"] in (refusal("Loading", 503), (200, {"data": [{"id": "another"}]})):
        assert planned_by_snakemake().cells == cells


@pytest.mark.parametrize(
    ("card", "path", "pages"),
    [
        ({"owned_by": "sglang", "root": "mock"}, "/model_info", [{"model_path": name} for name in "ab"]),
        ({"owned_by": "mock"}, "/info", [{"model_sha": name, "max_input_tokens": 1} for name in "ab"]),
        (
            {"owned_by": "someone", "id": "mock:latest"},
            "/api/tags",
            [{"models": [{"name": "mock:latest", "digest": name}]} for name in "ab"],
        ),
        ({}, "/v1/models", [{"data": [{"id": f"{name}.gguf", "owned_by": "llamacpp"}]} for name in "ab"]),
    ],
)
def test_each_programs_own_word_on_its_weights_counts(card, path, pages, server):
    server.card, server.pages[path] = card, (200, pages[0])
    server.answer = lambda request: reply("Hi")
    engine = engine_for(server)
    engine.generate([hello()])
    server.pages[path] = 200, pages[1]
    with pytest.raises(ModelChanged):
        engine.generate([hello()])


def test_a_swap_in_the_middle_of_a_job_stores_no_reply_of_the_new_model(server, stored):
    def swap(request):
        if len(server.requests) > 7:
            server.card = {"root": "second"}

    serve(server, concurrency=1)
    server.card, server.answer = {"root": "first"}, swap
    with pytest.raises(ModelChanged, match="second"):
        make_missing()
    # Two canaries and one batch came before it.
    assert sum(len(Parts(cell.path).lines) for cell in plan().cells) == 4


def test_a_job_that_was_queued_before_a_swap_asks_nothing(server, stored):
    serve(server)
    planned, server.card = pin(plan()), {"root": "second"}
    with pytest.raises(InputError, match="has been replaced"):
        run_task(planned, planned.tasks[0])
    assert not server.requests


def test_two_servers_of_different_models_are_refused_before_any_request(server, stored):
    with MockServer() as other:
        server.card, other.card = {"root": "first"}, {"root": "second"}
        serve(server)
        change(models={"mock": {"urls": {"outlines": other.url}}}, guided={"arms": ["xgrammar", "outlines"]})
        assert any("mock is not one model" in problem for problem in diagnose(pin(plan()), local=True))
        other.shutdown()


def test_an_alias_that_moved_is_not_analysed_as_one_model_and_afresh_mends_it(server, stored):
    def as_version(name):
        return lambda request: (200, {"model": name, "choices": [server.choice_for(request)]})

    serve(server)
    server.answer = as_version("mock-2025")
    old = make_missing().cells
    old[0].path.unlink()
    server.answer = as_version("mock-2026")
    with pytest.raises(InputError, match=r"not one model.*--afresh"):
        publish(make_missing())
    ask_afresh(plan())
    publish(make_missing())
    assert all(cell.path.exists() and cell not in plan().cells for cell in old)


def as_format_1_stored_them(root):
    """That release pinned no server. What it said is only in the headers."""
    cells, pins = make_missing().cells, read_yaml(Path("pins.yaml"), as_strings=True)
    del pins["stored"]["servers"]
    write_yaml(Path("pins.yaml"), pins, "As released.")
    for made, named, own in zip(cells, plan().cells, root, strict=True):
        header, records = made.path.read_text().split("\n", 1)
        header = json.loads(header) | {"pins": named.pins}
        served = header["details"]["served"]["mock"]
        del served["answered_as"], served["refused"]
        served["reported"]["root"] = own
        named.path.write_text(f"{json.dumps(header)}\n{records}")
        made.path.unlink()
    return plan().cells


def test_cells_of_format_1_keep_their_names_until_the_server_says_otherwise(server, stored):
    serve(server)
    server.card = {"root": "first"}
    cells = as_format_1_stored_them(["first", "first"])
    cells[0].path.unlink()
    assert make_missing().cells == cells
    server.card = {"root": "second"}
    assert roots(make_missing().cells) == {"second"}


def test_cells_of_format_1_from_two_models_give_no_advice(server, stored):
    serve(server)
    as_format_1_stored_them(["first", "second"])
    with pytest.raises(InputError, match="root as 'first', and as 'second'"):
        publish(plan())


def test_the_dags_judge_is_asked_again_after_a_swap(server, stored):
    search = {"methods": ["copy-passage"], "judge": "mock", "independent_judge": None}
    change(models={"mock": {"engine": "openai", "url": server.url}}, guided={"runs": []}, search=search)
    for word, recall in (("Yes", "1.0"), ("No", "0.0")):
        server.card, server.answer = {"root": word}, lambda request, word=word: reply(word)
        publish(make_missing())
        assert rows_of("search_cells", metric="citation_recall")[0]["value"] == recall


@pytest.mark.usefixtures("untokenized")
def test_the_same_command_follows_a_swap_and_can_ask_afresh(server, tmp_path):
    command = ["citeaudit", "run", "cells", "--data", ROOT / "data/sample/guided.json", "--server", server.url]
    command += ["--turns", "0", "--questions", "2", "--arms", "none"]
    asked = []
    for root, more in (("first", []), ("first", []), ("second", []), ("second", ["--afresh"])):
        server.card, server.requests = {"root": root}, []
        shell(*command, *more, cwd=tmp_path, HF_HUB_OFFLINE="1")
        asked.append(len(server.requests))
    assert asked[0] == asked[2] == asked[3] > asked[1] == 0


@pytest.fixture
def recall(server, cli, tmp_path, monkeypatch):
    """Scores 40 statements with the mock as the judge."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    rows = [{"output": f"Fact {number} holds [1].", "docs": [{"text": "Facts."}]} for number in range(40)]
    command = ["score", write_lines(tmp_path / "a.jsonl", rows), "--judge", "mock", "--judge-server", server.url]

    def run(*more, code=0):
        server.requests = []
        found = cli(*command, "--json", *more, code=code)
        return found if code else (found["metrics"]["citation_recall"]["value"], len(statements_asked(server)))

    return run


def test_cached_verdicts_are_those_of_the_model_that_is_served_now(server, recall):
    server.card, server.answer = {"root": "first"}, saying("Yes")
    assert [recall(), recall()] == [(1, 40), (1, 0)]
    server.card, server.answer = {"root": "second"}, saying("No")
    assert recall() == (0, 40)
    server.answer = saying("Yes")
    assert [recall(), recall("--afresh"), recall()] == [(0, 0), (1, 40), (1, 0)]


@pytest.mark.parametrize("bad", [refusal("Billing hard limit has been reached"), (200, {"choices": []})])
def test_one_bad_reply_loses_no_verdict_that_was_paid_for(bad, server, recall):
    server.answer = lambda request: bad if "Fact 37 " in str(request) else saying("Yes")(request)
    recall(code=2)
    paid, server.answer = len(statements_asked(server)) - 1, saying("Yes")
    assert paid >= 37 and recall() == (1, 40 - paid)


def test_verdicts_that_may_be_another_models_are_not_kept(server, recall):
    def swap(request):
        return known_verdict(request) or server.card.update(root="second") or reply("No")

    server.card, server.answer = {"root": "first"}, swap
    assert "replaced" in recall(code=2)
    server.card, server.answer = {"root": "first"}, saying("Yes")
    assert recall() == (1, 40)


def test_a_damaged_verdict_is_asked_again(server, recall, tmp_path):
    server.answer = saying("Yes")
    recall()
    path = max(tmp_path.rglob("*.calls"), key=lambda path: path.stat().st_size)
    path.write_bytes(b"\0\xff\n\n" + path.read_bytes().replace(b"Yes", b"No", 1)[:-9])
    assert recall() == (1, 2)
