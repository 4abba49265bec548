"""The `table` command."""

import re
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from tieout.cli.options import AsJson, Location, TableFile, open_library
from tieout.cli.terminal import NEGATIVE, notify, show, show_json, show_table
from tieout.core.metric_table import TableBlock, TableCell, TableRow

_LISTS = ("--for", "--periods")
_UNIT_WORDS = re.compile(r".*\d%?(.*)")  # " million" is said once for a row


class ManyValues(TyperCommand):
    """Reads `--for A B` as `--for A --for B`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        spread: list[str] = []
        option = None
        for argument in args:
            if argument.startswith("-"):
                option = argument.partition("=")[0]
            elif option in _LISTS and spread[-1] != option:
                spread.append(option)
            spread.append(argument)
        return super().parse_args(ctx, spread)


def table(
    metrics: Annotated[list[str], typer.Argument(help='Such as revenue, "gross margin", FCF or a segment\'s sales.')],
    companies: Annotated[list[str], typer.Option("--for", metavar="COMPANY...", help="Names or tickers.")],
    periods: Annotated[
        list[str] | None,
        typer.Option(metavar="PERIOD...", help="Such as FY2022..FY2024, Q1FY2025 or TTM. Default: the last 3 years."),
    ] = None,
    output: TableFile = None,
    as_json: AsJson = False,
    location: Location = None,
) -> None:
    """Set out metrics by periods by companies."""
    with open_library(location, output) as library:
        result = library.table(metrics, companies, periods)
        if output:
            library.export(result, output)
    cells = [cell for block in result.blocks for row in block.rows for cell in row.cells]
    filled = sum(cell.value is not None for cell in cells)
    if output:
        notify(f"Wrote {output}, with {filled} of its {len(cells)} cells filled.")
    if as_json:
        show_json([result])
    elif not output:
        for block in result.blocks:
            _show_block(block)
    if not filled:
        raise typer.Exit(NEGATIVE)


def _show_block(block: TableBlock) -> None:
    show(block.company, "bold")
    show(block.calendar, "dim")
    periods = [column.period for column in block.columns]
    cells = [cell for row in block.rows for cell in row.cells]
    reasons = list(dict.fromkeys(cell.reason for cell in cells if cell.reason))

    def line(row: TableRow) -> list[str]:
        words = {_UNIT_WORDS.sub(r"\1", cell.text) for cell in row.cells if cell.text}
        unit = words.pop() if len(words) == 1 else ""
        figures = (
            f"[{reasons.index(cell.reason) + 1}]" if cell.reason else _marks(cell) + cell.text.removesuffix(unit)
            for cell in row.cells
        )
        return [row.metric, unit.strip(), *figures]

    ends = ["Period end", "", *(str(column.end) for column in block.columns)]
    show_table(["", "", *periods], [ends, *map(line, block.rows)], numeric=periods, indent=2)
    if any(cell.derived for cell in cells):
        show("  * Derived from other periods, such as the year less nine months.", "dim")
    for row in block.rows:
        if row.measure and row.measure.lower() != row.metric.lower():
            show(f"  {row.metric}: taken as {row.measure}.", "dim")
    for note in dict.fromkeys(note for cell in cells for note in cell.notes if _is_telling(note)):
        show(f"  Note: {note}", "yellow")
    for number, reason in enumerate(reasons, 1):
        show(f"  [{number}] {reason}", "yellow")
    show()


def _marks(cell: TableCell) -> str:
    """A bar stands between two figures that are not on one basis, as it does in a statement."""
    return "| " * any(note.startswith("Break in the series") for note in cell.notes) + "*" * cell.derived


def _is_telling(note: str) -> bool:
    """On how a figure was worked out. The filings' own footnotes would bury the table, so they are left to exports."""
    starts = "House definition", "The closing balance", "Balances are", "A figure for", "The filing prints its own"
    return note.startswith(starts) or "figure is used" in note or "on one basis" in note
