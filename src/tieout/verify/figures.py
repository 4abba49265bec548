"""The figures that a text states, each with the true values that would make it right."""

import calendar
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from tieout.core.quantity import Quantity, currency_of
from tieout.ledger.amounts import Amount, find_amounts
from tieout.verify.wording import any_of

# How far the true value may lie from a figure, as a part of it.
MOST_PADDING = Decimal("0.015")
ABOUT, MOST_ABOUT, MOST_BEYOND = Decimal("0.005"), Decimal("0.05"), Decimal("0.2")
MULTIPLE_SLACK = Decimal("0.15")
FAR = 25
PRINTED_SCALES = (3, 6, 9)

_SIDES = ("just_over", "just_under", "about", "over", "under")
_HEDGE = re.compile(rf"(?:{'|'.join(f'(?P<{side}>{any_of(side)})' for side in _SIDES)}|(?P<sign>[~≈])) ?$", re.I)
_POINTS = re.compile(
    r" (?:full )?points?\b|(?: cents)? (?:(?:of|on|in|for) (?:every|each|the)|per) (?:\w+ )?dollar", re.I
)
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "tenth": 10}
_NUMERATORS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4}
_FRACTION = re.compile(
    rf"\b(?:(?P<top>{'|'.join(_NUMERATORS)})[- ](?P<bottom>third|quarter|fifth|tenth)s?|(?<!first )(?<!second )half)"
    r"(?= of (?!fiscal|FY|20\d\d|the year)| from\b| (?:higher|lower|more|less)\b)"
)
_SPAN_OF_TIME = re.compile(
    r"\d\d?[- ](?:year|month|week)\b|\d+-day\b|(?<=last |past |next )\d\d? (?:fiscal )?(?:year|month|quarter)s"
    r"|(?:12|twelve) months|(?:13|26|39|5[23]) weeks"
)
_MONTH = re.compile(rf"\b(?:{'|'.join(calendar.month_name[1:])}) $")
_MULTIPLES = {"doubled": 100, "tripled": 200, "quadrupled": 300, "halved": -50}
_MULTIPLE = re.compile(rf"\b(?:{'|'.join(_MULTIPLES)})\b(?! down| +(?:in|over) (?:the (?:last|past)|\w+ years))")
_PURE = ("percent", "ratio")


@dataclass(frozen=True, slots=True)
class Figure:
    start: int
    end: int
    value: Decimal
    unit: str | None
    below: Decimal  # how much smaller in size the true value may be
    above: Decimal
    is_scaled: bool  # it says "million" or the like
    hedge_start: int
    scales: tuple[int, ...] = (0,)  # the powers of ten that its digits may be in
    padding: Decimal = Decimal(0)  # the part of `below` and `above` that trailing zeros allow
    direction: int = 0  # where it is a verb, such as "doubled"

    @property
    def size(self) -> Decimal:
        return abs(self.value)

    @property
    def digits(self) -> int:
        """How many are significant: the more, the less likely a match is by chance."""
        return len(self.value.normalize().as_tuple().digits)

    def suits(self, unit: str | None) -> bool:
        """Whether it could state a quantity in that unit."""
        if self.is_scaled and (unit or "").endswith("/share"):
            return False
        if self.unit is None or unit is None:
            return not (self.is_scaled and unit in _PURE)
        if currency_of(self.unit) or currency_of(unit):
            return currency_of(self.unit) == currency_of(unit) or (self.unit == "count" and self.is_scaled)
        return (self.unit == "percent") == (unit == "percent") or {self.unit, unit} == set(_PURE)

    def bands(self, unit: str | None) -> Iterator[tuple[Decimal, Decimal]]:
        """The sizes, in that unit, that it stands for."""
        powers = self.scales
        if unit == "percent":
            powers = (0,) if self.unit == "percent" else (2,) if self.unit == "ratio" else (0, 2)
        elif self.unit == "percent":
            powers = (-2,) if unit == "ratio" else (0, -2)
        elif unit in ("ratio", "days", "years") or (unit or "").endswith("/share"):
            powers = (0,)
        # Cents are never padding: $2.30 a share is not $2.29.
        cut = self.padding if (unit or "").endswith("/share") else 0
        for power in powers:
            yield (self.size - self.below + cut).scaleb(power), (self.size + self.above - cut).scaleb(power)

    def fits(self, truth: Quantity) -> bool:
        """Whether the true value's size rounds to it."""
        return self.suits(truth.unit) and any(low <= abs(truth.value) <= high for low, high in self.bands(truth.unit))

    def is_near(self, truth: Quantity) -> bool:
        """Whether the two are of much the same order of size."""
        return any(low / FAR <= abs(truth.value) <= high * FAR for low, high in self.bands(truth.unit))

    def in_scales(self, *scales: int) -> "Figure":
        """As in a worked calculation, where "1,577" may be millions."""
        return self if self.is_scaled or self.unit in _PURE else replace(self, scales=(*self.scales, *scales))

    def widened(self, part: Decimal) -> "Figure":
        return replace(self, below=self.below + part * self.size, above=self.above + part * self.size)

    def agrees_with(self, other: "Figure") -> bool:
        """Whether one true value could make both right."""
        return self.suits(other.unit) and any(
            low < other_high and other_low < high
            for low, high in self.bands(other.unit)
            for other_low, other_high in other.bands(other.unit)
        )


def find_figures(text: str, currency: str | None = None) -> list[Figure]:
    amounts = (_with_points(text, amount) for amount in find_amounts(text, currency))
    # Small counts in words, as in "three segments", are judged with the words around them.
    stated = (a for a in amounts if not text[a.digits].isalpha() or a.unit in _PURE or a.scale)
    stated = (a for a in stated if not _is_a_time(text, a))
    figures = [*(_figure(text, amount) for amount in stated), *_fractions(text), *_multiples(text)]
    return sorted(figures, key=lambda figure: figure.start)


def _is_a_time(text: str, amount: Amount) -> bool:
    """A span such as "12 months", or the day in "July 21"."""
    is_a_day = text[amount.start : amount.end].isdigit() and amount.value <= 31
    return bool(_SPAN_OF_TIME.match(text, amount.start) or (is_a_day and _MONTH.search(text[: amount.start][-12:])))


def _with_points(text: str, amount: Amount) -> Amount:
    points = _POINTS.match(text, amount.end)
    if not points or amount.scale > 0:
        return amount
    return replace(amount, value=amount.value.scaleb(-amount.scale), unit="percent", scale=0, end=points.end())


def _fractions(text: str) -> Iterator[Figure]:
    for match in _FRACTION.finditer(text):
        value = Decimal(100 * _NUMERATORS[match["top"] or "a"]) / _FRACTIONS[match["bottom"] or "half"]
        figure = _figure(text, Amount(round(value, 0), "percent", 0, match.start(), match.end(), match.start()))
        yield replace(figure, below=max(figure.below, value / 12), above=max(figure.above, value / 12))


def _multiples(text: str) -> Iterator[Figure]:
    """ "Doubled" is a rise of about 100%."""
    for match in _MULTIPLE.finditer(text):
        change = Decimal(_MULTIPLES[match[0]])
        hedge = _HEDGE.search(text, max(0, match.start() - 24), match.start())
        side, slack = (hedge.lastgroup or "") if hedge else "", (100 + change) * MULTIPLE_SLACK
        below = 0 * slack if side.endswith("over") else slack
        above = 0 * slack if side.endswith("under") else FAR * slack if side == "over" else slack
        hedge_start = hedge.start() if hedge else match.start()
        yield Figure(
            *match.span(), abs(change), "percent", below, above, False, hedge_start, direction=1 - 2 * (change < 0)
        )


def _figure(text: str, amount: Amount) -> Figure:
    size = abs(amount.value)
    step, round_step = (Decimal(1).scaleb(int(each.as_tuple().exponent)) for each in (size, size.normalize()))
    # Trailing zeros may be padding, as in "$5.20 billion" for 5,157 million.
    padded_step = (
        min(round_step, Decimal(1).scaleb(amount.scale)) if "." in text[amount.start : amount.end] else round_step
    )
    padding = min(padded_step / 2, size * MOST_PADDING)
    if amount.unit == "percent" and amount.scale < 0:  # basis points are given to the nearest ten
        padding = min(round_step, 10 * step) / 2
    below = above = max(step / 2, padding)
    hedge = _HEDGE.search(text, max(0, amount.start - 24), amount.start)
    near = max(below, min(round_step, size * MOST_ABOUT))
    match hedge and hedge.lastgroup:
        case "about" | "sign":
            below = above = max(below, size * ABOUT, min(max(step * 3 / 4, round_step / 2), size * MOST_ABOUT))
        case "just_over":
            above = max(step, near)
        case "just_under":
            below = max(step, near)
        case "over":
            above = max(step, min(2 * round_step, size * MOST_BEYOND))
        case "under":
            below = max(step, min(2 * round_step, size * MOST_BEYOND))
    hedge_start = hedge.start() if hedge else amount.start
    figure = Figure(amount.start, amount.end, amount.value, amount.unit, below, above, amount.scale > 0, hedge_start)
    return figure if hedge else replace(figure, padding=below - step / 2)
