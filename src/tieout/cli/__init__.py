"""The command line: a thin shell over the library."""

import sys

import typer

from tieout.cli import documents
from tieout.cli.terminal import ERROR, complain
from tieout.core.errors import TieoutError

app = typer.Typer(
    help="Exact, cited answers from company filings.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(documents.add)
app.command("list")(documents.list_documents)
app.command()(documents.remove)
app.command()(documents.facts)


def main() -> None:
    try:
        app()
    except TieoutError as error:
        complain(str(error))
        sys.exit(ERROR)
