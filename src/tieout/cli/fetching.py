"""The command that downloads filings."""

from typing import Annotated

import typer

from tieout.cli.documents import report_all, reporting
from tieout.cli.options import AsJson, Location, open_library


def fetch(
    company: Annotated[str, typer.Argument(metavar="TICKER_OR_NAME", help="Or its CIK, if it is no longer listed.")],
    form: Annotated[str, typer.Option(help="Such as 10-Q or 20-F. 8-K gets earnings releases.")] = "10-K",
    last: Annotated[int, typer.Option(metavar="N", help="How many, besides their amendments.")] = 1,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Download a company's latest filings from EDGAR into the library."""
    with open_library(location) as library, reporting("Fetching") as progress:
        outcomes = library.fetch(company, form=form, last=last, progress=progress)
    report_all(outcomes, as_json)
