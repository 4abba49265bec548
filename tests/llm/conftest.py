import pytest

from tests.support.llm import scripted


@pytest.fixture
def model(monkeypatch):
    with scripted(monkeypatch) as model:
        yield model


@pytest.fixture
def ask(demo_library):
    return lambda question, planner="llm", **options: demo_library.ask(question, planner=planner, **options)
