"""Metrics by periods by companies, and the definitions that users keep of their own metrics."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from tieout.core.answer import Citation


@dataclass(frozen=True, slots=True, kw_only=True)
class TableCell:
    """One metric for one period. It has either a `value` or the `reason` why there is none."""

    value: Decimal | None = None
    unit: str | None = None
    text: str = ""  # the value as people read it, in one scale along its row
    derived: bool = False  # it rests on a period that no filing prints, such as the year less nine months
    reason: str | None = None
    program: str | None = None
    steps: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    citations: tuple[Citation, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class TableRow:
    metric: str  # as it was asked for
    measure: str | None  # the line, metric or printed row that it was taken to mean, in every period
    cells: tuple[TableCell, ...]  # one for each column


@dataclass(frozen=True, slots=True, kw_only=True)
class TableColumn:
    period: str  # such as "FY2024", "Q4 FY2024" or "TTM Q2 FY2025"
    start: date
    end: date


@dataclass(frozen=True, slots=True, kw_only=True)
class TableBlock:
    """One company's part of a table. Its columns are its own, as fiscal years differ."""

    company: str
    calendar: str  # such as "Fiscal year ends in September"
    columns: tuple[TableColumn, ...]
    rows: tuple[TableRow, ...]


@dataclass(frozen=True, slots=True)
class MetricTable:
    blocks: tuple[TableBlock, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Definition:
    """A name that questions, tables and formulas may use."""

    name: str
    symbol: str  # how a formula writes it
    kind: Literal["house", "metric", "line"]
    formula: str | None  # None for a line that is only ever read from a filing
    replaces: str | None = None  # the name of the built-in line or metric that a house definition stands in for
