"""What changed between two filings."""

from fastapi import APIRouter, Response
from pydantic import Field

from tieout.core.change import Change
from tieout.web.shapes import Closed, Text, reply
from tieout.web.transfers import MEDIA_TYPES, download
from tieout.web.workbench import Bench

router = APIRouter()
_PAGE = {MEDIA_TYPES[".html"]: {"schema": {"type": "string"}}}


class ChangesRequest(Closed):
    """Two filings of one company."""

    old: Text = Field(description="The earlier one's name, never a path.", examples=["tarnwick-10-q-2024-q3"])
    new: Text = Field(description="The later one's.", examples=["tarnwick-10-k-2024"])


@router.post("/changes", response_model=list[Change])
async def changes(wanted: ChangesRequest, bench: Bench) -> Response:
    """Each sentence and figure that differs, topic by topic, with the topic that matters most first."""
    return reply(await bench.in_turn(lambda: bench.changes(wanted.old, wanted.new)))


@router.post("/changes.html", response_class=Response, responses={200: {"content": _PAGE}})
async def export_changes(wanted: ChangesRequest, bench: Bench) -> Response:
    """The same changes as one page, side by side."""
    return await bench.in_turn(
        lambda: download("changes.html", lambda path: bench.changes(wanted.old, wanted.new, output=path))
    )
