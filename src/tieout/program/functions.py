"""The functions of the formula language, grouped by what they take."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from functools import cmp_to_key, reduce

from tieout.core.errors import ProgramError
from tieout.core.quantity import Quantity
from tieout.program import units

Labels = tuple[str, ...]


def compare(left: Quantity, right: Quantity) -> int:
    first, second, _ = units.alike(left, right)
    return (first > second) - (first < second)


def _sum(first: Quantity, *others: Quantity) -> Quantity:
    return reduce(units.add, others, first)


def _average(first: Quantity, *others: Quantity) -> Quantity:
    total = _sum(first, *others)
    return Quantity(total.value / (1 + len(others)), total.unit)


def _max(first: Quantity, *others: Quantity) -> Quantity:
    return max((first, *others), key=cmp_to_key(compare))


def _min(first: Quantity, *others: Quantity) -> Quantity:
    return min((first, *others), key=cmp_to_key(compare))


def _multiple(new: Quantity, old: Quantity) -> Decimal:
    later, base, _ = units.alike(new, old)
    if base <= 0:
        sign = "negative" if base else "zero"
        raise ProgramError(
            f"The earlier figure is {sign}, so a growth rate has no meaning: ask for the change instead."
        )
    return later / base


def _growth(new: Quantity, old: Quantity) -> Quantity:
    return Quantity((_multiple(new, old) - 1) * 100, "percent")


def _cagr(new: Quantity, old: Quantity, years: Quantity) -> Quantity:
    multiple = _multiple(new, old)
    if multiple <= 0 or years.value <= 0:
        raise ProgramError("A compound rate needs two positive figures some time apart: ask for the change instead.")
    return Quantity((multiple ** (1 / years.value) - 1) * 100, "percent")


def _extreme(best: Quantity, entries: Mapping[str, Quantity]) -> Labels:
    return tuple(label for label, quantity in entries.items() if compare(quantity, best) == 0)


OF_QUANTITIES: Mapping[str, Callable[..., Quantity]] = {
    "sum": _sum,
    "average": _average,
    "max": _max,
    "min": _min,
    "abs": lambda quantity: Quantity(abs(quantity.value), quantity.unit),
    "growth": _growth,
    "cagr": _cagr,
    "percent": units.as_percent,
    "ratio": units.as_ratio,
    "days": lambda quantity: Quantity(units.as_ratio(quantity).value, "days"),
}
OF_TRUTHS: Mapping[str, Callable[..., Quantity]] = {"count": lambda *truths: Quantity(Decimal(sum(truths)), "count")}
OF_LABELLED_QUANTITIES: Mapping[str, Callable[[Mapping[str, Quantity]], Labels]] = {
    "largest": lambda entries: _extreme(_max(*entries.values()), entries),
    "smallest": lambda entries: _extreme(_min(*entries.values()), entries),
}
OF_LABELLED_TRUTHS: Mapping[str, Callable[[Mapping[str, bool]], Labels]] = {
    "which": lambda entries: tuple(label for label, holds in entries.items() if holds),
}
