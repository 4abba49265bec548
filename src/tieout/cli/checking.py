"""The `check` command: a text, a draft, or a batch."""

import os
import re
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tieout.cli.batch import run_batch
from tieout.cli.options import AsJson, Location, Scope, open_library
from tieout.cli.terminal import NEGATIVE, notify, progress_bar, show, show_json
from tieout.core.answer import Turn
from tieout.core.errors import InputError
from tieout.core.verdict import Claim, Status, Verdict
from tieout.export.records import to_record
from tieout.export.remarks import shortened, sources_of, summary

_COLOURS: dict[Status, str] = {"supported": "green", "unsupported": "yellow", "wrong": "red"}
LONGEST_SHOWN = 200
AROUND = 50  # characters of a claim's line, on either side
_FILE_NAME = re.compile(r".+\.(?:docx|pdf|html?|md|markdown|txt)", re.I)


class _Line(msgspec.Struct):
    answer: str
    question: str | None = None
    history: list[Turn] | None = None
    documents: list[str] | None = None


def check(
    text: Annotated[str | None, typer.Argument(help="Someone's answer, any text, or a draft's file.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="DRAFT", help="Markdown, text, DOCX, PDF or HTML.", readable=False)
    ] = None,
    question: Annotated[str | None, typer.Option(help="What the text answers.")] = None,
    scope: Scope = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Texts as JSON lines; - is stdin.", readable=False)
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="A report as .html, or a Word draft with comments as .docx."
        ),
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Check a text against the filings, claim by claim."""
    from tieout.export.review import require_review, write_review
    from tieout.verify.drafts import Draft

    if sum(each is not None for each in (text, file, batch)) != 1:
        raise InputError("There must be one thing to check: give a text, --file or --batch.")
    if batch and (output or question):
        raise InputError("--output and --question are for one text: leave them out of a batch.")
    if text and _FILE_NAME.fullmatch(text) and (os.path.isfile(text) or not re.search(r"\s|://", text)):  # noqa: PTH113
        file, text = Path(text), None
    with open_library(location, output, filter(None, (file, *(scope or ())))) as library:
        draft = Draft.at(file) if file else None if text is None else Draft(text, "the text")
        if draft and output:
            require_review(draft, output)
        with progress_bar() as bar:
            bar.add_task("Checking", total=None)
            names = [entry.name for entry in library.list(scope)] if scope else None
            verdict = library.check(draft.text, names, question=question) if draft else None
        if batch:

            def reply(line: _Line) -> Verdict:
                return library.check(
                    line.answer, line.documents or names, question=line.question, history=line.history or ()
                )

            run_batch(batch, _Line, reply, _failure)
    if draft is None or verdict is None:
        return
    if as_json:
        show_json([{"id": None} | to_record(verdict)])
    else:
        _show_verdict(draft.text, verdict)
    if output:
        write_review(draft, verdict, output)
        notify(f"Wrote {output}.")
    if verdict.label != "accurate":
        raise typer.Exit(NEGATIVE)


def _failure(message: str) -> dict[str, object]:
    return {**to_record(Verdict(label="unverified", score=0, reason=message)), "error": message}


def _show_verdict(text: str, verdict: Verdict) -> None:
    """What needs the author's attention comes last, beside the summary."""
    is_long = len(text) > LONGEST_SHOWN or "\n" in text.strip()
    for claim in sorted(verdict.claims, key=lambda claim: list(_COLOURS).index(claim.status)):
        line = f"line {text.count(chr(10), 0, claim.start) + 1}: " if "\n" in text.strip() else ""
        show(f"{claim.status:<12}{line}{shortened(claim.text, LONGEST_SHOWN)}", _COLOURS[claim.status])
        if is_long and claim.status != "supported" and claim.kind != "words":
            show(f"{'':12}In: {_surroundings(text, claim)}", "dim")
        if claim.note:
            show(f"{'':12}{claim.note}")
        for source in sources_of(claim):
            show(f"{'':12}{source}", "dim")
    badge = verdict.reliability["badge"]
    show(summary(verdict), f"bold {badge}")
    show(f"Reliability: {badge}, {verdict.score:.2f}.", "dim")


def _surroundings(text: str, claim: Claim) -> str:
    before, after = text[: claim.start].rpartition("\n")[2], text[claim.start :].partition("\n")[0]
    before = before if len(before) <= AROUND else f"…{before[-AROUND:].partition(' ')[2]}"
    return f"{before.lstrip()}{shortened(after, len(claim.text) + AROUND)}"
