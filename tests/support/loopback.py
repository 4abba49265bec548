"""A real HTTP server on loopback that plays an outside service, failures included."""

import json
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Sent:
    """A reply. A body that is not bytes goes as JSON."""

    body: object = b""
    status: int = 200
    manner: str = "whole"  # or "cut" short, "silent", or in a slow "drip"


@dataclass
class Seen:
    path: str
    query: dict
    headers: dict
    time: float


class Loopback(ThreadingHTTPServer):
    """`routes` gives each path a body, a `Sent`, or a function from the query to either."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.routes, self.seen, self.closing = {}, [], Event()

    @property
    def paths(self):
        return [request.path for request in self.seen]

    @contextmanager
    def running(self):
        Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield self
        finally:
            self.closing.set()
            self.shutdown()
            self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        self.server.seen.append(Seen(url.path, query, dict(self.headers), time.monotonic()))
        route = self.server.routes.get(url.path, Sent(b"Not found", 404))
        sent = route(query) if callable(route) else route
        with suppress(ConnectionError):
            self._send(sent if isinstance(sent, Sent) else Sent(sent))

    def _send(self, sent):
        if sent.manner == "silent":
            self.server.closing.wait()
            return
        body = sent.body if isinstance(sent.body, bytes) else json.dumps(sent.body).encode()
        self.send_response(sent.status)
        self.send_header("Content-Length", str(len(body) + 10_000 * (sent.manner != "whole")))
        self.end_headers()
        self.wfile.write(body)
        while sent.manner == "drip" and not self.server.closing.wait(0.05):
            self.wfile.write(b" ")

    def log_message(self, *_):
        pass
