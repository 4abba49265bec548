"""Quantities as people read them."""

from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal

from tieout.core.quantity import Quantity, currency_of

SCALE_WORDS = {0: "", 3: " thousand", 6: " million", 9: " billion", 12: " trillion"}
_SYMBOLS = {"USD": "$", "GBP": "£", "EUR": "€", "JPY": "¥"}
_DECIMALS = {"percent": 1, "ratio": 2, "days": 1, "years": 1}
_SUFFIXES = {"percent": "%", "days": " days", "years": " years", "shares": " shares"}
_ROUNDING = Context(prec=100, rounding=ROUND_HALF_UP)


@dataclass(frozen=True, slots=True)
class Style:
    """The scale and rounding to show; None leaves the choice open."""

    scale: int | None = None
    decimals: int | None = None


def spell(quantity: Quantity, style: Style = Style()) -> str:
    """As in "$391,035 million", "46.2%" or "-$0.17 per share"."""
    unit, currency = quantity.unit, currency_of(quantity.unit)
    per_share = bool(currency) and unit != currency
    scale = 0 if per_share or unit in _DECIMALS else style.scale or 0
    number = abs(quantity.value).scaleb(-scale)
    decimals = style.decimals if style.decimals is not None else _decimals(number, unit, bool(currency) and not scale)
    symbol = _SYMBOLS.get(currency, f"{currency} ") if currency else ""
    suffix = " per share" if per_share else _SUFFIXES.get(unit or "", "")
    sign = "-" if quantity.value < 0 else ""
    return f"{sign}{symbol}{digits(number, decimals)}{SCALE_WORDS[scale]}{suffix}"


def digits(number: Decimal, decimals: int) -> str:
    return f"{number.quantize(Decimal(1).scaleb(-decimals), context=_ROUNDING):,f}"


def _decimals(number: Decimal, unit: str | None, in_cents: bool) -> int:
    """All the digits of a figure that ends soon, and a customary few of one that does not."""
    needed = max(0, -int(number.normalize().as_tuple().exponent))
    if needed > (3 if unit in _DECIMALS else 4):
        customary = _DECIMALS.get(unit or "", 2 if number < 100 else 0)
        return max(customary, min(6, -number.adjusted()))
    return max(needed, 2 if in_cents and needed else 0)
