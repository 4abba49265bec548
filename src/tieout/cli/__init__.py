"""The command line: a thin shell over the library."""

import atexit
import gc
import sys
from typing import Annotated

import typer

from tieout import __version__
from tieout.cli import (
    asking,
    changes,
    checking,
    defining,
    demo,
    documents,
    earnings,
    evaluating,
    fetching,
    inspecting,
    screening,
    serving,
    showing,
    statements,
    tabling,
)
from tieout.cli.terminal import ERROR, complain
from tieout.core.errors import TieoutError

app = typer.Typer(
    help="Exact, cited answers from company filings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(documents.add)
app.command()(fetching.fetch)
app.command("list")(documents.list_documents)
app.command("set")(documents.set_document)
app.command()(documents.remove)
app.command()(documents.rebuild)
app.command()(asking.ask)
app.command()(checking.check)
app.command(cls=tabling.ManyValues)(tabling.table)
app.command(cls=tabling.ManyValues)(statements.statements)
app.command()(changes.changes)
app.command()(earnings.earnings)
app.command()(screening.screen)
app.command()(defining.define)
app.command("show")(showing.show_part)
app.command()(inspecting.facts)
app.command()(inspecting.ties)
app.command()(inspecting.search)
app.command()(serving.serve)
app.command("eval")(evaluating.evaluate)
app.command()(evaluating.quiz)
app.command()(asking.mcp)
app.command()(demo.demo)
app.command(hidden=True)(inspecting.overlay)


def _show_version(is_wanted: bool) -> None:
    if is_wanted:
        print(f"tieout {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


def main() -> None:
    # Ledgers are many small objects that live to the end, so looking for garbage among them is time lost.
    gc.set_threshold(200_000, 20, 50)
    atexit.register(gc.freeze)
    try:
        app()
    except TieoutError as error:
        complain(str(error))
        sys.exit(ERROR)
    except OSError as error:
        complain(f"Input or output failed ({error.strerror or error}): check the disk and the destination.")
        sys.exit(ERROR)
