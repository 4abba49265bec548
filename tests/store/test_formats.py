"""Stored data outlives releases."""

import gzip
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

import tieout
from tests.support.companies import REPORT, reports
from tests.support.postgres import programs
from tieout.store import database, derive, deriving
from tieout.store.connection import Connections
from tieout.store.conversations import Conversations
from tieout.store.schema import REVISION, metadata

FORMATS = sorted(Path(__file__).with_name("formats").glob("*.sqlite.gz"))
QUESTION = "What was Ferrowick's spare cash in 2024?"
USERS_OWN = "originals", "aliases", "definitions", "conversations", "turns"
NEWER = "UPDATE alembic_version SET version_num = '9999'", f"UPDATE ledgers SET version = {derive.VERSION + 1}"


@pytest.mark.parametrize("saved", FORMATS, ids=lambda path: path.name)
@pytest.mark.parametrize("small", [100, 0], ids=["small", "large"])
def test_a_library_of_each_format_opens(saved, small, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "SMALL", small)
    (tmp_path / "library.sqlite").write_bytes(gzip.decompress(saved.read_bytes()))
    with tieout.Library(tmp_path) as library:
        assert library.ask(QUESTION).value == 730_000
        assert [entry.name for entry in library.list("renamed")] == ["ferrowick-10-k"]
        assert library.ask("Which companies mention tariffs?").value == 1
        assert library.screen("net sales").blocks[0].rows[0].cells[0].value == 8_000_000
        assert library.add(REPORT)[0].status == "unchanged"
    with closing(Connections(tmp_path)) as connections:
        [conversation] = Conversations(connections).all()
        assert Conversations(connections).records(conversation.id)[0]["question"] == conversation.title == QUESTION


def test_this_schema_has_a_saved_library():
    assert any(f"schema-{REVISION}-" in path.name for path in FORMATS), "run scripts/make_format_library.py"


@pytest.fixture
def used(library, location):
    library.add(REPORT)
    library.define("spare cash", "operating_cash_flow - capex")
    library.search("Which companies mention tariffs?")
    with closing(Connections(location)) as connections:
        Conversations(connections).start(QUESTION, {"question": QUESTION})
    return library


def upgrade(monkeypatch, sql):
    """A new release, which cannot decode what the last one derived."""
    version = derive.VERSION + 1
    for module in ("connection", "database", "derive", "deriving", "index"):
        monkeypatch.setattr(f"tieout.store.{module}.VERSION", version)
    sql("UPDATE ledgers SET entry = 'x', ledger = 'x'")
    sql("UPDATE indexes SET codes = 'x', lines = 'x'")


@pytest.mark.parametrize("at_once", [False, True], ids=["on first use", "by rebuild"])
def test_what_an_older_reader_derived_is_rebuilt_and_nothing_else(used, sql, monkeypatch, at_once):
    facts, hits = used.facts(), used.search("Which companies mention tariffs?")
    kept = [sql(f"SELECT * FROM {table}") for table in USERS_OWN]
    upgrade(monkeypatch, sql)
    with tieout.Library() as library:
        if at_once:
            assert [outcome.status for outcome in library.rebuild()] == ["added"]
        assert library.facts() == facts
        assert library.search("Which companies mention tariffs?") == hits
        assert library.rebuild() == []
    assert [sql(f"SELECT * FROM {table}") for table in USERS_OWN] == kept


def test_a_question_does_not_wait_for_a_large_library_to_be_rebuilt(library, sql, monkeypatch, tmp_path):
    monkeypatch.setattr(database, "SMALL", 1)
    monkeypatch.setattr(database, "MOST_CAUGHT_UP", 1)
    for file in reports(tmp_path / "filings", 3):
        library.add(file)
    upgrade(monkeypatch, sql)
    with tieout.Library() as upgraded:
        assert upgraded.ask("What were Unit1's net sales in 2024?").value == 8_000_000
        with pytest.raises(tieout.LibraryError, match=r"2 documents .* `tieout rebuild`"):
            upgraded.search("tariffs")


def test_a_worker_of_another_release_stores_nothing(library, monkeypatch):
    monkeypatch.setattr(deriving, "VERSION", derive.VERSION + 1)
    with pytest.raises(tieout.TieoutError, match="another release"):
        library.add(REPORT)
    assert library.list() == []


@pytest.mark.parametrize("change", NEWER, ids=["schema", "reader"])
def test_a_newer_library_is_refused_untouched(used, sql, change, demo_10k):
    sql(change)
    tables = [*metadata.tables, "alembic_version"]
    before = [sql(f"SELECT * FROM {table}") for table in tables]
    for attempt in (tieout.Library, lambda: used.add(demo_10k), lambda: used.remove(REPORT.stem)):
        with pytest.raises(tieout.LibraryError, match="newer tieout"):
            attempt()
    assert [sql(f"SELECT * FROM {table}") for table in tables] == before


def test_another_programs_database_is_not_called_newer(sql):
    sql("UPDATE alembic_version SET version_num = 'ae1027a6acf'")
    with pytest.raises(tieout.LibraryError, match="another program's"):
        tieout.Library()


def test_a_back_up_restores(used, location, request, tmp_path):
    """By the commands on the operations page."""
    if "://" in location:
        restored, dump = request.getfixturevalue("postgres").new_database(), tmp_path / "tieout.dump"
        subprocess.run([programs() / "pg_dump", "--format=custom", f"--file={dump}", location], check=True)
        subprocess.run([programs() / "pg_restore", "--no-owner", f"--dbname={restored}", dump], check=True)
    else:
        restored = shutil.copytree(location, tmp_path / "restored")
    with tieout.Library(restored) as library:
        assert library.ask(QUESTION).value == 730_000
        assert library.ask("Which companies mention tariffs?").value == 1
