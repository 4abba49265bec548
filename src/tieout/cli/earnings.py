"""The `earnings` command."""

import os
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, open_library
from tieout.cli.terminal import notify, show, show_json, show_table
from tieout.core.earnings import EarningsSheet

LONGEST_LABEL = 70


def earnings(
    company: Annotated[str, typer.Argument(help="A name or ticker, or a release: its name, or a path to add first.")],
    period: Annotated[str | None, typer.Option(help="Such as Q2FY2024 or FY2023. Default: the latest.")] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Save as .xlsx or .html.", readable=False)
    ] = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Set out an earnings release on one page: results, bridges and guidance."""
    with open_library(location, output, [company]) as library:
        is_a_file = os.path.isfile(company)  # noqa: PTH113 - unlike Path's, it cannot raise
        sheet = library.earnings(library.list(company)[0].name if is_a_file else company, period)
        if output:
            library.export(sheet, output)
            notify(f"Wrote {output}, with {sheet.period} of {sheet.company.rstrip('.')}.")
    if as_json:
        show_json([sheet])
    elif not output:
        _show(sheet)


def _show(sheet: EarningsSheet) -> None:
    from tieout.export.earnings_layout import places, sections, subtitle_of, title_of

    show(title_of(sheet), "bold")
    show(subtitle_of(sheet), "dim")
    for section in sections(sheet):
        show()
        show(section.title, "bold")
        rows = []
        for line in section.lines:
            label, *others = (cell.text for cell in line.cells)
            label = "  " * (line.look == "step") + shorten(label, LONGEST_LABEL, placeholder="…")
            rows.append([label, *others, places(line.citations, sheet.document)])
        numeric = [header for column, header in enumerate(section.headers) if column in section.figures]
        show_table([*section.headers, "Source"], rows, numeric=numeric, indent=2)
    show()
    for note in sheet.notes:
        show(note, "yellow")
