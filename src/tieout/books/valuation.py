"""Market measures: a provider's numbers, alone or joined to a company's filings."""

import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from importlib.resources import files

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.market import Asset, Datum, moment
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES
from tieout.program.bound import Bound
from tieout.program.execute import Result, run
from tieout.program.figures import Style, spell
from tieout.program.metrics import Binder, Metric, Metrics
from tieout.program.syntax import parse

MEASURES: Mapping[str, Mapping[str, str]] = tomllib.loads(
    (files("tieout.books") / "data/market.toml").read_text("utf-8")
)
OF_THE_DAY = frozenset({"price", "previous_close", "open", "day_high", "day_low", "move", "change"})
ON_FILINGS = frozenset(name for name, entry in MEASURES.items() if "formula" in entry) - OF_THE_DAY
FRESH = timedelta(days=4)  # a long weekend
NEXT_REPORT = timedelta(days=200)  # from a period's end until a later one has surely been filed
LIKE_A_SPLIT = Decimal("1.4")
DISAGREEMENT = Decimal("0.02")
_CUSTOMARY = Style()
_FORMULAS = [
    Metric(name, entry["title"], (), parse(entry["formula"]), None, False)
    for name, entry in MEASURES.items()
    if "formula" in entry
]


@dataclass(frozen=True, slots=True)
class Valued:
    result: Result
    quantity: Quantity
    data: tuple[Datum, ...]  # the providers' numbers that it uses
    span: Span | None  # of the filings' figures that it uses
    notes: tuple[str, ...]

    @property
    def time(self) -> datetime:
        return min(datum.time for datum in self.data)

    @property
    def is_old(self) -> bool:
        return _is_old(self.time)

    @property
    def source(self) -> str:
        return f"as of {moment(self.time)} ({' and '.join(dict.fromkeys(datum.provider for datum in self.data))})"


class Valuation:
    def __init__(self, asset: Asset, data: Sequence[Datum], books: Books | None, metrics: Metrics) -> None:
        self.asset, self.books, self._prices = asset, books, [datum for datum in data if datum.name == "price"]
        # The day's numbers all come from the freshest quote, so that they are of one day.
        freshest = max(self._prices, key=lambda datum: datum.time, default=None)
        usable = [d for d in data if d.name not in OF_THE_DAY or (freshest and d.provider == freshest.provider)]
        if freshest and _is_old(freshest.time):  # a provider's ratios are undated, and rest on the last trade
            usable = [replace(datum, time=min(datum.time, freshest.time)) for datum in usable]
        self._data = {datum.name: datum for datum in reversed(usable)}
        self._facts = {name: datum.fact(MEASURES[name]["title"]) for name, datum in self._data.items()}
        self.facts: Mapping[str, Fact] = (books.facts if books else {}) | {f.id: f for f in self._facts.values()}
        house = [metric for metric in metrics.house.values() if metric.name not in MEASURES]
        self._binder = Binder(self._operand, metrics=Metrics([*house, *_FORMULAS]))

    def of(self, name: str, span: Span | None = None) -> Valued | None:
        """On the filings' figures for a span. By default on their last twelve months, or else as a provider has it."""
        for each in [span] if span else self._recent_years():
            bound = self._binder.bind(name, each)
            if bound and (valued := self._run(name, bound, each)):
                return valued
        return None if span else self.as_sent(name)

    def as_sent(self, name: str) -> Valued | None:
        return self._run(name, Bound(self._facts[name].id), None) if name in self._facts else None

    def _recent_years(self) -> list[Span]:
        latest = self.books.latest if self.books else None
        return [Span(latest.last, 4), Span.of(latest.year - (latest.quarter < 4))] if latest else [Span(0, 0)]

    def _run(self, name: str, bound: Bound, span: Span | None) -> Valued | None:
        try:
            result = run(bound.text, self.facts, self._binder.metrics.literals)
        except ProgramError:  # the filings are in another currency, or a divisor is zero
            return None
        assert isinstance(result.value, Quantity)
        data = tuple(self._data[key] for key, fact in self._facts.items() if fact.id in result.facts)
        span = span if len(data) < len(result.facts) else None
        return Valued(result, result.value, data, span, (*bound.notes, *self._cautions(name, data, span)))

    def _operand(self, name: str, span: Span) -> Bound | None:
        if name in MEASURES:
            return Bound(self._facts[name].id) if name in self._facts else None
        series = self.books.lines.get(name) if self.books else None
        if series is None or series.facts[0].unit is None:  # an unknown currency may not be the quote's
            return None
        return self._per_share(series, span) if LINES[name].unit == "per_share" else series.at(span)

    def _per_share(self, series: Item, span: Span) -> Bound | None:
        """Figures per share do not add up exactly, but the market's custom for twelve months is to add them."""
        so_far = Span(span.last, span.quarter)
        parts = [span] if span in series.by_span else [Span.of(span.year - 1), so_far, so_far.earlier(4)]
        bounds = [bound for part in parts if (bound := series.at(part))]
        if len(bounds) < len(parts) or not self._is_the_quoted_share(parts):
            return None
        if len(parts) == 1:
            return bounds[0]
        note = f"Trailing {series.title} is {parts[0]} plus {parts[1]} less {parts[2]}."
        return Bound.of("({} + {} - {})", *bounds).named(f"trailing {series.title}").noting(note)

    def _is_the_quoted_share(self, spans: Sequence[Span]) -> bool:
        """Not after a split, nor where the quote is for a depositary receipt or another class."""
        assert self.books
        lines = self.books.lines
        averages = lines.get("shares_diluted") or lines.get("shares_basic")
        counted = [averages.by_span[span][0] for span in spans if averages and span in averages.by_span]
        counted = counted or (lines["shares_outstanding"].facts[:1] if "shares_outstanding" in lines else [])
        counts = [fact.value for fact in counted]
        if counts and {"market_cap", "price"} <= self._data.keys():
            counts.append(self._data["market_cap"].value / self._data["price"].value)
        elif any((ledger.profile.form or "").startswith(("20-F", "40-F")) for ledger in self.books.ledgers):
            return False
        return not counts or max(counts) < min(counts) * LIKE_A_SPLIT

    def _cautions(self, name: str, data: Sequence[Datum], span: Span | None) -> Iterator[str]:
        price = next((datum for datum in data if datum.name == "price"), None)
        for other in self._prices if price else ():
            if price and abs(other.value / price.value - 1) > DISAGREEMENT:
                yield f"{other.provider} has {self.asset.symbol} at {_as_sent(other)}, as of {moment(other.time)}."
        if any(datum.symbol.endswith("USDT") for datum in data):
            yield "Finnhub's price is Binance's in USDT, which is taken as a dollar."
        if not self.books or name not in ON_FILINGS:
            return
        if span is None:
            yield "This is the provider's own figure: the filings lack a part of it, or use other shares or currency."
            return
        if sent := self._data.get(name):
            yield f"{sent.provider}'s own {MEASURES[name]['title']} for {self.asset.symbol} is {_as_sent(sent)}."
        if price and "market_cap" not in self._data:
            yield "No provider gave a market capitalization, so a stock split since the filings would go unnoticed."
        latest = self.books.latest or span
        if max(datum.time for datum in data).date() - self.books.calendar.period(latest).end > NEXT_REPORT:
            yield f"The filings stop at {latest}: `tieout fetch {self.asset.symbol}` gets later figures."


def spelled(quantity: Quantity, style: Style = _CUSTOMARY) -> str:
    """A price keeps its cents, or more digits under a dollar; a company's worth goes in millions or above."""
    size = abs(quantity.value)
    if quantity.unit in ("percent", "ratio"):
        return spell(quantity, Style(None, 2 if style.decimals is None else style.decimals))
    scale = style.scale or next((scale for scale in (12, 9, 6) if size >= 10**scale), 0)
    decimals = min(max(2, -int(size.normalize().as_tuple().exponent)), 8) if size < 1 else 2
    return spell(quantity, Style(scale, decimals if style.decimals is None else style.decimals))


def _is_old(time: datetime) -> bool:
    return datetime.now(UTC) - time > FRESH


def _as_sent(datum: Datum) -> str:
    return spelled(Quantity(datum.value, datum.unit))
