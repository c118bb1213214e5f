"""Each service's own way to refuse and to describe a model. The bodies have the shapes and words that it sends."""

import json

import pytest
from citeaudit.cli.servers import ask_servers
from citeaudit.engines.base import Request
from citeaudit.engines.canary import EngineFault, prove
from projects import make_missing, publish, rows_of
from serving import engine_for, hello, reply, serve


def from_tgi(message):
    return 422, {"error": f"Input validation error: {message}", "error_type": "validation"}


def from_openai(message, parameter=None, code=None):
    return 400, {"error": {"message": message, "type": "invalid_request_error", "param": parameter, "code": code}}


def from_gemini(message):
    return 400, [{"error": {"code": 400, "message": message, "status": "INVALID_ARGUMENT"}}]


def from_anthropic(message, status=400, kind="invalid_request_error"):
    return status, {"type": "error", "error": {"type": kind, "message": message}}


def from_sglang(message):
    return 400, {"object": "error", "message": message, "type": "BadRequestError", "param": None, "code": 400}


NO_TEMPERATURE = from_openai(
    "Unsupported value: 'temperature' does not support 0 with this model. Only the default (1) value is supported.",
    "temperature",
    "unsupported_value",
)
NO_MAX_TOKENS = from_openai(
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    "max_tokens",
    "unsupported_parameter",
)


@pytest.mark.parametrize(
    ("argument", "answer"),
    [
        ("top_p", from_tgi("`top_p` must be > 0.0 and < 1.0")),
        ("max_tokens", NO_MAX_TOKENS),
        ("temperature", NO_TEMPERATURE),
        ("seed", from_gemini('Invalid JSON payload received. Unknown name "seed": Cannot find field.')),
        ("top_p", from_anthropic("`temperature` and `top_p` cannot both be specified for this model.")),
        ("temperature", from_anthropic("`temperature` is deprecated for this model.")),
    ],
)
def test_an_argument_that_a_server_refuses_is_replaced_once(argument, answer, server):
    server.answer = lambda request: answer if argument in request else None
    engine = engine_for(server, concurrency=1)
    assert all(one.text for one in engine.generate([hello(1), hello(2)]))
    assert len(server.requests) == 3 and 8 in server.requests[-1].values()
    assert server.requests[0].keys() - server.requests[-1].keys() == {argument}
    assert engine.describe(None)["refused"] == [argument]


def test_a_temperature_out_of_range_is_not_dropped(server):
    words = "Invalid 'temperature': decimal above maximum value. Expected a value <= 2, but got 3 instead."
    server.answer = lambda request: from_openai(words, "temperature") if "temperature" in request else None
    with pytest.raises(EngineFault, match="above maximum"):
        engine_for(server).generate([hello()])


@pytest.mark.parametrize(
    "answer",
    [
        from_tgi("`inputs` tokens + `max_new_tokens` must be <= 4096. Given: 5000 `inputs` tokens and 8"),
        from_tgi("`inputs` must have less than 4096 tokens. Given: 5000"),
        from_gemini("The input token count (5000) exceeds the maximum number of tokens allowed (4096)."),
        from_anthropic("prompt is too long: 5000 tokens > 4096 maximum"),
        from_sglang("Requested token count exceeds the model's maximum context length of 4096 tokens."),
    ],
)
def test_a_prompt_that_is_too_long_fails_alone_in_the_servers_words(answer, server):
    server.answer = lambda request: answer if "Hello 1" in str(request) else None
    first, second = engine_for(server).generate([hello(1), hello(2)])
    assert "4096" in first.error and second.text


def test_a_reasoning_model_runs_and_its_replies_are_not_called_greedy(server, stored):
    def answer(request):
        if "max_tokens" in request or "temperature" in request:
            return NO_MAX_TOKENS if "max_tokens" in request else NO_TEMPERATURE
        if request["max_completion_tokens"] < 10:
            return from_openai("Could not finish the message because max_tokens or model output limit was reached.")

    serve(server)
    server.answer = answer
    publish(make_missing())
    assert {row["decoding"] for row in rows_of("guided_cells")} == {"server-sampled"}
    assert "mock took no temperature" in (stored / "results/stored/report.html").read_text()


def test_anthropic_refuses_its_list_to_a_good_key_and_others_do_to_a_bad_one(server):
    server.pages["/v1/models"] = from_anthropic("Invalid bearer token", 401, "authentication_error")
    assert engine_for(server).generate([hello()])[0].text
    server.pages["/v1/models"] = 401, {"error": "Unauthorized"}
    with pytest.raises(EngineFault, match="401 when asked with the key in OPENAI_API_KEY"):
        engine_for(server).generate([hello()])


def test_gemini_lists_a_model_with_a_prefix(server):
    server.card = {"id": "models/mock", "owned_by": "google"}
    assert engine_for(server).describe(None)["reported"] == {"owned_by": "google"}


def test_ollama_is_known_whoever_published_the_model(server, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    name = "hf.co/someone/Tiny-GGUF:latest"
    server.card = {"id": name, "owned_by": "someone"}
    server.pages["/api/tags"] = 200, {"models": [{"name": name, "model": name, "digest": "a80c4f17"}]}
    assert ask_servers([server.url], name.removesuffix(":latest"), None).serving.urls == {"ollama": server.url}


def test_sglang_gets_every_sampling_argument_and_is_asked_not_to_think(server):
    server.owner = "sglang"
    engine_for(server).generate([hello()])
    wanted = {"temperature": 0, "top_p": 1, "top_k": -1, "min_p": 0, "repetition_penalty": 1}
    assert (wanted | {"chat_template_kwargs": {"enable_thinking": False}}).items() <= server.requests[0].items()


def test_tgi_takes_its_schema_under_another_key_and_uses_outlines(server, monkeypatch):
    def answer(request):
        if "value" not in (asked := request["response_format"]):
            return 422, "Failed to deserialize the JSON body into the target type: missing field `value`"
        fields = asked["value"]["schema"]["properties"]
        return reply(json.dumps({name: field["enum"][0] for name, field in fields.items()}))

    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    server.owner, server.answer = "mock", answer
    server.pages["/info"] = 200, {"model_id": "mock", "model_sha": "e985a63c", "max_input_tokens": 4096}
    assert ask_servers([server.url], None, None).serving.urls == {"outlines": server.url}
    prove(engine_for(server, urls={"outlines": server.url}), "outlines")


def test_a_thought_that_uses_up_the_tokens_makes_no_choice(server):
    server.answer = lambda request: from_openai("Could not finish the message because max_tokens was reached.")
    [found] = engine_for(server).generate([Request(hello().messages, 4, choices=(" Yes", " No"))])
    assert "ran out of tokens" in found.error
