"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from tieout.library import Library

Location = Annotated[
    str | None,
    typer.Option(
        "--library", metavar="FOLDER|URL", help="The library. Default: TIEOUT_LIBRARY, or else your data folder."
    ),
]
Scope = Annotated[
    list[str] | None,
    typer.Option("--in", metavar="DOCUMENT", help="A document's name, or a path to add first. May be repeated."),
]
TableFile = Annotated[
    Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save as .xlsx or .csv.", readable=False)
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]


def open_library(location: str | None) -> "Library":
    from tieout.library import Library

    return Library(location)
