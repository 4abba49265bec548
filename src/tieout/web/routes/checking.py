"""Texts and drafts to check."""

from dataclasses import dataclass

from fastapi import APIRouter, Response
from pydantic import BaseModel, Field

from tieout.core.errors import InputError
from tieout.core.verdict import Verdict
from tieout.export.records import to_record
from tieout.export.report import write_report
from tieout.verify.drafts import text_of_draft
from tieout.web.shapes import Line, Text, VerdictReply, reply
from tieout.web.transfers import OneFile, download, saved
from tieout.web.workbench import Bench

router = APIRouter()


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


@router.post("/app/drafts", response_model=Draft)
async def read_draft(file: OneFile, bench: Bench) -> Response:
    """The text of a draft, which is not kept."""
    async with saved(file) as path:
        text = await bench.worker.run(text_of_draft, path)
    if not text.strip():
        raise InputError("The file holds no text: choose another, or paste the draft.")
    return reply(Draft(text))


@router.post("/app/exports/report", response_class=Response)
def export_report(checked: Checked) -> Response:
    """A checked text as one HTML page."""
    return download("check.html", lambda path: write_report(checked.text, checked.verdict, path))
