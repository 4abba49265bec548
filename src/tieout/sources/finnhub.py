"""Finnhub."""

from datetime import timedelta

from tieout.core.errors import SourceError
from tieout.core.market import Asset, Datum, Story
from tieout.sources.provider import Field, Provider, Record, now
from tieout.sources.service import Service, mirror

NEWS_DAYS = 14
_QUOTE = {
    name: Field(key, "USD/share")
    for name, key in {"price": "c", "previous_close": "pc", "open": "o", "day_high": "h", "day_low": "l"}.items()
}
_FUNDAMENTALS = {
    "market_cap": Field("marketCapitalization", "USD", 6),
    "enterprise_value": Field("enterpriseValue", "USD", 6),
    "year_high": Field("52WeekHigh", "USD/share"),
    "year_low": Field("52WeekLow", "USD/share"),
    "beta": Field("beta", "ratio"),
    "price_to_earnings": Field("peTTM", "ratio"),
    "price_to_sales": Field("psTTM", "ratio"),
    "price_to_book": Field("pb", "ratio"),
    "ev_to_ebitda": Field("evEbitdaTTM", "ratio"),
    "ev_to_sales": Field("evRevenueTTM", "ratio"),
    "dividend_yield": Field("currentDividendYieldTTM", "percent"),
    "trailing_eps": Field("epsTTM", "USD/share"),
    "trailing_net_margin": Field("netProfitMarginTTM", "percent"),
    "trailing_return_on_equity": Field("roeTTM", "percent"),
}


class Finnhub(Provider):
    NAME, KEY_SETTING = "Finnhub", "FINNHUB_API_KEY"

    def __init__(self, key: str) -> None:
        url = mirror("TIEOUT_FINNHUB_URL") or "https://finnhub.io/api/v1"
        self.service = Service(self.NAME, url, {"X-Finnhub-Token": key}, key)

    def quote(self, asset: Asset) -> list[Datum]:
        record = self._get("/quote", Record, {"symbol": _symbol(asset)})
        return self._quoted(record, _QUOTE, asset, _symbol(asset), record.get("t"))

    def fundamentals(self, asset: Asset) -> list[Datum]:
        symbol = _symbol(asset)
        reply = self._get("/stock/metric", Record, {"symbol": symbol, "metric": "all"})
        if not isinstance(metric := reply.get("metric"), dict) or not metric:
            raise SourceError(f"{self.NAME} has no fundamentals for {asset.symbol}")
        if reply.get("symbol") != symbol:
            raise SourceError(f"{self.NAME} has fundamentals only for another listing of {asset.symbol}")
        return self._data(metric, _FUNDAMENTALS, symbol, now())

    def news(self, asset: Asset) -> list[Story]:
        if asset.kind == "stock":
            days = {"from": f"{now() - timedelta(days=NEWS_DAYS):%Y-%m-%d}", "to": f"{now():%Y-%m-%d}"}
            records = self._get("/company-news", list[Record], {"symbol": _symbol(asset), **days})
        else:
            records = self._get("/news", list[Record], {"category": "crypto" if asset.kind == "coin" else "general"})
        stories = self._stories(records, ("datetime", "headline", "summary", "source", "url"))
        return [story for story in stories if asset.kind != "coin" or asset.name.lower() in story.text.lower()]


def _symbol(asset: Asset) -> str:
    return f"BINANCE:{asset.symbol}USDT" if asset.kind == "coin" else asset.symbol.replace("-", ".")
