"""The real server, in a thread and on loopback."""

import socket
import threading
from contextlib import contextmanager

import httpx2
import uvicorn

from tieout.web.app import create_app

TOKEN = "correct-horse-battery"


@contextmanager
def serving(location, token=None):
    """A client of a server of that library. The client sends no token."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(str(location), token), log_level="warning"))
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            with httpx2.Client(base_url=url, timeout=120, trust_env=False) as client:
                client.get("/health")
                yield client
        finally:
            server.should_exit = True
            thread.join()
