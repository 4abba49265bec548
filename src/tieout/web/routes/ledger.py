"""What was read: facts, ties and search."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response

from tieout.core.hit import Hit
from tieout.core.ledger import Fact
from tieout.core.tie import Tie
from tieout.export.facts import write_facts
from tieout.web.shapes import reply
from tieout.web.transfers import download
from tieout.web.workbench import Bench

router = APIRouter()
Documents = Annotated[list[str] | None, Query(description="A name; may be repeated. Default: the whole library.")]


@router.get("/facts", response_model=list[Fact])
def facts(bench: Bench, documents: Documents = None) -> Response:
    """Every printed number, in reading order."""
    return reply(bench.facts(documents))


@router.get("/ties", response_model=list[Tie])
def ties(bench: Bench, documents: Documents = None) -> Response:
    """Every sum and cross-reference that can be checked, with whether it holds."""
    return reply(bench.ties(documents))


@router.get("/search", response_model=list[Hit])
def search(
    bench: Bench, words: str, documents: Documents = None, limit: Annotated[int, Query(ge=1, le=1000)] = 10
) -> Response:
    """The cells, sentences and figures that best fit some words, best first."""
    return reply(bench.search(words, documents, limit=limit))


@router.get("/app/exports/facts.{suffix}", response_class=Response)
def export_facts(suffix: Literal["xlsx", "csv", "parquet"], bench: Bench, documents: Documents = None) -> Response:
    """The facts as a file, a row each."""
    return download(f"facts.{suffix}", lambda path: write_facts(bench.facts(documents), path))
