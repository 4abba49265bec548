"""A test that takes `location` or `library` runs on SQLite and on PostgreSQL."""

import os
from contextlib import closing
from importlib.util import find_spec

import pytest
from sqlalchemy import text

import tieout
from tests.support.postgres import Postgres, programs
from tests.support.programs import missing
from tieout.store import deriving, pools
from tieout.store.connection import Connections


@pytest.fixture(scope="session")
def postgres():
    if not (programs() and find_spec("psycopg")):
        missing("needs `make postgres`, and the postgres extra")
    with closing(Postgres()) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, own_settings, monkeypatch):
    if request.param == "postgresql":
        server = request.getfixturevalue("postgres")
        monkeypatch.setenv("TIEOUT_LIBRARY", url := server.new_database())
        request.addfinalizer(lambda: server.drop(url))
    return os.environ["TIEOUT_LIBRARY"]


@pytest.fixture
def library(location):
    with tieout.Library(location) as library:
        yield library


@pytest.fixture
def no_workers(monkeypatch):
    """Several files are read in this process, as starting workers takes seconds."""
    monkeypatch.setattr(deriving, "pool_for", lambda _jobs, ray: pools.pool_for(1, ray))


@pytest.fixture
def sql(location):
    """Runs a statement on the library's database, whatever its version has become."""
    with closing(Connections(location)) as connections:

        def run(statement):
            with connections._begun(write=True) as connection:
                result = connection.execute(text(statement))
                return [tuple(row) for row in result] if result.returns_rows else None

        yield run
