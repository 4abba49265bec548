"""A printed number, as users get it."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal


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
