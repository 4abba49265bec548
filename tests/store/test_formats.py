"""Stored data outlives releases."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import numpy as np
import pytest

import tieout
from tests.support.companies import REPORT, reports
from tests.support.formats import CURRENT, QUESTION, SAVED, derived_in, unpacked
from tests.support.postgres import programs
from tests.support.serving import serving
from tieout.store import database, derive, deriving
from tieout.store.connection import Connections
from tieout.store.conversations import Conversations
from tieout.store.schema import metadata

USERS_OWN = "originals", "aliases", "corrections", "definitions", "conversations", "turns"
NEWER = "UPDATE alembic_version SET version_num = '9999'", f"UPDATE ledgers SET version = {derive.VERSION + 1}"


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
@pytest.mark.parametrize("small", [100, 0], ids=["small", "large"])
def test_a_library_of_each_format_opens(saved, small, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "SMALL", small)
    folder = unpacked(saved, tmp_path / "saved")
    with tieout.Library(folder) as library:
        assert library.ask(QUESTION).value == 730_000
        assert [entry.name for entry in library.list("renamed")] == ["ferrowick-10-k"]
        assert library.ask("Which companies mention joiners?").value == 1
        block = library.screen("net sales", above=7_900_000, below=8_100_000).blocks[0]
        assert block.company.startswith("Ferrowick") and block.rows[0].cells[0].value == 8_000_000
        assert library.add(REPORT)[0].status == "unchanged"
    with serving(folder) as server:
        [conversation] = server.get("/app/conversations").json()
        [turn] = server.get(f"/app/conversations/{conversation['id']}").json()
        assert (conversation["title"], turn["question"], turn["answer"]["value"]) == (QUESTION, QUESTION, "730000")
        assert server.get(f"/app/sources/{turn['answer']['citations'][0]['id']}").json()["text"] == "1,250"


@pytest.mark.parametrize("saved", SAVED, ids=lambda path: path.name)
def test_a_rebuilt_library_keeps_its_fact_ids_and_its_users_work(saved, tmp_path, no_workers):
    folder = unpacked(saved, tmp_path / "saved")

    def stored():
        parts, _ = derived_in(folder)
        with closing(sqlite3.connect(folder / "library.sqlite")) as file, file:
            tables = "definitions", "conversations", "turns"
            work = [file.execute(f"SELECT * FROM {table}").fetchall() for table in tables]
            file.execute("UPDATE indexes SET version = 0")
        facts = (fact for (_, part), facts in parts.items() if part == "facts" for fact in facts)
        return {fact["id"]: (fact["document"], fact["text"]) for fact in facts}, work

    facts, work = stored()
    with tieout.Library(folder) as library:
        assert {outcome.status for outcome in library.rebuild()} == {"added"}
    assert facts and all(work)
    assert stored() == (facts, work)


def test_what_is_derived_changes_only_with_the_version(tmp_path, no_workers):
    assert CURRENT.exists(), "This format has no saved library: run `python -m scripts.make_format_library`."
    saved, saved_bits = derived_in(folder := unpacked(CURRENT, tmp_path / "saved"))
    with closing(sqlite3.connect(folder / "library.sqlite")) as file, file:
        file.execute("UPDATE indexes SET version = 0")
    with tieout.Library(folder) as library:
        assert [outcome.status for outcome in library.rebuild()] == ["added"] * len(library.list())
    fresh, fresh_bits = derived_in(folder)

    remedy = "raise VERSION in store/derive.py, and see docs/library.md"
    changed = [part for part in saved | fresh if saved.get(part) != fresh.get(part)]
    assert not changed, f"Stored documents would be out of date: {remedy}."
    # Another processor may round a dimension that is next to zero the other way.
    assert np.mean(saved_bits != fresh_bits) < 0.001, f"The passages' vectors have changed: {remedy}."


@pytest.fixture
def used(library, location):
    library.add(REPORT)
    library.set(REPORT.stem, aliases=["Big Iron"])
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
