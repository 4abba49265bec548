"""A chat server on loopback that plays a script, and keeps what it was sent."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

TOKENS = 110  # for each completion


class Raw(NamedTuple):
    """A response as it is. A body that is a generator is sent piece by piece, with no length."""

    status: int
    body: object
    headers: tuple = ()


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Raw(200, {"choices": [choice], "usage": {"prompt_tokens": TOKENS - 10, "completion_tokens": 10}})


def failure(status, message, headers=(), **fields):
    return Raw(status, {"error": {"message": message, **fields}}, headers)


def act(action, content=""):
    return completion(json.dumps({"action": action, "content": content}))


def say(text):
    return act("say", text)


DECLINE = act("decline")


def compute(program):
    """In `program`, <row|period> stands for the name that the prompt gives that figure."""

    def reply(prompt):
        def name(wanted):
            rows = re.findall(rf'^figure "{re.escape(wanted[1])}": (.*)', prompt, re.M | re.I)
            found = re.search(rf"(v\d+) = [^;(]*\([^)]*{wanted[2]}\)", " ".join(rows))
            assert found, f"{wanted[0]} is not in the prompt:\n{prompt}"
            return found[1]

        return act("compute", re.sub(r"<([^<>|]+)\|([^<>|]+)>", name, program))

    return reply


class Model(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.script, self.requests, self.headers, self.faults = [], [], [], []

    def plays(self, *script):
        """Each step is a response, or a function from the prompt to one. The last is repeated."""
        self.script, self.requests, self.headers = list(script), [], []

    @property
    def prompts(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        model = self.server
        model.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        model.headers.append(dict(self.headers))
        try:
            assert self.path == "/v1/chat/completions" and model.script, f"no request to {self.path} was expected"
            step = model.script.pop(0) if len(model.script) > 1 else model.script[0]
            status, body, headers = step(model.prompts[-1]) if callable(step) else step
        except AssertionError as fault:
            model.faults.append(fault)
            status, body, headers = failure(400, "the script is at fault")
        body = json.dumps(body) if isinstance(body, dict | list) else body
        with suppress(ConnectionError):
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            for piece in [body] if isinstance(body, str) else body:
                self.wfile.write(piece.encode())

    def log_message(self, *_):
        pass


@contextmanager
def scripted(monkeypatch, setting="TIEOUT_LLM_URL"):
    with Model() as model:
        threading.Thread(target=model.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv(setting, model.url)
        try:
            yield model
        finally:
            model.shutdown()
    assert not model.faults, model.faults[0]
