"""Arithmetic that keeps units, and refuses what has no meaning."""

from decimal import Decimal

from tieout.core.errors import ProgramError
from tieout.core.quantity import Quantity, currency_of

NUMBER = "number"  # the unit of a number written in a formula: it takes on the unit of whatever it meets
_PURE = (NUMBER, "ratio", "percent")
_HUNDRED = Decimal(100)


class UnitError(ProgramError):
    """The operands are of kinds that do not go together."""


def alike(left: Quantity, right: Quantity) -> tuple[Decimal, Decimal, str | None]:
    """Two values in one unit, so that they can be added or compared."""
    _same_currency(left, right)
    units = {left.unit, right.unit} - {None, NUMBER}
    if units == {"percent", "ratio"}:
        return as_percent(left).value, as_percent(right).value, "percent"
    if units == {"shares", "count"}:
        return left.value, right.value, "shares"
    if len(units) > 1:
        raise UnitError(f"A figure in {left.unit} cannot be added to or compared with one in {right.unit}.")
    return left.value, right.value, units.pop() if units else left.unit and right.unit


def add(left: Quantity, right: Quantity) -> Quantity:
    first, second, unit = alike(left, right)
    return Quantity(first + second, unit)


def subtract(left: Quantity, right: Quantity) -> Quantity:
    first, second, unit = alike(left, right)
    return Quantity(first - second, unit)


def multiply(left: Quantity, right: Quantity) -> Quantity:
    _same_currency(left, right)
    if left.unit in _PURE and (right.unit not in _PURE or left.unit == NUMBER):
        left, right = right, left
    if right.unit in _PURE:
        return Quantity(left.value * as_ratio(right).value, left.unit)
    price, amount = (left, right) if _is_per_share(left.unit) else (right, left)
    if _is_per_share(price.unit) and amount.unit in ("shares", "count", None):
        return Quantity(left.value * right.value, currency_of(price.unit))
    return Quantity(left.value * right.value)


def divide(left: Quantity, right: Quantity) -> Quantity:
    _same_currency(left, right)
    if not right.value:
        raise ProgramError("The divisor is zero, so the result is undefined.")
    if left.unit == right.unit:
        return Quantity(left.value / right.value, NUMBER if left.unit == NUMBER else "ratio")
    if right.unit in _PURE:
        return Quantity(left.value / as_ratio(right).value, "ratio" if left.unit == NUMBER else left.unit)
    if left.unit in ("percent", "ratio", "shares", "days") and currency_of(right.unit):
        raise UnitError(f"A figure in {left.unit} cannot be divided by one in {right.unit}.")
    unit = None
    if left.unit and left.unit == currency_of(left.unit):
        per = {"shares": f"{left.unit}/share", f"{left.unit}/share": "shares"}
        unit = left.unit if right.unit in ("count", "days", "years") else per.get(right.unit or "")
    return Quantity(left.value / right.value, unit)


def as_percent(quantity: Quantity) -> Quantity:
    _require_pure(quantity, "a percentage")
    return quantity if quantity.unit == "percent" else Quantity(quantity.value * _HUNDRED, "percent")


def as_ratio(quantity: Quantity) -> Quantity:
    _require_pure(quantity, "a ratio")
    return Quantity(quantity.value / _HUNDRED if quantity.unit == "percent" else quantity.value, "ratio")


def _require_pure(quantity: Quantity, wanted: str) -> None:
    if quantity.unit not in (*_PURE, None):
        raise UnitError(f"A figure in {quantity.unit} is not {wanted}.")


def _is_per_share(unit: str | None) -> bool:
    return unit is not None and unit.endswith("/share")


def _same_currency(left: Quantity, right: Quantity) -> None:
    first, second = currency_of(left.unit), currency_of(right.unit)
    if first and second and first != second:
        raise ProgramError(
            f"The figures are in different currencies ({first} and {second}), with no rate to join them."
        )
