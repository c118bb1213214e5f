"""An OpenAI-compatible server on loopback, which can be told to fail."""

import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def scripted_text(asked, schema):
    """It repeats the end of what was asked, and cites the first ID."""
    tags = re.findall(r"\(doc_id\).*?\(/doc_id\)", asked)[:1]
    if not schema:
        return f"It says {asked[-12:].strip()} {' '.join(tags)}"
    fields = schema["properties"].items()
    return json.dumps({k: f["enum"][0] if "enum" in f else tags if "items" in f else asked[-12:] for k, f in fields})


class MockServer(ThreadingHTTPServer):
    """`faults` are met one a request: a status, "hang" or "drop". `manner` may be "ignores" or "empty".

    `answer` may give a request its whole status and body, and `pages` a path its own. `card` adds to the list's entry.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.faults, self.requests, self.manner, self.pause = [], [], "obeys", 0
        self.reason = "no"
        self.script = None
        self.owner, self.answer = "tests", lambda request: None
        self.card, self.pages, self.headers = {}, {}, []
        self.at_once = self.most_at_once = 0
        self.lock = threading.Lock()
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()

    def choice_for(self, request):
        """A `script` gives the text and finish reason of every reply but the canary's."""
        scripted = self.script and "(doc_id)" in request["messages"][-1]["content"]
        text, finish = self.script(request) if scripted else (self.text_for(request), "stop")
        return {"finish_reason": finish, "message": {"role": "assistant", "content": text}}

    def text_for(self, request):
        schema = request.get("response_format", {}).get("json_schema", {}).get("schema")
        if self.manner == "empty":
            return ""
        return scripted_text(request["messages"][-1]["content"], None if self.manner == "ignores" else schema)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def send(self, status, value):
        body = json.dumps(value).encode()
        self.send_response(status)
        for name, value in (("content-type", "application/json"), ("content-length", len(body)), ("retry-after-ms", 5)):
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        server = self.server
        server.headers.append(dict(self.headers))
        entry = {"id": "mock", "object": "model", "created": time.time_ns(), "owned_by": server.owner} | server.card
        pages = {"/v1/models": (200, {"object": "list", "data": [entry]})} | server.pages
        self.send(*pages.get(self.path, (404, {"detail": "Not Found"})))

    def do_POST(self):
        server, request = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        with server.lock:
            fault = server.faults.pop(0) if server.faults else None
            server.requests.append(request | {"key": self.headers["authorization"]})
            server.at_once += 1
            server.most_at_once = max(server.most_at_once, server.at_once)
        time.sleep(3 if fault == "hang" else server.pause)
        with server.lock:
            server.at_once -= 1
        if isinstance(fault, int):
            self.send(fault, {"error": {"message": f"{server.reason}, {self.headers['authorization']}"}})
        elif answered := server.answer(request):
            self.send(*answered)
        elif fault is None:
            choice = server.choice_for(request)
            self.send(200, {"choices": [choice], "usage": {"prompt_tokens": 50, "completion_tokens": 9}})
