"""Every error as a status and one sentence, in `detail`."""

from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response

from tieout.core.errors import InputError, ProgramError, SourceError, TieoutError
from tieout.store.conversations import UnknownConversationError
from tieout.web.shapes import Problem, reply
from tieout.web.viewer import UnknownSourceError

_STATUSES: dict[type[TieoutError], int] = {
    UnknownConversationError: 404,
    UnknownSourceError: 404,
    InputError: 400,
    ProgramError: 400,
    SourceError: 502,
    TieoutError: 503,  # the library or a model
}
MOST_COMPLAINTS = 3


def handle_errors(app: FastAPI) -> None:
    @app.exception_handler(TieoutError)
    def refused(_request: Request, error: TieoutError) -> Response:
        return reply(Problem(str(error)), next(code for kind, code in _STATUSES.items() if isinstance(error, kind)))

    @app.exception_handler(RequestValidationError)
    def malformed(_request: Request, error: RequestValidationError) -> Response:
        if isinstance(error.body, bytes):
            return reply(Problem("The body must be JSON: send the header `Content-Type: application/json`."), 415)
        return reply(Problem(" ".join(map(_complaint, error.errors()[:MOST_COMPLAINTS]))), 422)

    @app.exception_handler(Exception)
    def failed(_request: Request, error: Exception) -> Response:
        return reply(Problem(f"tieout failed ({type(error).__name__}): please report it, with the server's log."), 500)


def _complaint(error: Mapping[str, Any]) -> str:
    if error["type"] == "json_invalid":
        return f"The body is not valid JSON ({error['ctx']['error']})."
    return f"{'.'.join(map(str, error['loc'][1:] or error['loc']))}: {error['msg']}."
