"""A page, a section or a table of a document."""

from typing import Literal, get_args

from fastapi import APIRouter, Response
from pydantic import Field

from tieout.core.extract import Extract
from tieout.web.shapes import Closed, Text, reply
from tieout.web.transfers import MEDIA_TYPES, attachment
from tieout.web.workbench import Bench

router = APIRouter()
Suffix = Literal["xlsx", "csv", "md"]
_FILES = {MEDIA_TYPES[f".{each}"]: {"schema": {"type": "string", "format": "binary"}} for each in get_args(Suffix)}


class ShowRequest(Closed):
    """One of `page`, `section` and `id`, or none for the document's contents."""

    document: Text = Field(description="A name, never a path.", examples=["tarnwick-10-k-2024"])
    page: int | None = Field(None, description="Counted as citations count them.")
    section: Text | None = Field(None, description="A number, a title or loose words.", examples=["debt table"])
    id: Text | None = Field(None, description="That of a section, a table, a fact or a sentence.")


@router.post("/show", response_model=Extract)
async def show(wanted: ShowRequest, bench: Bench) -> Response:
    """A page, a section or note, or one table, whole."""
    return reply(await bench.in_turn(lambda: bench.show(**wanted.model_dump())))


@router.post("/show.{suffix}", response_class=Response, responses={200: {"content": _FILES}})
async def export_extract(suffix: Suffix, wanted: ShowRequest, bench: Bench) -> Response:
    """The same as an Excel workbook, as CSV or as Markdown."""
    content = await bench.in_turn(lambda: bench.export(bench.show(**wanted.model_dump()), format=suffix))
    return attachment(f"extract.{suffix}", content)
