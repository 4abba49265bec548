"""The `screen` command."""

from collections import Counter
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, TableFile, open_library
from tieout.cli.terminal import NEGATIVE, notify, show_json, show_table


def screen(
    metric: Annotated[str, typer.Argument(help='A line, a metric or your own definition, such as "gross margin".')],
    period: Annotated[
        str | None, typer.Option(help="Such as FY2024, Q2FY2025 or TTM. Default: each company's last fiscal year.")
    ] = None,
    above: Annotated[str | None, typer.Option(metavar="NUMBER", help="In its own unit: 40 for 40%, or 2e9.")] = None,
    below: Annotated[str | None, typer.Option(metavar="NUMBER")] = None,
    output: TableFile = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Rank every company in the library by one metric."""
    with open_library(location, output) as library:
        result = library.screen(metric, period, above=above, below=below)
        if output:
            library.export(result, output)
            notify(f"Wrote {output}.")
    cells = [(b, column, cell) for b in result.blocks for column, cell in zip(b.columns, b.rows[0].cells, strict=True)]
    rows = [
        (block.company, column.period, column.end, cell.text + "*" * cell.derived)
        for block, column, cell in cells
        if cell.value is not None
    ]
    if as_json:
        show_json([result])
    elif rows and not output:
        show_table(("Company", "Period", "Period end", metric), rows, numeric=[metric])
    if any(cell.derived for _, _, cell in cells):
        notify("* Derived from other periods, such as the year less nine months.")
    if left := len(result.blocks) - len(rows):
        reasons = Counter(cell.reason for _, _, cell in cells if cell.reason)
        commonest = "".join(f" Most often: {reason}" for reason, _ in reasons.most_common(1))
        notify(f"No figure for {left:,} of the companies, which --json lists.{commonest}", "yellow")
    if not rows:
        notify("No company in the library passes the screen.")
        raise typer.Exit(NEGATIVE)
