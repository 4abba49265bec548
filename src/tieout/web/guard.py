"""Who may call the server, and how much they may send."""

import hashlib
import hmac
import ipaddress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tieout.core.errors import InputError

MOST_UPLOAD_BYTES = 100_000_000
MOST_JSON_BYTES = 5_000_000
SHORTEST_TOKEN = 16
COOKIE = "tieout"

_UPLOADS = ("/documents", "/app/drafts")
_OPEN = ("/", "/health", "/docs", "/openapi.json", "/favicon.svg")  # and the assets: none of it is the user's
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def require_token(host: str, token: str | None) -> None:
    """Refuse to listen beyond this machine without a token, or with a guessable one."""
    remedy = f"set TIEOUT_TOKEN to a secret of at least {SHORTEST_TOKEN} letters, digits or ASCII signs"
    if not token and not is_loopback(host):
        raise InputError(f"Other machines could reach {host!r}, so it needs a token: {remedy}.")
    if token and (len(token) < SHORTEST_TOKEN or not all("!" <= letter <= "~" for letter in token)):
        raise InputError(f"The token is too short, or cannot be sent in a header: {remedy}.")


def cookie_for(token: str) -> str:
    """What a signed-in browser sends: its pictures and frames cannot carry a header."""
    return hmac.new(token.encode(), b"tieout browser", hashlib.sha256).hexdigest()


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self._app, self._token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, received = Request(scope), 0
        limit = MOST_UPLOAD_BYTES if scope["path"] in _UPLOADS else MOST_JSON_BYTES

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise _too_large(limit)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if refusal := self._refusal(request, limit):
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await reply(scope, receive, with_headers)
        else:
            await self._app(scope, limited, with_headers)

    def _refusal(self, request: Request, limit: int) -> HTTPException | None:
        host, origin, path = request.headers.get("host", ""), request.headers.get("origin"), request.scope["path"]
        # A hostile site can point its own name at this machine. It cannot know the token, so with one any name will do.
        if not self._token and not is_loopback(_name_in(host)):
            return HTTPException(403, "The Host header is not this machine: use localhost, or set TIEOUT_TOKEN.")
        if origin is not None and origin.lower().partition("://")[2] != host.lower():
            return HTTPException(403, "The Origin header is another site, which may not call this server.")
        if self._token and path not in _OPEN and not path.startswith("/assets/") and not _knows(request, self._token):
            detail = "The token is missing or wrong: send the header `Authorization: Bearer TOKEN`."
            return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        length = request.headers.get("content-length", "")
        return _too_large(limit) if length.isdecimal() and int(length) > limit else None


def _name_in(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _knows(request: Request, token: str) -> bool:
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return hmac.compare_digest(given.strip().encode(), token.encode())
    return hmac.compare_digest(request.cookies.get(COOKIE, "").encode(), cookie_for(token).encode())


def _too_large(limit: int) -> HTTPException:
    remedy = "add a larger file with `tieout add`" if limit == MOST_UPLOAD_BYTES else "send it in parts"
    return HTTPException(413, f"The request is over the limit of {limit // 1_000_000} MB: {remedy}.")
