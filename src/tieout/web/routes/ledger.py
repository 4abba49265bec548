"""What was read: facts, ties and search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tieout.core.fact import Fact
from tieout.core.hit import Hit
from tieout.core.tie import Tie
from tieout.export.facts import write_facts
from tieout.web.shapes import Closed, reply
from tieout.web.transfers import download
from tieout.web.workbench import Bench

router = APIRouter()


class Scope(Closed):
    """It has no default, as the ledgers of a whole market would not fit in the server's memory."""

    documents: list[str] = Field(description="A name; may be repeated.")


class Search(Closed):
    words: str = Field(description="What to look for.")
    documents: list[str] = Field([], description="A name; may be repeated. Default: the whole library.")
    limit: int = Field(10, ge=1, le=1000, description="The most hits to return.")


@router.get("/facts", response_model=list[Fact])
def facts(bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """Every printed number of some documents, in reading order."""
    return reply(bench.facts(scope.documents))


@router.get("/ties", response_model=list[Tie])
def ties(bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """Every sum and cross-reference of some documents that can be checked, with whether it holds."""
    return reply(bench.ties(scope.documents))


@router.get("/search", response_model=list[Hit])
def search(bench: Bench, wanted: Annotated[Search, Query()]) -> Response:
    """The cells, sentences and figures that best fit some words, best first."""
    return reply(bench.search(wanted.words, wanted.documents, limit=wanted.limit))


@router.get("/app/exports/facts.{suffix}", response_class=Response)
def export_facts(suffix: Literal["xlsx", "csv", "parquet"], bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """The facts as a file, a row each."""
    return download(f"facts.{suffix}", lambda path: write_facts(bench.facts(scope.documents), path))
