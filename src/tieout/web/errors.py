"""Every error as a status and one sentence, in `detail`."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from starlette.exceptions import HTTPException

from tieout.core.errors import InputError, NotFoundError, ProgramError, SourceError, TieoutError
from tieout.web.shapes import Problem, reply

_STATUSES: dict[type[TieoutError], int] = {
    NotFoundError: 404,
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
        faults = error.errors()[:MOST_COMPLAINTS]
        if faults[0]["type"] == "json_invalid":
            return reply(Problem(f"The body is not valid JSON ({faults[0]['ctx']['error']})."), 400)
        return reply(Problem(" ".join(map(_complaint, faults))), 422)

    @app.exception_handler(HTTPException)
    def unserved(request: Request, error: HTTPException) -> Response:
        response = reply(Problem(_cause(request, error)), error.status_code)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    def failed(_request: Request, error: Exception) -> Response:
        return reply(Problem(f"tieout failed ({type(error).__name__}): please report it, with the server's log."), 500)


def _cause(request: Request, error: HTTPException) -> str:
    """The framework's own refusals name none."""
    if isinstance(error.__cause__, UnicodeDecodeError):
        return "The body is not in UTF-8: send it in that encoding."
    if isinstance(error.__cause__, RecursionError | ValueError):
        return "The body cannot be read: it is malformed, nests too deeply or has too long a number."
    if error.detail == HTTPStatus(error.status_code).phrase:
        return f"There is no route {request.method} {request.scope['path']}: /docs lists them."
    return error.detail


def _complaint(error: Mapping[str, Any]) -> str:
    field = ".".join(map(str, error["loc"][1:] or error["loc"]))
    if error["type"] == "extra_forbidden":
        return f"{field}: there is no such field. /docs lists them."
    if field == "file":
        return "file: send the file itself in a form, as `curl -F file=@report.pdf` does."
    return f"{field}: {error['msg'].removeprefix('Value error, ')}."
