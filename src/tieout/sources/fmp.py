"""Financial Modeling Prep."""

from tieout.core.errors import SourceError
from tieout.core.market import Asset, Datum, Story
from tieout.sources.provider import Field, Provider, Record, now
from tieout.sources.service import Service, mirror

_QUOTE = {
    "price": Field("price", "USD/share"),
    "previous_close": Field("previousClose", "USD/share"),
    "open": Field("open", "USD/share"),
    "day_high": Field("dayHigh", "USD/share"),
    "day_low": Field("dayLow", "USD/share"),
    "year_high": Field("yearHigh", "USD/share"),
    "year_low": Field("yearLow", "USD/share"),
    "market_cap": Field("marketCap", "USD"),
}
_FUNDAMENTALS = {
    "price_to_earnings": Field("priceToEarningsRatioTTM", "ratio"),
    "price_to_sales": Field("priceToSalesRatioTTM", "ratio"),
    "price_to_book": Field("priceToBookRatioTTM", "ratio"),
    "dividend_yield": Field("dividendYieldTTM", "percent", 2),
    "trailing_net_margin": Field("netProfitMarginTTM", "percent", 2),
}
_NEWS = {"stock": "/news/stock", "coin": "/news/crypto", "market": "/news/general-latest"}


class Fmp(Provider):
    NAME, KEY_SETTING = "FMP", "FMP_API_KEY"

    def __init__(self, key: str) -> None:
        url = mirror("TIEOUT_FMP_URL") or "https://financialmodelingprep.com/stable"
        self.service = Service(self.NAME, url, key=key)

    def quote(self, asset: Asset) -> list[Datum]:
        record = self._record("/quote", asset)
        return self._quoted(record, _QUOTE, asset, _symbol(asset), record.get("timestamp"))

    def fundamentals(self, asset: Asset) -> list[Datum]:
        if data := self._data(self._record("/ratios-ttm", asset), _FUNDAMENTALS, _symbol(asset), now()):
            return data
        raise SourceError(f"{self.NAME} has no fundamentals for {asset.symbol}")

    def news(self, asset: Asset) -> list[Story]:
        symbols = {"symbols": _symbol(asset)} if asset.symbol else {}
        records = self._get(_NEWS[asset.kind], list[Record], {**symbols, "apikey": self.service.key})
        return self._stories(records, ("publishedDate", "title", "text", "site", "url"))

    def _record(self, path: str, asset: Asset) -> Record:
        records = self._get(path, list[Record], {"symbol": _symbol(asset), "apikey": self.service.key})
        return next((record for record in records if record.get("symbol") == _symbol(asset)), {})


def _symbol(asset: Asset) -> str:
    return f"{asset.symbol}USD" if asset.kind == "coin" else asset.symbol
