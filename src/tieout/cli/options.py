"""Options that several commands share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tieout.export.inputs import keep_inputs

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


@contextmanager
def open_library(
    location: str | None, output: Path | None = None, inputs: Iterable[str | Path] | None = None
) -> Iterator["Library"]:
    """A command with `-o` gives its output and all that it reads, so that no input is ever overwritten."""
    from tieout.library import Library

    with Library(location) as library:
        if output:
            keep_inputs(output, inputs or (), library.list)
        yield library
