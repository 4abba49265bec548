"""A number with its unit."""

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True, slots=True)
class Quantity:
    """A value in base units: 391,035 in a table of millions is 391035000000, and 46.2% is 46.2.

    The unit is an ISO currency code, `USD/share` and its like, `shares`, `percent`, `ratio`, `days`, `years`,
    `count`, or None where it is unknown.
    """

    value: Decimal
    unit: str | None = None


def currency_of(unit: str | None) -> str | None:
    """The ISO code in a unit of money or of money per share."""
    return unit[:3] if unit and unit[:3].isupper() else None
