"""Whether the server is up, and what the app needs to know about it."""

from dataclasses import dataclass
from typing import Literal

from fastapi import APIRouter, Request, Response

from tieout.web.guard import COOKIE, MOST_UPLOAD_BYTES, cookie_for
from tieout.web.shapes import reply

router = APIRouter()


@dataclass(frozen=True)
class Health:
    status: Literal["ok"]


@dataclass(frozen=True)
class Access:
    """What a browser that has been let in may do."""

    upload_limit: int  # bytes


@router.head("/health", include_in_schema=False)  # as uptime monitors ask
@router.get("/health", response_model=Health)
async def health() -> Response:
    """Answers 200 while the server is up. It needs no token."""
    return reply(Health("ok"))


@router.post("/app/access", response_model=Access)
async def enter(request: Request) -> Response:
    """Where the server has a token, this trades it for a cookie."""
    response = reply(Access(MOST_UPLOAD_BYTES))
    if token := request.app.state.token:
        is_secure = request.headers.get("origin", "").startswith("https:")
        response.set_cookie(COOKIE, cookie_for(token), httponly=True, samesite="strict", secure=is_secure)
    return response
