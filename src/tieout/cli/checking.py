"""The `check` command: a text, a draft, or a batch."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tieout.cli.batch import run_batch
from tieout.cli.options import AsJson, Location, Scope, open_library
from tieout.cli.terminal import NEGATIVE, notify, progress_bar, show, show_json
from tieout.core.answer import Turn
from tieout.core.errors import InputError
from tieout.core.verdict import Status, Verdict
from tieout.export.records import to_record
from tieout.export.report import source_of, write_report

_COLOURS: dict[Status, str] = {"supported": "green", "wrong": "red", "unsupported": "yellow"}
LONGEST_SHOWN = 200


class _Line(msgspec.Struct):
    answer: str
    question: str | None = None
    history: list[Turn] | None = None
    documents: list[str] | None = None


def check(
    text: Annotated[str | None, typer.Argument(help="Someone's answer, or any text with figures.")] = None,
    file: Annotated[
        Path | None, typer.Option(metavar="DRAFT", help="Markdown, text, DOCX, PDF or HTML.", readable=False)
    ] = None,
    question: Annotated[str | None, typer.Option(help="What the text answers.")] = None,
    scope: Scope = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Texts as JSON lines; - is stdin.", readable=False)
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE.html", help="Write an annotated report.")
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Check a text against the filings, claim by claim."""
    if sum(each is not None for each in (text, file, batch)) != 1:
        raise InputError("There must be one thing to check: give a text, --file or --batch.")
    if batch and (output or question):
        raise InputError("--output and --question are for one text: leave them out of a batch.")
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError("The report is a page of its own: give --output a new name that ends in .html.")
    with open_library(location, output, filter(None, (file, *(scope or ())))) as library:
        if file:
            from tieout.verify.drafts import text_of_draft

            text = text_of_draft(file)
        with progress_bar() as bar:
            bar.add_task("Checking", total=None)
            names = [entry.name for entry in library.list(scope)] if scope else None
            verdict = None if text is None else library.check(text, names, question=question)
        if batch:

            def reply(line: _Line) -> Verdict:
                return library.check(
                    line.answer, line.documents or names, question=line.question, history=line.history or ()
                )

            run_batch(batch, _Line, reply, _failure)
    if text is None or verdict is None:
        return
    if as_json:
        show_json([{"id": None} | to_record(verdict)])
    else:
        _show_verdict(text, verdict)
    if output:
        write_report(text, verdict, output, file.name if file else "Check")
        notify(f"Wrote {output}.")
    if verdict.label != "accurate":
        raise typer.Exit(NEGATIVE)


def _failure(message: str) -> dict[str, object]:
    return {**to_record(Verdict(label="unverified", score=0, reason=message)), "error": message}


def _show_verdict(text: str, verdict: Verdict) -> None:
    for claim in verdict.claims:
        line = f"line {text.count(chr(10), 0, claim.start) + 1}: " if "\n" in text.strip() else ""
        show(f"{claim.status:<12}{line}{' '.join(claim.text.split())[:LONGEST_SHOWN]}", _COLOURS[claim.status])
        if claim.note:
            show(f"{'':12}{claim.note}")
        for citation in claim.citations:
            show(f"{'':12}{source_of(citation)[: 2 * LONGEST_SHOWN]}", "dim")
    counts = Counter(claim.status for claim in verdict.claims)
    tally = ", ".join(f"{counts[status]} {status}" for status in _COLOURS if counts[status])
    badge = verdict.reliability["badge"]
    show(
        f"{verdict.label.capitalize()} ({badge}, {verdict.score:.2f}). {f'{tally}.' if tally else ''}", f"bold {badge}"
    )
    show(verdict.reason)
