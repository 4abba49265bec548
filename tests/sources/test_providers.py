import logging
import shutil
import socket
import subprocess
import sys
import time
from decimal import Decimal
from threading import Barrier

import pytest

import tieout
from tests.support.loopback import Sent
from tests.support.market import FINNHUB_KEY, FMP_KEY
from tests.support.programs import missing
from tieout.core.errors import InputError

PRICE, PRICE_NOW = "What is the price of $TRNW?", Decimal("54.2")
QUOTE = {"c": 54.2, "pc": 53, "t": 1_700_000_000}


def sources(answer):
    return {citation.document for citation in answer.citations}


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (Sent({"error": f"Invalid API key {FINNHUB_KEY}"}, 401), "refuses the key (Invalid API key ***)"),
        (Sent({"error": "You don't have access to this resource."}, 403), "forbids this"),
        (Sent(b"API limit reached", 429), "is at its rate limit (API limit reached)"),
        (Sent({"error": "Something broke"}), "reports an error (Something broke)"),
        (Sent(b"<html>Bad gateway</html>", 502), "sent status 502."),
        (Sent(b'{"c": 54.2, "t'), "sent a malformed reply"),
        (Sent([]), "sent a malformed reply"),
        (Sent(QUOTE, manner="cut"), "cut its reply off"),
        (Sent(QUOTE, manner="drip"), "did not answer in time"),
        (Sent(manner="silent"), "did not answer in time"),
        (Sent({"c": 0, "d": None, "dp": None, "h": 0, "l": 0, "o": 0, "pc": 0, "t": 0}), "has no price for TRNW"),
        *((Sent(QUOTE | {"c": bad}), "has no price for TRNW") for bad in (0, -1, None, "n/a", True, 1e300)),
        *((Sent(QUOTE | {"t": bad}), "has no price for TRNW") for bad in (0, None, 1_700_000_000_000)),
    ],
)
def test_when_finnhub_fails_it_is_named_and_fmp_answers(finnhub, library, monkeypatch, sent, said):
    if sent.manner in ("drip", "silent"):
        monkeypatch.setattr("tieout.sources.provider.DEADLINE_SECONDS", 1.5)
    finnhub.routes["/quote"] = sent
    answer = library.ask(PRICE)
    assert (answer.value, sources(answer)) == (PRICE_NOW, {"FMP"})
    assert [note for note in answer.notes if note.startswith(f"Finnhub {said}")]
    assert len(finnhub.seen) == 1


@pytest.mark.parametrize(
    ("sent", "said"),
    [
        (Sent({"Error Message": f"Invalid API KEY: ?apikey={FMP_KEY}"}, 401), "refuses the key"),
        (Sent({"Error Message": "Limit Reach . Please upgrade your plan"}), "reports an error (Limit Reach"),
        (Sent({"Error Message": "Limit Reach"}, 429), "is at its rate limit"),
        (Sent({"Error Message": "Legacy Endpoint"}, 403), "forbids this (Legacy Endpoint)"),
        (Sent(b"Premium Query Parameter: 'symbol'", 402), "needs a paid plan for this (Premium Query Parameter"),
        (Sent([]), "has no price for TRNW"),
        (Sent([{"symbol": "OTHER", "price": 9, "timestamp": 1_700_000_000}]), "has no price for TRNW"),
    ],
)
def test_when_fmp_fails_it_is_named_and_finnhub_answers(fmp, library, sent, said):
    fmp.routes["/quote"] = sent
    answer = library.ask(PRICE)
    assert (answer.value, sources(answer)) == (PRICE_NOW, {"Finnhub"})
    assert [note for note in answer.notes if note.startswith(f"FMP {said}")]


def test_an_unknown_symbol_has_no_price(providers, library):
    answer = library.ask("What is the price of $ZZZZ?")
    assert (answer.status, answer.value) == ("abstained", None)
    assert answer.notes == ("Finnhub has no price for ZZZZ.", "FMP has no price for ZZZZ.")


@pytest.mark.parametrize(("key", "said"), [("", "is not set"), ("two\nlines", "holds characters that no key has")])
def test_a_provider_with_no_key_is_named_and_not_asked(fmp, library, monkeypatch, key, said):
    monkeypatch.setenv("FMP_API_KEY", key)
    answer = library.ask(PRICE)
    assert (answer.value, answer.notes) == (PRICE_NOW, (f"FMP was not asked: FMP_API_KEY {said}.",))
    assert not fmp.seen


def test_every_request_is_under_way_at_once(providers, library):
    together = Barrier(4, timeout=4)  # it breaks unless all four arrive before any is answered
    for server in providers:
        server.routes = {p: lambda q, r=route: (together.wait(), r(q))[1] for p, route in server.routes.items()}
    answer = library.ask("What is the P/E of $TRNW?")
    assert (answer.value, answer.notes) == (Decimal("17.5"), ())


def test_the_freshest_quote_wins_and_a_disagreement_is_noted(finnhub, fmp, library):
    fmp.stocks["TRNW"], fmp.traded = (60, 59, 1), finnhub.traded + 30
    answer = library.ask("How much is $TRNW up today, in dollars?")
    assert (answer.value, sources(answer)) == (1, {"FMP"})
    assert answer.notes[0].startswith("Finnhub has TRNW at $54.20 per share")


@pytest.mark.parametrize("absent", ["FINNHUB_API_KEY", "FMP_API_KEY"])
def test_either_provider_gives_the_same_units(providers, library, monkeypatch, absent):
    monkeypatch.delenv(absent)
    answers = [
        library.ask(f"What is {what}?") for what in ("$QLBY's market cap", "$QLBY's TTM net margin", "BTC worth")
    ]
    assert [(a.value, a.unit) for a in answers] == [
        (1_950_000_000, "USD"),
        (Decimal("10.5"), "percent"),
        (Decimal("64250.5"), "USD"),
    ]
    assert library.ask("What is $QLBY's dividend yield?").status == "abstained"  # FMP's zero is "not reported"


def test_fundamentals_of_another_listing_are_refused(finnhub, library):
    finnhub.routes["/stock/metric"] = {"symbol": "TRNW.TO", "metric": {"peTTM": 24}}
    answer = library.ask("What is the P/E of $TRNW?")
    assert (answer.value, sources(answer)) == (Decimal("17.6"), {"FMP"})
    assert "another listing" in answer.notes[0]


def test_fmp_news_and_a_story_with_hostile_parts(finnhub, fmp, library):
    story = {"publishedDate": "2024-03-05 14:00:00", "title": "Pumps\x1b[2J sell\nwell", "url": "javascript:alert(1)"}
    finnhub.routes["/company-news"], fmp.routes["/news/stock"] = [], [story | {"site": "Wire"}, {"title": "Undated"}]
    [citation] = library.ask("Any news on $TRNW?").citations
    assert (citation.text, citation.row, citation.column) == ("Pumps[2J sell well.", "Wire", "2024-03-05 14:00")


def test_recorded_replies_of_finnhub(finnhub, library, shared, monkeypatch):
    monkeypatch.delenv("FMP_API_KEY")
    recorded = {path.stem: path.read_bytes() for path in (shared / "data/api/finnhub").iterdir()}
    finnhub.routes["/quote"] = lambda query: recorded.get(f"quote-{query['symbol']}", recorded["quote-unknown"])
    finnhub.routes["/stock/metric"] = recorded["metric-AAPL"]
    library.add(*(shared / "data/us/filings").glob("aapl-10-*"))
    assert library.ask("Apple's market cap?").value == 4_535_749_500_000
    earnings = Decimal("6.08") + Decimal("5.62") - Decimal("5.11")
    assert library.ask("What is Apple's P/E at today's price?").value == Decimal("308.82") / earnings
    assert library.ask("What is the price of $ZZZZ?").status == "abstained"


def test_keys_reach_their_providers_and_nothing_else(finnhub, fmp, library, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    finnhub.routes["/stock/metric"] = Sent({"error": f"Bad token {FINNHUB_KEY}"}, 401)
    fmp.routes["/news/stock"] = [{"publishedDate": "2024-03-05", "title": "A", "url": f"https://x.example/?{FMP_KEY}"}]
    shown = [library.ask(question) for question in ("P/E of $TRNW?", "News on $TRNW?")]
    fmp.shutdown(), fmp.server_close()
    shown += [library.ask("Price of $QLBY?"), library.check("$QLBY has a beta of 2.")]
    assert "FMP cannot be reached" in repr(shown) and "apikey=***" in caplog.text
    assert (finnhub.seen[0].headers["X-Finnhub-Token"], fmp.seen[0].query["apikey"]) == (FINNHUB_KEY, FMP_KEY)
    stored = b"".join(file.read_bytes() for file in (tmp_path / "library").iterdir()).decode("latin-1")
    assert "TRNW" in stored
    assert not any(key in text for key in (FINNHUB_KEY, FMP_KEY) for text in (repr(shown), caplog.text, stored))


def test_without_keys_or_an_identity_no_connection_is_opened(loaded):
    script = """
import sys, tieout
def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        sys.exit(f"{event} {arguments}")
sys.addaudithook(refuse)
library = tieout.Library()
for question in ("Tarnwick's P/E at today's price?", "News on QLBY?", "Price of bitcoin?", "Quillaby's sales in 2024?"):
    print(library.ask(question).status)
print(library.check("Tarnwick trades at $54 today. Bitcoin is down today.").label, "httpx2" in sys.modules)
"""
    shown = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert shown.split() == [*["abstained"] * 4, "unverified", "False"]


def test_the_library_keeps_a_quote_for_a_minute_and_never_a_failure(finnhub, library, monkeypatch):
    quote, finnhub.routes["/quote"] = finnhub.routes["/quote"], Sent(b"", 500)
    assert sources(library.ask(PRICE)) == {"FMP"}
    finnhub.routes["/quote"] = quote
    first = library.ask(PRICE)
    finnhub.stocks["TRNW"] = 55, 53, 1
    with tieout.Library() as reopened:
        assert reopened.ask(PRICE) == first
    monkeypatch.setattr("tieout.store.cache.time", lambda: time.time() + 61)
    assert library.ask(PRICE).value == 55


@pytest.fixture
def redis_server(tmp_path, monkeypatch):
    redis = pytest.importorskip("redis")
    if not shutil.which("redis-server"):
        missing("needs redis-server")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--requirepass", "hunter2"]
    with subprocess.Popen(["redis-server", *options], cwd=tmp_path, stdout=subprocess.PIPE) as server:
        assert any(b"Ready to accept" in line for line in server.stdout)
        monkeypatch.setenv("TIEOUT_REDIS_URL", url := f"redis://:hunter2@127.0.0.1:{port}/0")
        yield server, redis.Redis.from_url(url)
        server.kill()


def test_libraries_share_replies_through_redis(redis_server, finnhub, library, tmp_path):
    _, client = redis_server
    first = library.ask(PRICE)
    with tieout.Library(tmp_path / "other") as other:
        assert other.ask(PRICE) == first
    assert (first.value, len(finnhub.seen)) == (PRICE_NOW, 1)
    assert [0 < client.ttl(key) <= 60 for key in client.keys("tieout:*")] == [True, True]
    client.mset(dict.fromkeys(client.keys(), b"\xc1 garbled"))
    assert (library.ask(PRICE).value, len(finnhub.seen)) == (PRICE_NOW, 2)


def test_when_redis_goes_away_the_library_takes_its_place(redis_server, finnhub, library):
    server, _ = redis_server
    library.ask(PRICE)
    server.kill(), server.wait()
    answers = [library.ask(PRICE) for _ in range(2)]
    assert ([answer.value for answer in answers], len(finnhub.seen)) == ([PRICE_NOW] * 2, 2)
    [note] = answers[1].notes
    assert "Redis cannot be used" in note and "hunter2" not in note


@pytest.mark.parametrize("setting", ["TIEOUT_REDIS_URL", "TIEOUT_FMP_URL"])
def test_a_setting_that_is_no_url_is_named(providers, library, monkeypatch, setting):
    monkeypatch.setenv(setting, "nonsense")
    with pytest.raises(InputError, match=setting):
        library.ask(PRICE)
