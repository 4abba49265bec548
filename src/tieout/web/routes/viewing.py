"""The page behind a citation."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from tieout.web.shapes import reply
from tieout.web.viewer import Source
from tieout.web.viewer.sanitising import POLICY
from tieout.web.workbench import Bench

router = APIRouter()


@router.get("/app/sources/{source}", response_model=Source)
def find_source(source: str, bench: Bench) -> Response:
    """Where a fact or sentence is printed, by its id."""
    return reply(bench.viewer.source(source))


@router.get("/app/sources/{source}/pages/{number}", response_class=Response)
def show_page(source: str, number: int, bench: Bench) -> Response:
    """Any page of the source's document: a picture for a PDF, and otherwise sanitised HTML with the source marked."""
    page = bench.viewer.page(source, number)
    if isinstance(page, bytes):
        return Response(page, media_type="image/png")
    return HTMLResponse(page, headers={"Content-Security-Policy": POLICY})
