"""Listen on an address, and serve until interrupted."""

import mimetypes
import os
import socket
from collections.abc import Callable

import uvicorn

from tieout.core.errors import InputError
from tieout.library import Library
from tieout.web.app import create_app
from tieout.web.guard import require_token


def serve(location: str | None, host: str, port: int, announce: Callable[[str], None]) -> None:
    """`announce` gets the URL once it takes connections. Port 0 is any free one."""
    token = os.environ.get("TIEOUT_TOKEN") or None
    require_token(host, token)
    Library(location).close()  # a bad library is an error of the command, not a line in the server's log
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it down as plain text
    is_v6 = ":" in host
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET)
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot listen on {host} port {port} ({error}): choose another --host or --port.") from error
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each reply's body waits 40 ms for its head
        settings = uvicorn.Config(create_app(location, token), log_level="warning", timeout_graceful_shutdown=3)
        announce(f"http://{f'[{host}]' if is_v6 else host}:{listener.getsockname()[1]}")
        uvicorn.Server(settings).run([listener])
