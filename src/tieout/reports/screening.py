"""One standard line or named metric for every company, from the stored lines alone."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal, InvalidOperation

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.books.comparing import on_one_basis
from tieout.core.errors import InputError, ProgramError
from tieout.core.ledger import FEED_FORM, Entry
from tieout.core.metric_table import MetricTable, TableBlock, TableCell, TableRow
from tieout.core.period import Span
from tieout.core.quantity import Quantity, currency_of
from tieout.language.companies import Directory
from tieout.program.bound import Bound, unwrapped
from tieout.program.constraints import check, check_divisors
from tieout.program.definitions import find
from tieout.program.execute import run
from tieout.program.figures import Style, spell
from tieout.program.metrics import Binder, Metrics
from tieout.program.steps import common_scale
from tieout.reports.periods import Run, calendar_of, column_of, read_periods, spans_of
from tieout.reports.table_row import filled_cell
from tieout.store.index import LibraryIndex

YEARS = 3  # on either side of the period
Threshold = Decimal | float | str | None


def screen(
    index: LibraryIndex, metrics: Metrics, metric: str, period: str | None, above: Threshold, below: Threshold
) -> MetricTable:
    symbol, run = _symbol(metric, metrics), _one_period(period)
    least, most = _number(above, "-Infinity"), _number(below, "Infinity")
    index.database.catch_up()
    blocks, scales = [], set[int]()
    for company in Directory(index.database.entries()).companies:
        if company.name and (ledgers := index.lines(entry.digest for entry in _bearing_on(run, company))):
            block, scale = _block(company, Books(ledgers), metrics, metric, symbol, run)
            value = block.rows[0].cells[0].value if block.columns else None
            if value is None or least < value < most:
                blocks.append(block)
                scales.add(scale)
    return MetricTable(tuple(_in_scale(block, max(scales)) for block in sorted(blocks, key=_order)))


def _symbol(metric: str, metrics: Metrics) -> str:
    if isinstance(metric, str) and (symbol := find(metric, metrics)):
        return symbol
    alike = difflib.get_close_matches(str(metric).lower(), [metrics.title_of(name) for name in metrics.names], n=1)
    remedy = f"did you mean {alike[0]}?" if alike else "`tieout define` lists yours, and `tieout table` takes any row."
    raise InputError(f"A screen takes a standard line, a named metric or a house definition, not {metric!r}: {remedy}")


def _one_period(period: str | None) -> Run:
    match read_periods("last 1 year" if period is None else str(period)):
        case [run] if len(run.whens) + run.count == 1:
            return run
    raise InputError("A screen is for one period, such as FY2024, Q2FY2025 or TTM: `tieout table` takes several.")


def _number(threshold: Threshold, default: str) -> Decimal:
    try:
        if not (number := Decimal(default if threshold is None else str(threshold))).is_nan():
            return number
    except InvalidOperation:
        pass
    raise InputError(f"{threshold!r} is not a number: give one in the metric's own unit, as 40 for 40% or 2e9.")


def _bearing_on(run: Run, company: Company) -> Sequence[Entry]:
    """Filings of the years before, for opening balances, and of those after, which repeat and may restate it."""
    years = {entry.name: end.year for entry in company.entries if (end := entry.profile.period_end)}
    year = next((when.clue.year for when in run.whens if when.clue.year), max(years.values(), default=0))
    near = (e for e in company.entries if e.profile.form == FEED_FORM or abs(years.get(e.name, year) - year) <= YEARS)
    return list(near) or company.entries


def _block(
    company: Company, books: Books, metrics: Metrics, metric: str, symbol: str, run: Run
) -> tuple[TableBlock, int]:
    """With the scale of its figure. A company whose calendar has no such period has no column."""
    try:
        spans = spans_of([run], books)
    except InputError:
        spans = []
    cells = tuple(_cell(books, metrics, symbol, span) for span in spans)
    scale = max(
        (books.facts[cited.id].scale for cell in cells for cited in cell.citations if cited.id in books.facts),
        default=0,
    )
    block = TableBlock(
        company=company.name or "",
        calendar=calendar_of(books),
        columns=tuple(column_of(span, books) for span in spans),
        rows=(TableRow(metric=metric, measure=metrics.title_of(symbol), cells=cells),),
    )
    return block, scale


def _in_scale(block: TableBlock, scale: int) -> TableBlock:
    """A column of amounts is read in one scale. Rates and figures per share have none."""
    [row] = block.rows
    cells = tuple(
        replace(cell, text=spell(Quantity(cell.value, cell.unit), Style(scale)))
        if cell.value is not None and cell.unit in (currency_of(cell.unit), "shares")
        else cell
        for cell in row.cells
    )
    return replace(block, rows=(replace(row, cells=cells),))


def _cell(books: Books, metrics: Metrics, symbol: str, span: Span) -> TableCell:
    def printed(name: str, when: Span) -> Bound | None:
        return books.lines[name].at(when) if name in books.lines else None

    missing = TableCell(reason=f"The statements in the library do not give {metrics.title_of(symbol)} for {span}.")
    if (bound := Binder(printed, metrics=metrics).bind(symbol, span)) is None:
        return missing
    try:
        bound = on_one_basis(bound, books)
        result = run(unwrapped(bound.text), books.facts, metrics.literals)
        check(result)
        check_divisors(metrics.get(symbol), result)
    except ProgramError as error:
        return TableCell(reason=str(error))
    return filled_cell(result, books, bound.notes, common_scale(result)) or missing


def _order(block: TableBlock) -> tuple[bool, str, Decimal]:
    """The largest first, and one currency after another, as there is no rate between them."""
    cell = next(iter(block.rows[0].cells), TableCell())
    return cell.value is None, cell.unit or "", -(cell.value or Decimal(0))
