"""Which key reaches which server. Only the mock on loopback is ever asked; other addresses are only judged."""

import citeaudit
import pytest
from citeaudit.engines.openai import keys
from citeaudit.engines.openai.keys import key_for
from common import KEY, ROOT, write_lines
from mock_server import MockServer
from serving import engine_for, hello, saying


@pytest.mark.parametrize(
    ("url", "sent"),
    [
        ("https://api.openai.com/v1", True),
        ("https://EU.api.openai.com:443/v1", True),
        ("http://localhost:8000/v1", True),
        ("http://127.0.0.2:8000/v1", True),
        ("http://[::1]:8000/v1", True),
        ("https://gateway.example/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://notapi.openai.com/v1", False),
        ("http://localhost.example/v1", False),
        ("http://127.0.0.1.example/v1", False),
        ("http://gateway.example/v1", False),
        ("https://gateway.example:8443/v1", False),
        ("https://other.example/api.openai.com", False),
    ],
)
def test_openais_key_goes_only_to_openai_loopback_and_the_base_url(url, sent, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", "https://gateway.example/v1/")
    monkeypatch.setenv("OWN_KEY", "own")
    assert key_for(url, "OPENAI_API_KEY").secret == (KEY if sent else "")
    assert key_for(url, "OWN_KEY").secret == "own" and KEY not in repr(key_for(url, "OPENAI_API_KEY"))


@pytest.fixture
def stranger(server, monkeypatch, tmp_path):
    """The mock, taken for a server on another machine."""
    monkeypatch.setattr(keys, "is_loopback", lambda url: False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("OWN_KEY", "own")
    monkeypatch.setenv("OPENAI_ORG_ID", KEY)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}\nX-Gateway-Key: {KEY}")
    server.answer = saying("Yes")
    return server


def test_another_server_gets_only_the_key_that_is_named_for_it(stranger, tmp_path, capsys):
    path = write_lines(tmp_path / "a.jsonl", [{"output": "Alpha [1].", "docs": [{"text": "Alpha."}]}])
    citeaudit.score(path, judge="mock", judge_server=stranger.url)
    assert f"asking {stranger.url} with no key" in capsys.readouterr().err
    citeaudit.score(path, judge="mock", judge_server=stranger.url, judge_key_variable="OWN_KEY", afresh=True)
    assert f"asking {stranger.url} with the key in OWN_KEY, over plain HTTP" in capsys.readouterr().err
    assert [request["key"] for request in stranger.requests] == ["Bearer none"] * 7 + ["Bearer own"] * 7
    assert stranger.headers and KEY not in str(stranger.headers)


def test_the_address_and_the_variable_are_printed_before_the_first_request(server, capsys, monkeypatch):
    printed = []
    monkeypatch.setattr(server, "verify_request", lambda *_: printed.append(capsys.readouterr().err) or True)
    engine_for(server).generate([hello()])
    assert printed[0] == f"citeaudit: asking {server.url} with the key in OPENAI_API_KEY\n"


def test_a_proxy_never_reads_a_key_that_is_meant_for_this_machine(server, monkeypatch):
    with MockServer() as proxy:
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        engine_for(server).generate([hello()])
        proxy.shutdown()
    assert server.requests and not proxy.requests and not proxy.headers


def test_a_key_given_in_place_of_its_variable_is_not_repeated(server, cli):
    message = cli(
        "run", "--data", ROOT / "data/sample/guided.json", "--server", server.url, "--key-variable", KEY, code=2
    )
    assert "name of an environment variable" in message and KEY not in message
