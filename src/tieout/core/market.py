"""What market-data providers send, and its form as facts."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal

from tieout.core.answer import Citation
from tieout.core.ledger import Fact


@dataclass(frozen=True, slots=True)
class Asset:
    symbol: str  # a US ticker as the SEC writes it, or a coin's
    name: str
    kind: Literal["stock", "coin", "market"] = "stock"

    def __str__(self) -> str:
        return self.name if self.symbol in ("", self.name) else f"{self.name} ({self.symbol})"


WHOLE_MARKET = Asset("", "the market", "market")  # it has news, and no price


@dataclass(frozen=True, slots=True)
class Datum:
    """One number from a provider. `time` is that of the trade, or of the request where the provider gives none."""

    name: str  # as in books/data/market.toml
    value: Decimal
    unit: str
    symbol: str  # as the provider writes it
    provider: str
    time: datetime

    def fact(self, title: str) -> Fact:
        citation = Citation(
            id=_feed_id(self),
            document=self.provider,
            page=None,
            kind="feed",
            text=f"{self.value:,f} {self.unit}",
            row=f"{self.symbol} > {title}",
            column=moment(self.time),
        )
        return market_fact(citation)


@dataclass(frozen=True, slots=True)
class Story:
    headline: str
    summary: str
    outlet: str
    url: str
    provider: str
    time: datetime
    has_zone: bool = True  # or else `time` is the provider's own clock, taken for UTC only to put stories in order

    @property
    def id(self) -> str:
        return _feed_id(self)

    @property
    def text(self) -> str:
        return f"{self.headline.rstrip('.')}. {self.summary}".strip()

    @property
    def citation(self) -> Citation:
        row = " ".join(filter(None, (self.outlet, self.url)))
        column = moment(self.time) if self.has_zone else f"{self.time:%Y-%m-%d %H:%M}"
        return Citation(
            id=self.id, document=self.provider, page=None, kind="feed", text=self.text, row=row, column=column
        )


@dataclass(frozen=True, slots=True)
class News:
    stories: tuple[Story, ...] = ()  # newest first
    notes: tuple[str, ...] = ()  # on the providers that failed


def is_market_data(citation: Citation) -> bool:
    return citation.id.startswith("m")


def market_fact(citation: Citation) -> Fact:
    """No library holds a quote for long, so its citation has all that the fact needs."""
    number, _, unit = citation.text.partition(" ")
    symbol, _, title = (citation.row or "").partition(" > ")
    return Fact(
        id=citation.id,
        company=symbol,
        document=citation.document,
        page=None,
        section=(),
        origin="table",
        label=title,
        path=(symbol,),
        column=citation.column or "",
        text=citation.text,
        value=Decimal(number.replace(",", "")),
        unit=unit,
        start=None,
        end=None,
        source=citation.document,
        from_feed=True,
    )


def moment(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} UTC"


def _feed_id(item: Datum | Story) -> str:
    digest = hashlib.sha256(repr(item).encode()).hexdigest()[:10]
    return f"m{digest}_{item.name}" if isinstance(item, Datum) else f"n{digest}"
