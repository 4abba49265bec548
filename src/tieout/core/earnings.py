"""An earnings release on one page."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from tieout.core.answer import Citation
from tieout.core.fact import Basis, Owner
from tieout.core.metric_table import TableCell

Move = Literal["new", "raised", "cut", "narrowed", "unchanged", "withdrawn"]
Outcome = Literal["above", "within", "below"]


@dataclass(frozen=True, slots=True, kw_only=True)
class EarningsRow:
    """A figure of the period against the year before."""

    metric: str  # in words, with its basis, such as "Adjusted EPS"
    line: str | None  # the standard line or named metric that it is, on whatever basis, such as "eps_diluted"
    owner: tuple[Owner, ...]  # none for the whole company
    basis: tuple[Basis, ...]
    current: TableCell
    year_before: TableCell
    change: TableCell  # in percent; for a figure in percent, in points


@dataclass(frozen=True, slots=True, kw_only=True)
class BridgeRow:
    label: str
    figure: TableCell  # with the sign by which it enters the sum


@dataclass(frozen=True, slots=True, kw_only=True)
class Reconciliation:
    """A bridge from a figure to an adjusted one, and whether it foots."""

    start: BridgeRow
    steps: tuple[BridgeRow, ...]
    end: BridgeRow
    status: Literal["holds", "rounding", "break"]
    gap: Decimal  # the end less the sum of the start and the steps
    slack: Decimal  # the widest gap that rounding to the printed digits explains


@dataclass(frozen=True, slots=True, kw_only=True)
class GuidedRange:
    """The guidance that stood before."""

    low: Decimal
    high: Decimal
    text: str
    citations: tuple[Citation, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Guidance:
    """What a company says that a figure will be. Once that is withdrawn, it has no `low` or `high`."""

    metric: str
    basis: tuple[Basis, ...]
    period: str | None  # such as "Q3 FY2024"; None where the release does not say
    low: Decimal | None
    high: Decimal | None  # equal to `low` for a point
    unit: str | None
    text: str  # the range as people read it
    previous: GuidedRange | None
    move: Move
    citations: tuple[Citation, ...]
    actual: TableCell | None = None  # where the library has the release for its period
    outcome: Outcome | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class EarningsSheet:
    company: str
    period: str
    start: date
    end: date
    document: str
    headlines: tuple[EarningsRow, ...]
    segments: tuple[EarningsRow, ...]
    kpis: tuple[EarningsRow, ...]
    reconciliations: tuple[Reconciliation, ...]
    guidance: tuple[Guidance, ...]  # what this release gives or withdraws
    against_guidance: tuple[Guidance, ...]  # what earlier releases last gave for the periods that this one closes
    notes: tuple[str, ...]  # a sentence for each thing that is missing or that calls for care
