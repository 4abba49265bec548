"""Texts and drafts to check."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Form, Response
from pydantic import BaseModel, Field

from tieout.core.errors import InputError
from tieout.core.verdict import Verdict
from tieout.export.records import to_record
from tieout.export.report import write_report
from tieout.export.review import require_review, write_review
from tieout.verify import drafts
from tieout.web.shapes import Line, Text, VerdictReply, reply
from tieout.web.transfers import MEDIA_TYPES, OneFile, download, saved
from tieout.web.workbench import Bench

router = APIRouter()
_COMMENTED = "commented.docx"
_WORD = {MEDIA_TYPES[".docx"]: {"schema": {"type": "string", "format": "binary"}}}


class CheckRequest(Line):
    """Someone's answer, or any text with figures."""

    answer: Text = Field(examples=["Sales rose 5% to $1.3 billion in 2024."])
    question: Text | None = Field(None, description="What the text answers.")


class Checked(BaseModel):
    text: Text
    verdict: Verdict


@dataclass(frozen=True)
class Draft:
    text: str


@router.post("/check", response_model=VerdictReply)
async def check(line: CheckRequest, bench: Bench) -> Response:
    """Check a text against the filings, claim by claim."""
    verdict = await bench.in_turn(
        lambda: bench.check(line.answer, line.documents, question=line.question, history=line.turns)
    )
    return reply({"id": line.id} | to_record(verdict))


@router.post("/check.docx", response_class=Response, responses={200: {"content": _WORD}})
async def comment_draft(
    file: OneFile,
    bench: Bench,
    documents: Annotated[list[str] | None, Form(description="Names, never paths. By default, every filing.")] = None,
    question: Annotated[str | None, Form(description="What the draft answers.")] = None,
) -> Response:
    """A Word draft, given back with a comment on each wrong or unsupported claim. It is not kept."""
    async with saved(file) as path:
        draft = await bench.worker.run(drafts.Draft.at, path)
    require_review(draft, Path(_COMMENTED))

    def review(path: Path) -> None:
        write_review(draft, bench.check(draft.text, documents, question=question), path)

    return await bench.in_turn(lambda: download(_COMMENTED, review))


@router.post("/app/drafts", response_model=Draft)
async def read_draft(file: OneFile, bench: Bench) -> Response:
    """The text of a draft, which is not kept."""
    async with saved(file) as path:
        text = (await bench.worker.run(drafts.Draft.at, path)).text
    if not text.strip():
        raise InputError("The file holds no text: choose another, or paste the draft.")
    return reply(Draft(text))


@router.post("/app/exports/report", response_class=Response)
def export_report(checked: Checked) -> Response:
    """A checked text as one HTML page."""
    return download("check.html", lambda path: write_report(checked.text, checked.verdict, path))
