"""What differs between two filings of one company."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from tieout.core.answer import Citation

ChangeKind = Literal["added", "removed", "reworded", "restated"]


@dataclass(frozen=True, slots=True)
class Edit:
    """Characters of the old sentence, and those of the new one that took their place. Either span may be empty."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """One sentence or figure that differs. A row or a segment that came or went is cited by one of its figures."""

    kind: ChangeKind
    section: tuple[str, ...]  # the headings above it, in the new filing unless it was removed
    old: Citation | None
    new: Citation | None
    subject: Literal["text", "figure", "row", "segment"] = "text"
    topic: str = ""  # the risk factor, section or table that it is in; the changes of one topic stand together
    weight: float = 0  # how much it says; only comparable within its topic
    edits: tuple[Edit, ...] = ()  # of a reworded sentence
    label: str | None = None  # of a figure's row, or a segment's name
    period: str | None = None  # of a figure
    old_value: Decimal | None = None  # in base units, and with the sign that the new filing gives the row
    new_value: Decimal | None = None
    unit: str | None = None
    scale: int = 0  # the power of ten that the figure is printed in

    @property
    def citation(self) -> Citation:
        """The new one, unless it was removed."""
        cited = self.new or self.old
        assert cited is not None
        return cited
