"""A check that two printed amounts, or an amount and a sum, agree."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

TieKind = Literal["footing", "cross_footing", "balance_sheet", "cash", "per_share", "note", "prose", "filings"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Tie:
    """`stated` is the figure under test, and `expected` what the other facts make it. Both are in base units."""

    kind: TieKind
    status: Literal["holds", "rounding", "break", "footnoted"]
    document: str
    page: int | None
    description: str
    stated: Decimal
    expected: Decimal
    gap: Decimal  # stated less expected
    slack: Decimal  # the widest gap that rounding to the printed digits explains
    unit: str | None
    facts: tuple[str, ...]  # the ids of the stated figure, and then of the others
