import shutil
import subprocess
import sys
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

import tieout
from tests.support.postgres import PASSWORD
from tieout.store import schema
from tieout.store.connection import Connections


def test_adding_a_file_twice_changes_nothing(library, demo_10k, sql):
    library.add(demo_10k)
    before = [sql(f"SELECT * FROM {table}") for table in schema.metadata.tables]
    assert [outcome.status for outcome in library.add(demo_10k)] == ["unchanged"]
    assert [sql(f"SELECT * FROM {table}") for table in schema.metadata.tables] == before


def test_a_renamed_copy_is_the_same_document_by_either_name(library, demo_10k, tmp_path):
    library.add(demo_10k)
    [outcome] = library.add(shutil.copy(demo_10k, tmp_path / "renamed.html"))
    assert (outcome.status, outcome.entry.name) == ("unchanged", demo_10k.stem)
    assert library.list("renamed") == library.list() == [outcome.entry]
    library.remove("renamed")
    assert library.list() == []


def test_copies_in_one_call_are_stored_once(library, demo_10k, tmp_path):
    copy = shutil.copy(demo_10k, tmp_path / "renamed.html")
    assert [outcome.status for outcome in library.add(demo_10k, copy)] == ["added", "unchanged"]


def test_another_file_with_the_same_stem_gets_a_suffix(library, demo_10k, tmp_path, no_workers):
    other = tmp_path / demo_10k.name
    other.write_bytes(demo_10k.read_bytes().replace(b"4,350", b"4,351"))
    library.add(demo_10k, other)
    assert [entry.name for entry in library.list()] == [demo_10k.stem, f"{demo_10k.stem}-2"]
    assert {fact.document for fact in library.facts(f"{demo_10k.stem}-2")} == {f"{demo_10k.stem}-2"}


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)  # the bad ones never reach a database
def test_good_files_are_kept_beside_bad_ones(library, demo_10k, demo_10q, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(demo_10q.read_bytes()[:900])
    (tmp_path / "bare").mkdir()
    outcomes = library.add(tmp_path / "cut.pdf", demo_10k, tmp_path / "absent.pdf", tmp_path / "bare")
    assert [outcome.status for outcome in outcomes] == ["failed", "added", "failed", "failed"]
    assert "no file" in outcomes[2].error
    assert "holds no filings" in outcomes[3].error
    assert [entry.name for entry in library.list()] == [demo_10k.stem]


def test_many_copies_of_a_bad_file_each_fail(tmp_path, no_workers):
    """As when a download saves the same error page under every name."""
    (folder := tmp_path / "filings").mkdir()
    for number in range(sys.getrecursionlimit()):
        (folder / f"{number}.html").write_bytes(b"")
    with tieout.Library() as library:
        assert [outcome.status for outcome in library.add(folder)] == ["failed"] * sys.getrecursionlimit()


def test_remove(library, demo_10k):
    assert library.ask("Net sales in 2024?", demo_10k).status == "answered"
    with pytest.raises(tieout.InputError, match=f"did you mean {demo_10k.stem}"):
        library.remove("tarnwick-10k-2024")
    library.remove(demo_10k.stem)
    assert library.list() == []
    assert "library is empty" in library.ask("Net sales in 2024?").text


def test_a_process_sees_what_another_adds_and_removes(library, demo_10k):
    assert library.list() == []
    with tieout.Library() as other:
        other.add(demo_10k)
        assert [entry.name for entry in library.list()] == [demo_10k.stem]
        other.remove(demo_10k.stem)
    assert library.list() == []


def test_a_name_is_only_ever_text(library, demo_10k, tmp_path):
    name = 'it\'s 100% "Ω"; DROP TABLE originals; --'
    library.add(shutil.copy(demo_10k, tmp_path / f"{name}.html"))
    assert [entry.name for entry in library.list(name)] == [name]
    with pytest.raises(tieout.InputError, match="no document"):
        library.list("broken \udcff")


def test_migrations_lead_to_the_schema(location):
    options = {"include_name": lambda name, *_: not (name or "").startswith("passage_terms")}
    with closing(Connections(location)) as connections, connections.transaction() as connection:
        context = MigrationContext.configure(connection, opts=options)
        assert context.get_current_revision() == schema.REVISION
        assert compare_metadata(context, schema.metadata) == []


@pytest.mark.parametrize(
    "url",
    [
        "mysql://ann:hunter2@127.0.0.1/filings",
        "postgresql://ann:hunter2@127.0.0.1:port/filings",
        "postgresql://ann:my@hunter2@127.0.0.1/filings",
        "postgresql:/ann:hunter2@127.0.0.1/filings",
        "://hunter2",
        "postgresql://ann:my@127.0.0.1?hunter2@127.0.0.1:1/filings",
        "postgresql://127.0.0.1:1/filings?password=hunter2@127.0.0.1",
        "postgresql//ann:hunter2@127.0.0.1/filings",
        "host=127.0.0.1 password=hunter2",
        "postgresql://ann:hunter2@127.0.0..1/filings",
    ],
)
def test_a_malformed_url_is_refused_without_repeating_it(url, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(tieout.InputError, match="postgresql://user") as refusal:
        tieout.Library(url)
    assert "hunter2" not in str(refusal.value)


def test_a_refusing_server_is_named_without_the_password(postgres):
    wrong = postgres.url("postgres").replace(PASSWORD, "hunter2")
    for url, cause in ((wrong, "authentication failed"), (postgres.url("absent"), "does not exist")):
        with pytest.raises(tieout.LibraryError, match=f"127.0.0.1:{postgres.port}.*{cause}") as refusal:
            tieout.Library(url)
        assert "hunter2" not in str(refusal.value) and PASSWORD not in str(refusal.value)


def test_a_damaged_or_misplaced_library_is_named(tmp_path):
    (tmp_path / "library.sqlite").write_bytes(b"not a database" * 100)
    with pytest.raises(tieout.LibraryError, match="cannot be read"):
        tieout.Library(tmp_path)
    with pytest.raises(tieout.LibraryError, match="cannot be made"):
        tieout.Library(tmp_path / "library.sqlite")


def test_a_script_needs_no_main_guard_to_add_on_every_core(demo_10k, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"import tieout\nprint([o.status for o in tieout.Library().add({str(demo_10k.parent)!r})])")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert done.stdout == "['added', 'added']\n"


@pytest.mark.parametrize("name", ["", " ", "a\0b", ["a.pdf"]])
def test_what_is_no_name_is_refused(name):
    with tieout.Library() as library, pytest.raises(tieout.InputError, match="not a name or a path"):
        library.add(name)
