"""The `ask` command, for one question, a conversation or a batch; and `mcp`, through which a model asks."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from tieout.cli.batch import run_batch
from tieout.cli.options import AsJson, Location, Scope, open_library
from tieout.cli.terminal import NEGATIVE, complain, notify, progress_bar, show, show_json, show_table
from tieout.core.answer import Alternative, Answer, Citation, PlannerChoice, Turn
from tieout.core.errors import InputError
from tieout.export.records import to_record

if TYPE_CHECKING:
    from tieout.library import Library


class _Line(msgspec.Struct):
    question: str
    history: list[Turn] | None = None
    documents: list[str] | None = None


def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out for a conversation.")] = None,
    scope: Scope = None,
    batch: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Questions as JSON lines; - is stdin.", readable=False)
    ] = None,
    planner: Annotated[
        PlannerChoice | None,
        typer.Option(help="auto uses the LLM, if one is set, where the local planner falls short."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Also save as .xlsx or .csv.", readable=False)
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Ask a question, and get an exact answer with its working and its sources."""
    if batch and question is not None:
        raise InputError("A question and --batch were both given: choose one.")
    if output and question is None:
        raise InputError("-o saves one answer: give its question.")
    with open_library(location, output, scope) as library:
        with progress_bar() as bar:
            bar.add_task("Reading", total=None)
            names = [entry.name for entry in library.list(scope)] if scope else None
        for entry in library.list(names) if names else ():
            for notice in entry.notices:
                notify(f"{entry.name}: {notice}", "yellow")
        if batch:
            _ask_batch(library, batch, names, planner)
        elif question is None:
            _converse(library, names, planner, as_json)
        else:
            answer = show_answer(library.ask(question, names, planner=planner), as_json)
            if output:
                library.export(answer, output, question=question)
                notify(f"Wrote {output}.")
            if answer.status != "answered":
                raise typer.Exit(NEGATIVE)


def mcp(location: Location = None) -> None:
    """Serve the library to an MCP client, over standard input and output."""
    from tieout.mcp.server import make_server

    with open_library(location) as library:
        make_server(library).run()


def show_answer(answer: Answer, as_json: bool = False) -> Answer:
    if as_json:
        show_json([{"id": None} | to_record(answer)])
        return answer
    show(answer.text if answer.status == "answered" else f"No answer. {answer.text}", "bold")
    for line in answer.steps:
        show(f"  {line}")
    _show_sources(answer.citations, bool(answer.program) or answer.planner == "llm")
    for note in (note for note in answer.notes if not any(each.text in note for each in answer.alternatives)):
        show(f"  Note: {note}" if answer.status == "answered" else f"  {note}", "yellow")
    if answer.reading:
        show(f"  Read as: {answer.reading}", "dim")
    if answer.status == "answered":
        show(f"  Confidence {min(answer.confidence, 0.99):.0%}", "dim")
        badge, score, reason = (answer.reliability[key] for key in ("badge", "score", "reason"))
        show(f"  Reliability {badge} ({score:.2f}). {reason}", str(badge))
    if answer.planner == "llm" or answer.tokens:
        show(f"  Planner: {answer.planner}. LLM tokens: {answer.tokens:,}.", "dim")
    if answer.alternatives:
        show("  Other readings, which are not the answer:", "yellow")
    for number, alternative in enumerate(answer.alternatives, 1):
        show(f"    {number}. {alternative.text}")
    return answer


def _show_sources(citations: Sequence[Citation], with_words: bool) -> None:
    """`with_words` is for an answer that does not itself quote its sentences."""
    if cells := [citation for citation in citations if citation.kind == "cell"]:
        show()
        rows = ((cell.text, cell.document, cell.page, cell.row, cell.column) for cell in cells)
        show_table(("Figure", "Document", "Page", "Row", "Column"), rows, numeric=["Figure", "Page"], indent=2)
    for place in dict.fromkeys(_quoted(citation, with_words) for citation in citations if citation.kind != "cell"):
        show(f"  {place}", "dim")


def _quoted(citation: Citation, with_words: bool) -> str:
    place = f"{citation.document}, page {citation.page}" if citation.page else citation.document
    if citation.kind == "feed":
        return f"{', '.join(filter(None, (place, citation.row, citation.column)))}: {citation.text}"
    return f'{place}: "{citation.text}"' if with_words else f"Quoted from {place}"


def _converse(library: "Library", names: Sequence[str] | None, planner: PlannerChoice | None, as_json: bool) -> None:
    history: list[Turn] = []
    offered: dict[str, Alternative] = {}
    for question in _typed():
        try:
            if chosen := offered.get(question.rstrip(".")):
                _show_chosen(chosen, as_json)
                history[-1] = Turn(chosen.reading if chosen.program else history[-1].question, chosen.text)
            else:
                answer = show_answer(library.ask(question, names, history=history, planner=planner), as_json)
                history.append(Turn(question, answer.text))
                offered = {str(number): each for number, each in enumerate(answer.alternatives, 1)}
        except InputError as error:
            complain(str(error))
        if not as_json:
            show()


def _show_chosen(alternative: Alternative, as_json: bool) -> None:
    if as_json:
        show_json([to_record(alternative)])
    else:
        show(alternative.text, "bold")
        _show_sources(alternative.citations, bool(alternative.program))


def _typed() -> Iterator[str]:
    if sys.stdin.isatty():
        notify("Ask a question; follow-ups work, and a number picks another reading. Type exit to leave.", "dim")
    while True:
        if sys.stdin.isatty():
            print("> ", end="", file=sys.stderr, flush=True)
        line = sys.stdin.readline()
        if not line or line.strip().lower() in ("exit", "quit"):
            return
        if line.strip():
            yield line.strip()


def _ask_batch(library: "Library", file: Path, names: Sequence[str] | None, planner: PlannerChoice | None) -> None:
    def reply(line: _Line) -> Answer:
        return library.ask(line.question, line.documents or names, history=line.history or (), planner=planner)

    run_batch(file, _Line, reply, lambda message: Answer(status="error", text=message))
