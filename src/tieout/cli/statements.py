"""The `statements` command."""

from collections import Counter
from typing import Annotated

import typer

from tieout.cli.options import AsJson, Location, Scope, TableFile, open_library
from tieout.cli.terminal import notify, show, show_json, show_table
from tieout.core.statement import STATEMENTS, FinancialStatement, StatementColumn, StatementRow

LONGEST_LABEL = 60


def statements(
    company: Annotated[str | None, typer.Argument(help="A name or ticker. Needless where there is only one.")] = None,
    documents: Scope = None,
    periods: Annotated[
        list[str] | None,
        typer.Option(metavar="PERIOD...", help="Such as FY2018..FY2024 or TTM. Default: all that the filings print."),
    ] = None,
    quarterly: Annotated[bool, typer.Option("--quarterly", help="By quarter, derived where not printed.")] = False,
    as_reported: Annotated[bool, typer.Option("--as-reported", help="As first reported, not as recast.")] = False,
    output: TableFile = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Set out a company's three statements, joined across its filings."""
    with open_library(location, output, documents) as library:
        found = library.statements(company, documents, periods=periods, quarterly=quarterly, as_reported=as_reported)
        if output:
            library.export(found, output)
    for kind in (kind for kind in STATEMENTS if all(each.statement != kind for each in found)):
        notify(
            f"No {STATEMENTS[kind].lower()} was found in the filings of {str(found[0].company).rstrip('.')}.", "yellow"
        )
    if output:
        figures = sum(cell.value is not None for each in found for row in each.rows for cell in row.cells)
        notify(f"Wrote {output}, with {figures:,} figures.")
    if as_json:
        show_json(found)
    elif not output:
        for each in found:
            _show(each)


def _show(statement: FinancialStatement) -> None:
    texts = [cell.text for row in statement.rows for cell in row.cells if cell.value]
    scale = next(iter(Counter(text.rpartition(" ")[2] for text in texts).most_common(1)), ("",))[0]
    suffix = f" {scale}" if scale.endswith(("illion", "thousand")) else ""
    show(f"{statement.company}: {STATEMENTS[statement.statement].lower()}", "bold")
    if suffix:
        show(f"In {scale}s, unless a figure says otherwise", "dim")
    headers = [_header(column) for column in statement.columns]
    ends = ["Period end", *(str(column.end) for column in statement.columns)]
    show_table(["", *headers], [ends, *(_line(row, suffix) for row in statement.rows)], numeric=headers, indent=2)
    if any(column.derived for column in statement.columns):
        show("  * Derived from other periods, such as the year less nine months.", "dim")
    for column in statement.columns:
        for note in column.notes:
            show(f"  {column.period}: {note}", "yellow")
    show()


def _header(column: StatementColumn) -> str:
    return f"{'| ' * (not column.comparable)}{column.period}{'*' * column.derived}{' recast' * bool(column.recast_in)}"


def _line(row: StatementRow, suffix: str) -> list[str]:
    label = row.label if len(row.label) <= LONGEST_LABEL else f"{row.label[: LONGEST_LABEL - 1]}…"
    figures = (cell.text.replace(suffix, "").removesuffix(" per share").removesuffix(" shares") for cell in row.cells)
    return ["  " * row.level + label, *figures]
