"""A company's financial statements, joined across its filings."""

from dataclasses import dataclass
from typing import Literal

from tieout.core.metric_table import TableCell, TableColumn

StatementKind = Literal["income", "balance_sheet", "cash_flow"]
STATEMENTS: dict[StatementKind, str] = {
    "income": "Income statement",
    "balance_sheet": "Balance sheet",
    "cash_flow": "Cash flow statement",
}


@dataclass(frozen=True, slots=True, kw_only=True)
class StatementColumn(TableColumn):
    """One period. All its figures are from one printing of the statement, unless it is derived."""

    documents: tuple[str, ...] = ()  # that its figures are from; none where no filing gives the period
    derived: bool = False  # no filing prints it, so it is worked out from other periods
    recast_in: str | None = None  # the document that changed its totals, where the changed figures are shown
    comparable: bool = True  # False where the basis changes between the column before and this one
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class StatementRow:
    """A printed row. A heading is one with no values."""

    label: str
    level: int  # the number of headings above it
    total: bool  # it is a sum of other rows
    cells: tuple[TableCell, ...]  # one for each column


@dataclass(frozen=True, slots=True, kw_only=True)
class FinancialStatement:
    company: str
    statement: StatementKind
    columns: tuple[StatementColumn, ...]  # the earliest first, unless they were asked for in another order
    rows: tuple[StatementRow, ...]
