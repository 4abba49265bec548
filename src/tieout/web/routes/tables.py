"""Statements, tables of metrics, and the house definitions that they and questions may use."""

from decimal import Decimal
from typing import Annotated, get_args

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tieout.core.metric_table import Definition, MetricTable
from tieout.core.statement import FinancialStatement
from tieout.web.shapes import Closed, Sheet, Text, reply
from tieout.web.transfers import MEDIA_TYPES, attachment
from tieout.web.workbench import Bench

router = APIRouter()
_SHEETS = {MEDIA_TYPES[f".{each}"]: {"schema": {"type": "string", "format": "binary"}} for each in get_args(Sheet)}


class TableRequest(Closed):
    """Which metrics, companies and periods."""

    metrics: list[Text] = Field(examples=[["revenue", "gross margin"]])
    companies: list[Text] = Field(description="Names or tickers.", examples=[["Tarnwick"]])
    periods: Text | None = Field(None, description='Such as "FY2022..FY2024, TTM". Default: the last three years.')


class StatementsRequest(Closed):
    """Whose statements, and for which periods."""

    company: Text | None = Field(None, description="A name or ticker. Default: the only one.", examples=["Tarnwick"])
    documents: list[Text] | None = Field(None, description="Names, never paths. Default: all the company's.")
    periods: Text | None = Field(None, description='Such as "FY2018..FY2024". Default: all that the filings print.')
    quarterly: bool = False
    as_reported: bool = Field(False, description="Each period as it was first reported, and not as recast.")


class ScreenRequest(Closed):
    """Which metric, and its bounds in its own unit: "40" for 40%."""

    metric: Text = Field(description="A line, a named metric or a house definition.", examples=["gross margin"])
    period: Text | None = Field(None, description="Default: each company's last fiscal year.")
    above: Decimal | None = None
    below: Decimal | None = None


class WhichDefinitions(Closed):
    built_in: bool = Field(False, description="Also list the lines and metrics that a formula may name.")


class DefineRequest(Closed):
    """A metric of your own."""

    name: Text = Field(examples=["net cash"])
    formula: Text = Field(examples=["cash - total_debt"])


@router.post("/table", response_model=MetricTable)
async def table(wanted: TableRequest, bench: Bench) -> Response:
    """Metrics by periods by companies. A cell that cannot be answered is empty, with its reason."""
    return reply(await bench.in_turn(lambda: bench.table(wanted.metrics, wanted.companies, wanted.periods)))


@router.post("/table.{suffix}", response_class=Response, responses={200: {"content": _SHEETS}})
async def export_table(suffix: Sheet, wanted: TableRequest, bench: Bench) -> Response:
    """The same table as an Excel workbook of live formulas, or as CSV."""
    result = await bench.in_turn(lambda: bench.table(wanted.metrics, wanted.companies, wanted.periods))
    return attachment(f"table.{suffix}", await bench.in_turn(lambda: bench.export(result, format=suffix)))


@router.post("/statements", response_model=list[FinancialStatement])
async def statements(wanted: StatementsRequest, bench: Bench) -> Response:
    """A company's three statements, joined across its filings."""
    return reply(await bench.in_turn(lambda: bench.statements(**wanted.model_dump())))


@router.post("/statements.{suffix}", response_class=Response, responses={200: {"content": _SHEETS}})
async def export_statements(suffix: Sheet, wanted: StatementsRequest, bench: Bench) -> Response:
    """The same statements as an Excel workbook with live subtotals and checks, or as CSV."""
    result = await bench.in_turn(lambda: bench.statements(**wanted.model_dump()))
    return attachment(f"statements.{suffix}", await bench.in_turn(lambda: bench.export(result, format=suffix)))


@router.post("/screen", response_model=MetricTable)
async def screen(wanted: ScreenRequest, bench: Bench) -> Response:
    """One metric for every company, the largest first, and then those that lack it."""
    return reply(await bench.in_turn(lambda: bench.screen(**wanted.model_dump())))


@router.get("/definitions", response_model=list[Definition])
def list_definitions(bench: Bench, wanted: Annotated[WhichDefinitions, Query()]) -> Response:
    """The house definitions."""
    return reply(bench.definitions(built_in=wanted.built_in))


@router.post("/definitions", response_model=Definition)
def define(new: DefineRequest, bench: Bench) -> Response:
    """Save a house definition. It replaces any other of that name."""
    return reply(bench.define(new.name, new.formula))


@router.delete("/definitions/{name:path}", status_code=204)
def undefine(name: str, bench: Bench) -> None:
    """Remove a house definition, unless another one uses it."""
    bench.undefine(name)
