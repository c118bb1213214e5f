"""Pointing a project or an engine at the mock server."""

from citeaudit.engines import open_engine
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.serving import Serving
from projects import change


def serve(server, **options):
    change(
        models={"mock": {"engine": "openai", "urls": {"xgrammar": server.url}, **options}},
        guided={"runs": [{"dataset": "sample", "model": "mock"}], "arms": ["none", "xgrammar"], "turns": [1]},
        search={"runs": []},
        resources={"batch": 2},
    )


def engine_for(server, **options):
    return open_engine("mock", Runtime(serving={"mock": Serving(engine="openai", url=server.url, **options)}))


def hello(number=0):
    return Request([{"role": "user", "content": f"Hello {number}"}], 8)


def refusal(message, status=400):
    return status, {"error": {"message": message}}


def reply(content, finish="stop", **usage):
    return 200, {"choices": [{"finish_reason": finish, "message": {"content": content}}], "usage": usage}
