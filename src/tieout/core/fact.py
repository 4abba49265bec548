"""A printed number, as users get it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

OwnerKind = Literal["segment", "product", "place", "entity", "class", "instrument", "acquisition", "plan", "unknown"]
Basis = Literal[
    "adjusted",  # non-GAAP, underlying, before special items
    "organic",
    "constant_currency",
    "pro_forma",
    "guidance",
    "continuing",  # operations, where the filing sets them apart from the discontinued ones
    "discontinued",
    "with_minorities",  # where the filing also prints it without them
    "previously_reported",  # set beside its restatement; with `guidance`, withdrawn or replaced
    "translated",  # into another currency, for the reader's convenience
    "unknown",
]
# A level is the figure itself. The others are its change over time, its share of a total, an end of its range, and
# the part of it that falls due in a later period.
Form = Literal["level", "change", "share", "low", "high", "due"]


@dataclass(frozen=True, slots=True)
class Owner:
    """The part of a company that a figure is of. An `entity` is the parent alone, or a subsidiary."""

    kind: OwnerKind
    name: str


@dataclass(frozen=True, slots=True)
class Instrument:
    """The terms of a debt."""

    coupon: Decimal | None = None  # in percent
    maturity: int | None = None  # the year in which the last of it falls due


@dataclass(frozen=True, slots=True, kw_only=True)
class Fact:
    """One printed number."""

    id: str
    company: str | None
    document: str
    page: int | None
    section: tuple[str, ...]
    origin: Literal["table", "text", "figure"]
    label: str  # the row's own; in a sentence, the words that say what the number is
    path: tuple[str, ...] = ()  # the rows and blocks above it, outermost first
    column: str = ""  # its headers from top to bottom, as printed
    line: str | None = None  # the standard line that it is, for the whole company
    notes: tuple[str, ...] = ()  # footnotes, and the words "unaudited", "restated", "non-GAAP" and their like
    text: str
    value: Decimal  # in base units, with the sign that is printed
    unit: str | None
    scale: int = 0  # the power of ten from the printed digits to base units
    start: date | None
    end: date | None
    source: str  # the id of its table, sentence or figure
    concept: str | None = None  # its XBRL name, such as `us-gaap:Revenues`; one that is inferred has no prefix
    owner: tuple[Owner, ...] = ()  # none for the whole company
    basis: tuple[Basis, ...] = ()  # how it departs from the figure as reported
    form: Form = "level"
