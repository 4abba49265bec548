"""Where a model is served, as the user's settings give it."""

import ipaddress
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from tieout.core.errors import InputError

# In tokens. The small one is what Ollama gives a model unless told otherwise, and it cuts a longer prompt silently.
LEAST_CONTEXT, SMALL_CONTEXT, CONTEXT = 1536, 4096, 32_768
OLLAMA_PORT = 11434
TIMEOUT = 120


@dataclass(frozen=True, slots=True)
class Endpoint:
    prefix: str  # of its settings' names, for messages
    url: str
    model: str
    key: str = field(repr=False)
    context: int
    timeout: float  # in seconds, for all the requests of one question

    @property
    def host(self) -> str:
        return urlsplit(self.url).netloc


def planner_endpoint() -> Endpoint | None:
    return _endpoint("TIEOUT_LLM", _setting("TIEOUT_LLM_MODEL")) if _setting("TIEOUT_LLM_URL") else None


def judge_endpoint() -> Endpoint | None:
    """TIEOUT_LLM_URL is the one switch that lets text leave the machine, so there is no judge without it."""
    if not _setting("TIEOUT_LLM_URL") or not (_setting("TIEOUT_JUDGE_URL") or _setting("TIEOUT_JUDGE_MODEL")):
        return None
    # The planner's key is for the planner's server alone.
    return _endpoint("TIEOUT_JUDGE" if _setting("TIEOUT_JUDGE_URL") else "TIEOUT_LLM", _setting("TIEOUT_JUDGE_MODEL"))


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    with suppress(ValueError):
        return ipaddress.ip_address(host).is_loopback
    return host == "localhost"


def _endpoint(prefix: str, model: str) -> Endpoint:
    key = _setting(f"{prefix}_KEY")
    if not re.fullmatch(r"[!-~]*", key):
        raise InputError(f"{prefix}_KEY holds a space or a character that no key has: copy the key again.")
    url = _url(f"{prefix}_URL")
    usual = SMALL_CONTEXT if is_local(url) or urlsplit(url).port == OLLAMA_PORT else CONTEXT
    context = int(_number("TIEOUT_LLM_CONTEXT", usual, LEAST_CONTEXT, 10_000_000))
    timeout = _number("TIEOUT_LLM_TIMEOUT", TIMEOUT, 0.1, 86_400)
    # A server with a single model, such as llama.cpp, takes any name.
    return Endpoint(prefix, url, model or "default", key, context, timeout)


def _url(name: str) -> str:
    """The value is never shown, as it may be a key in the wrong place."""
    url = _setting(name).rstrip("/").removesuffix("/chat/completions")
    with suppress(ValueError):
        parts = urlsplit(url)
        is_bare = not (parts.username or parts.password or parts.query or re.search(r"[^!-~]", url))
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and is_bare:
            return url
    raise InputError(f"{name} is not a base URL such as http://localhost:8080/v1, with no password or query in it.")


def _number(name: str, default: float, least: float, most: float) -> float:
    with suppress(ValueError):
        if least <= (number := float(_setting(name) or default)) <= most:
            return number
    raise InputError(f"{name} is {_setting(name)!r}: set it to a number from {least:,} to {most:,}.")


def _setting(name: str) -> str:
    return os.environ.get(name, "").strip()
