"""A server's fault is never a backend's result. Each server here passes the canary."""

import json
import signal
import threading
import time
from pathlib import Path

import pytest
from citeaudit.cli.servers import ask_servers
from citeaudit.engines.base import Request
from citeaudit.engines.canary import EngineFault, prove
from citeaudit.errors import InputError
from projects import change, make_missing, publish, records_in, rows_of
from serving import engine_for, hello, refusal, reply, serve


def on_questions(guided, answer):
    def answered(request):
        if "(doc_id)" in request["messages"][-1]["content"] and ("response_format" in request) == guided:
            return answer

    return answered


@pytest.mark.parametrize(
    ("guided", "answer", "cause"),
    [
        (True, refusal("Invalid schema for response_format"), "Invalid schema for response_format"),
        (True, refusal("Regex compilation of the grammar timed out after 5s"), "timed out"),
        (True, reply("It burns oil."), "no grammar writes 'It burns oil.'"),
        (True, reply('{"other": 1}'), "no grammar writes"),
        (True, reply('{"response": "It bu', None), "finish_reason None"),
        (False, reply(""), "the reply is empty"),
        (False, reply(None, "length", completion_tokens=9), "thinking model"),
        (False, (200, {"choices": [{"finish_reason": "stop"}]}), "did not answer with a chat completion"),
        (False, reply(7), "no text"),
    ],
)
def test_a_fault_that_all_questions_share_stores_nothing_and_is_mended_with_the_server(
    guided, answer, cause, server, stored
):
    serve(server)
    server.answer = on_questions(guided, answer)
    with pytest.raises(EngineFault, match=cause) as fault:
        make_missing()
    assert "\n" not in str(fault.value) and not list(Path("results/cells").rglob("*mock*/*.jsonl"))
    server.answer = lambda request: None
    assert all(record["text"] for cell in make_missing().cells for record in records_in(cell.path))


def test_a_search_whose_every_call_is_refused_stores_nothing(server, stored):
    search = {"runs": [{"dataset": "sample-asqa", "model": "mock"}], "methods": ["vanilla"], "judge": "overlap"}
    change(
        models={"mock": {"engine": "openai", "url": server.url}},
        guided={"runs": []},
        search=search | {"independent_judge": None},
    )
    server.answer = lambda request: refusal("Invalid schema") if "Passage" in str(request) else None
    with pytest.raises(EngineFault, match="Invalid schema"):
        make_missing()


def test_a_server_can_be_the_dags_judge_and_no_verdict_is_guessed(server, stored):
    search = {"methods": ["copy-passage"], "judge": "mock", "independent_judge": None}
    change(models={"mock": {"engine": "openai", "url": server.url}}, guided={"runs": []}, search=search)
    server.answer = lambda request: reply("Perhaps")
    with pytest.raises(InputError, match="neither yes nor no"):
        make_missing()
    server.answer = lambda request: reply("Yes.")
    publish(make_missing())
    assert rows_of("search_cells", metric="citation_recall")[0]["value"] == "1.0"


def test_a_stored_cell_of_empty_replies_loses_to_nothing(server, stored):
    serve(server)
    planned = make_missing()
    [path] = [cell.path for cell in planned.cells if cell.labels.backend == "none"]
    emptied = [json.dumps(record | {"text": ""}) for record in records_in(path)]
    path.write_text("\n".join([path.read_text().split("\n")[0], *emptied, ""]))
    publish(planned)
    assert all("answered" in row["withheld_by"] for row in rows_of("comparisons"))
    assert rows_of("recommendation", system="none@1")[0]["empty"] == "1.0"


def test_parts_of_content_are_joined_and_used_up_tokens_are_a_cut(server):
    parts = [{"type": "thinking", "text": "Hm."}, {"type": "text", "text": "Hel"}, {"type": "text", "text": "lo"}]
    server.answer = lambda request: reply(parts, None, completion_tokens=8)
    [found] = engine_for(server).generate([hello()])
    assert (found.text, found.finish) == ("Hello", "length")


def test_a_thinking_model_is_asked_not_to_and_the_canary_waits_for_one_that_does(server):
    server.owner = "vllm"
    server.answer = lambda request: reply(None, "length", completion_tokens=4) if request["max_tokens"] < 100 else None
    for backend in (None, "xgrammar"):
        prove(engine_for(server, urls={"xgrammar": server.url}), backend)
    assert all(request["chat_template_kwargs"] == {"enable_thinking": False} for request in server.requests)


def test_ollama_dropping_old_turns_is_noticed(server):
    server.owner = "library"
    server.answer = lambda request: reply("Hi", prompt_tokens=10 * min(len(request["messages"]), 4))
    assert engine_for(server).generate([hello()])[0].text == "Hi"
    with pytest.raises(EngineFault, match="num_ctx"):
        engine_for(server).generate([Request(hello().messages * 5, 8)])


def test_llama_cpp_is_not_called_xgrammar(server, stored, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    server.owner = "llamacpp"
    assert ask_servers([server.url], None, None).serving.urls == {"llama-cpp": server.url}
    serve(server)
    with pytest.raises(EngineFault, match="does not use xgrammar"):
        make_missing()


def test_ctrl_c_is_heard_while_a_reply_is_awaited_even_if_it_does_not_wake_the_main_thread(server):
    engine, ended, gave_up = engine_for(server), threading.Event(), threading.Event()

    def keep_waiting(request):
        time.sleep(0.1)
        signal.pthread_kill(threading.get_ident(), signal.SIGINT)
        if not ended.wait(20):
            gave_up.set()

    server.answer = keep_waiting
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            engine.generate([hello()])
    finally:
        signal.signal(signal.SIGINT, usual)
        ended.set()
    assert not gave_up.is_set()
