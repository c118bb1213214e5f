"""Pointing a project or an engine at the mock server."""

from citeaudit.engines import open_engine
from citeaudit.engines.base import Request, Runtime
from citeaudit.engines.serving import Serving
from citeaudit.scoring.judges.known_pairs import KNOWN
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


def known_verdict(request):
    """The right reply to one of the plain pairs that a judge is first asked, or None."""
    asked = request["messages"][-1]["content"]
    return next((reply("Yes" if true else "No") for pair, true in KNOWN.items() if asked.endswith(pair.claim)), None)


def saying(word):
    """A judge that knows the plain pairs, and says that word of any other."""
    return lambda request: known_verdict(request) or reply(word)


def statements_asked(server):
    return [request for request in server.requests if not known_verdict(request)]
