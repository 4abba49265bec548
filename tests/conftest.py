import os
from importlib.resources import files
from pathlib import Path

import pytest

import tieout

DEMO = Path(str(files("tieout.cli") / "demo_filings"))
SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(autouse=True)
def own_settings(tmp_path, monkeypatch):
    """No test sees the user's library or settings."""
    for name in [name for name in os.environ if name.startswith(("TIEOUT_", "FINNHUB_", "FMP_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TIEOUT_LIBRARY", str(tmp_path / "library"))


@pytest.fixture(scope="session")
def demo_library(tmp_path_factory):
    """The demo's 10-K and 10-Q. Tests only read it."""
    with tieout.Library(tmp_path_factory.mktemp("demo")) as library:
        assert [outcome.status for outcome in library.add(DEMO)] == ["added", "added"]
        yield library


@pytest.fixture
def demo_10k():
    return DEMO / "tarnwick-10-k-2024.html"


@pytest.fixture
def demo_10q():
    return DEMO / "tarnwick-10-q-2024-q3.pdf"


@pytest.fixture
def library():
    with tieout.Library() as library:
        yield library


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real filings and the scorer in ../shared")
    return SHARED
