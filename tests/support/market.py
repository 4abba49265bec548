"""Finnhub and FMP on loopback, with fictional prices."""

import time
from contextlib import contextmanager

from tests.support.loopback import Loopback, Sent

FINNHUB_KEY, FMP_KEY = "finnhub-secret-4471", "fmp-secret-9052"
# Each symbol's price, previous close and number of shares.
STOCKS = {"TRNW": (54.2, 53.0, 48_000_000), "QLBY": (19.5, 20.0, 100_000_000)}
BITCOIN = 64_250.5, 65_000
HEADLINES = {
    "TRNW": ["Tarnwick wins a desalination order", "Tarnwick names a new finance chief"],
    "crypto": ["Bitcoin miners sell reserves", "An exchange lists a new token"],
    "general": ["Central bank holds interest rates", "A storm closes two ports"],
}


class FakeFinnhub(Loopback):
    def __init__(self):
        super().__init__()
        self.stocks, self.traded = dict(STOCKS), int(time.time()) - 60
        self.routes = {
            "/quote": self._quote,
            "/stock/metric": self._metric,
            "/company-news": lambda query: self._news(query["symbol"]) if query["from"] < query["to"] else [],
            "/news": lambda query: self._news(query["category"]),
        }

    def _quote(self, query):
        price, close, *_ = (self.stocks | {"BINANCE:BTCUSDT": BITCOIN}).get(query["symbol"], (0, 0))
        return {"c": price, "d": None, "dp": None, "h": price, "l": close, "o": close, "pc": close} | {
            "t": self.traded if price else 0
        }

    def _metric(self, query):
        price, _, shares = self.stocks.get(query["symbol"], (0, 0, 0))
        metric = {"marketCapitalization": round(price * shares / 1e6, 1), "peTTM": 17.5, "beta": None}
        metric |= {"52WeekHigh": 61.25, "netProfitMarginTTM": 10.5}
        return {"symbol": query["symbol"], "metricType": "all", "metric": metric if price else {}, "series": {}}

    def _news(self, topic):
        return [
            {"id": n, "datetime": self.traded - 3600 * n, "headline": headline, "summary": "", "source": "Trade Wire"}
            | {"url": f"https://example.com/{n}"}
            for n, headline in enumerate(HEADLINES.get(topic, ()))
        ]


class FakeFmp(Loopback):
    def __init__(self):
        super().__init__()
        self.stocks, self.traded = dict(STOCKS), int(time.time()) - 120
        ratios = {"priceToEarningsRatioTTM": 17.6, "netProfitMarginTTM": 0.105, "dividendYieldTTM": 0}
        self.routes = {
            "/quote": self._quote,
            "/ratios-ttm": lambda query: [query | ratios] if query["symbol"] in self.stocks else [],
            "/news/stock": Sent(b"Restricted Endpoint: not available under your current subscription", 402),
        }

    def _quote(self, query):
        price, close, shares = (self.stocks | {"BTCUSD": (*BITCOIN, 20_000_000)}).get(query["symbol"], (0, 0, 0))
        quote = {"symbol": query["symbol"], "price": price, "previousClose": close, "timestamp": self.traded}
        return [quote | {"marketCap": round(price * shares)}] if price else []


@contextmanager
def serving_market(monkeypatch):
    """Both providers, and the settings that lead to them."""
    with FakeFinnhub().running() as finnhub, FakeFmp().running() as fmp:
        monkeypatch.setenv("TIEOUT_FINNHUB_URL", finnhub.url)
        monkeypatch.setenv("FINNHUB_API_KEY", FINNHUB_KEY)
        monkeypatch.setenv("TIEOUT_FMP_URL", fmp.url)
        monkeypatch.setenv("FMP_API_KEY", FMP_KEY)
        yield finnhub, fmp
