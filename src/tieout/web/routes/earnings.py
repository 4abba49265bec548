"""An earnings release on one page."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import Field

from tieout.core.earnings import EarningsSheet
from tieout.web.shapes import Closed, Text, reply
from tieout.web.transfers import MEDIA_TYPES, attachment
from tieout.web.workbench import Bench

router = APIRouter()
_FILES = {MEDIA_TYPES[suffix]: {"schema": {"type": "string", "format": "binary"}} for suffix in (".xlsx", ".html")}


class EarningsRequest(Closed):
    """Whose release, and for which period."""

    company: Text = Field(description="A name or ticker, or the name of a release.", examples=["Tarnwick"])
    period: Text | None = Field(None, description='Such as "Q2FY2024". Default: the latest.')


@router.post("/earnings", response_model=EarningsSheet)
async def earnings(wanted: EarningsRequest, bench: Bench) -> Response:
    """A release's headlines, segments, own measures, bridges and guidance."""
    return reply(await bench.in_turn(lambda: bench.earnings(wanted.company, wanted.period)))


@router.post("/earnings.{suffix}", response_class=Response, responses={200: {"content": _FILES}})
async def export_earnings(suffix: Literal["xlsx", "html"], wanted: EarningsRequest, bench: Bench) -> Response:
    """The same sheet as an Excel workbook, or as a page."""
    sheet = await bench.in_turn(lambda: bench.earnings(wanted.company, wanted.period))
    return attachment(f"earnings.{suffix}", await bench.in_turn(lambda: bench.export(sheet, format=suffix)))
