import pytest

from tests.support.edgar import serving_edgar
from tests.support.market import serving_market


@pytest.fixture
def edgar(monkeypatch):
    monkeypatch.setattr("tieout.sources.edgar.REQUESTS_A_SECOND", 1000)
    monkeypatch.setattr("tieout.sources.edgar.RETRY_WAITS", (0, 0))
    with serving_edgar(monkeypatch) as edgar:
        yield edgar


@pytest.fixture
def providers(monkeypatch):
    with serving_market(monkeypatch) as both:
        yield both


@pytest.fixture
def finnhub(providers):
    return providers[0]


@pytest.fixture
def fmp(providers):
    return providers[1]


@pytest.fixture
def loaded(library, demo_10k):
    """A library of its own for each test, as it keeps the providers' replies."""
    library.add(demo_10k)
    return library
