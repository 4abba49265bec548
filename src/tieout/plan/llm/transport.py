"""One request to a chat server through the official client, within a deadline, with nothing in it but ours."""

from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from threading import Thread
from typing import Any

import httpx2
import openai

from tieout.plan.llm.endpoint import Endpoint, is_local

LONGEST_REPLY = 2_000_000  # bytes
# The client adds others from OPENAI_* variables, which are meant for OpenAI alone. It reads the last one back itself.
_HEADERS = frozenset({"host", "content-length", "x-stainless-raw-response"})


@dataclass(frozen=True, slots=True)
class Response:
    status: int
    body: str
    headers: Mapping[str, str]


def post(endpoint: Endpoint, request: Mapping[str, Any], seconds: float) -> Response:
    """Raises TimeoutError or ConnectionError.

    The client's own timeout starts again with each byte, and a busy server may send blank lines for minutes, so the
    wait is here and the request in a thread.
    """
    outcome: Future[Response] = Future()

    def send(client: openai.OpenAI) -> None:
        try:
            outcome.set_result(_send(client, request))
        except Exception as error:  # noqa: BLE001 - raised again in the thread that waits
            outcome.set_exception(error)

    with _client(endpoint, seconds) as client:
        Thread(target=send, args=[client], daemon=True).start()
        try:
            return outcome.result(seconds)
        except (openai.APITimeoutError, httpx2.TimeoutException):
            raise TimeoutError from None
        except (openai.APIConnectionError, httpx2.HTTPError):
            raise ConnectionError from None


def _send(client: openai.OpenAI, request: Mapping[str, Any]) -> Response:
    try:
        with client.chat.completions.with_streaming_response.create(**request) as response:
            body = bytearray()
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > LONGEST_REPLY:
                    break
            return Response(response.status_code, body.decode(errors="replace"), response.headers)
    except openai.APIStatusError as error:
        return Response(error.status_code, error.response.text, error.response.headers)


def _client(endpoint: Endpoint, seconds: float) -> openai.OpenAI:
    def keep_to_our_headers(request: httpx2.Request) -> None:
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        request.headers.update({"Content-Type": "application/json", "Accept": "application/json"})
        request.headers["User-Agent"] = "tieout"
        if endpoint.key:
            request.headers["Authorization"] = f"Bearer {endpoint.key}"

    # Neither a redirect nor, for a model on this machine, a proxy may carry the text elsewhere.
    http = httpx2.Client(
        follow_redirects=False, trust_env=not is_local(endpoint.url), event_hooks={"request": [keep_to_our_headers]}
    )
    return openai.OpenAI(base_url=endpoint.url, api_key="unused", http_client=http, timeout=seconds, max_retries=0)
