"""The library's documents."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Query, Response
from pydantic import Field

from tieout.core.errors import InputError
from tieout.core.ledger import Added, Entry
from tieout.web import worker
from tieout.web.shapes import Closed, Text, reply
from tieout.web.transfers import OneFile, saved
from tieout.web.workbench import Bench

router = APIRouter()
MOST_FILINGS = 40
Replacing = Annotated[bool, Query(alias="replace", description="In place of the document with the same name.")]


class FetchRequest(Closed):
    """Which filings to download."""

    company: Text = Field(description="A ticker, a name or a CIK.", examples=["TRNW"])
    form: Text = Field("10-K", description="Such as 10-Q or 20-F. 8-K gets earnings releases.")
    last: int = Field(1, ge=1, le=MOST_FILINGS, description="How many, besides their amendments.")


class SetRequest(Closed):
    """What to correct. A field that is left out stays, and an empty string withdraws what was set."""

    company: Text | None = Field(None, description="The document joins the company of that name.")
    ticker: Text | None = None
    form: Text | None = Field(None, description="Such as 10-K, 20-F or earnings release.")
    period_end: Text | None = Field(None, examples=["2024-12-31"])
    aliases: list[Text] | None = Field(None, description="Other names for the company, added to the earlier ones.")


@router.get("/documents", response_model=list[Entry])
def list_documents(bench: Bench) -> Response:
    """The library's documents, in order of name."""
    return reply(bench.list())


@router.post("/documents", response_model=Added)
async def add_document(file: OneFile, bench: Bench, replacing: Replacing = False) -> Response:
    """Read a file of up to 100 MB into the library. The reply comes when it is read."""
    async with saved(file) as path:
        (outcome,) = await bench.worker.run(worker.add, bench.location, [path], replacing)
    if outcome.error:
        raise InputError(outcome.error)
    return reply(_without_folders([outcome])[0])


@router.post("/fetch", response_model=list[Added])
async def fetch(wanted: FetchRequest, bench: Bench) -> Response:
    """Download a company's latest filings from EDGAR. Each one that fails has its `error`."""
    return reply(await bench.worker.run(worker.fetch, bench.location, wanted.company, wanted.form, wanted.last))


@router.post("/documents/{name}/set", response_model=Entry)
async def set_document(name: str, said: SetRequest, bench: Bench) -> Response:
    """Correct a document's company, ticker, form or period. The reply comes when it has been read again."""
    return reply(await bench.worker.run(worker.correct, bench.location, name, said.model_dump()))


@router.delete("/documents/{name}", status_code=204)
def remove_document(name: str, bench: Bench) -> None:
    """Remove a document from the library."""
    bench.remove(name)


@router.post("/app/demo", response_model=list[Added])
async def add_demo(bench: Bench) -> Response:
    """Add the filings of a fictional company."""
    with as_file(files("tieout") / "cli" / "demo_filings") as folder:
        return reply(_without_folders(await bench.worker.run(worker.add, bench.location, sorted(folder.iterdir()))))


def _without_folders(outcomes: Sequence[Added]) -> list[Added]:
    """Where the server keeps a file is none of the client's business."""
    return [replace(outcome, path=Path(outcome.path.name)) for outcome in outcomes]
