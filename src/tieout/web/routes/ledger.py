"""What was read: facts, ties and search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tieout.core.hit import Hit
from tieout.core.ledger import Fact
from tieout.core.tie import Tie
from tieout.export.facts import write_facts
from tieout.web.shapes import Closed, reply
from tieout.web.transfers import download
from tieout.web.workbench import Bench

router = APIRouter()


class Scope(Closed):
    documents: list[str] = Field([], description="A name; may be repeated. Default: the whole library.")


class Search(Scope):
    words: str
    limit: int = Field(10, ge=1, le=1000)


@router.get("/facts", response_model=list[Fact])
def facts(bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """Every printed number, in reading order."""
    return reply(bench.facts(scope.documents))


@router.get("/ties", response_model=list[Tie])
def ties(bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """Every sum and cross-reference that can be checked, with whether it holds."""
    return reply(bench.ties(scope.documents))


@router.get("/search", response_model=list[Hit])
def search(bench: Bench, wanted: Annotated[Search, Query()]) -> Response:
    """The cells, sentences and figures that best fit some words, best first."""
    return reply(bench.search(wanted.words, wanted.documents, limit=wanted.limit))


@router.get("/app/exports/facts.{suffix}", response_class=Response)
def export_facts(suffix: Literal["xlsx", "csv", "parquet"], bench: Bench, scope: Annotated[Scope, Query()]) -> Response:
    """The facts as a file, a row each."""
    return download(f"facts.{suffix}", lambda path: write_facts(bench.facts(scope.documents), path))
