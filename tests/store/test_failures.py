"""Whatever befalls an add, the library opens, and each document is whole or absent."""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import count
from pathlib import Path

import httpx2
import psutil
import pytest

import tieout
from tests.support.companies import COMMAND, report, reports, wait_until, whole_documents
from tests.support.postgres import PASSWORD, free_port
from tieout.store import deriving
from tieout.store.derive import Original, ledger_of

KILLS = 100
read_once = cache(ledger_of)
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}


@pytest.fixture
def add_and_kill(location):
    command = [sys.executable, "-m", "tests.support.killer", location.partition(":")[0]]
    root, environment = Path(__file__).parents[2], os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, cwd=root, env=environment, stdin=-1, stdout=-1, text=True) as killer:

        def run(files, **when):
            print(
                json.dumps({"location": location, "files": list(map(str, files)), **when}),
                file=killer.stdin,
                flush=True,
            )
            return json.loads(killer.stdout.readline())

        yield run


def test_a_hundred_kills_at_random_moments(library, location, add_and_kill, tmp_path):
    files, moments, kills, left = reports(tmp_path / "filings", 3), random.Random(8), 0, set()
    longest, _ = add_and_kill(files)
    while kills < KILLS:
        for entry in library.list():
            library.remove(entry.name)
        seconds = moments.uniform(0, longest)
        _, was_killed = add_and_kill(files, seconds=seconds)
        kills += was_killed
        longest = longest * 1.02 if was_killed else seconds  # as the machine's load changes
        stored = whole_documents(location, files, read_once)
        assert was_killed or len(stored) == len(files)
        left.add(len(stored))
    assert left >= {0, 1, 2}, "the kills did not fall all through the add"
    add_and_kill(files)
    assert len(whole_documents(location, files, read_once)) == len(files)


def test_a_kill_before_each_statement(library, location, add_and_kill, tmp_path):
    files, left = reports(tmp_path / "filings", 1), []
    for statement in count(1):
        _, was_killed = add_and_kill(files, statement=statement)
        left.append(len(whole_documents(location, files, read_once)))
        if left[-1]:
            break
        assert was_killed
    assert len(left) > 15


def test_a_kill_while_the_tables_are_made(location, add_and_kill, tmp_path):
    files = reports(tmp_path / "filings", 1)
    assert all(add_and_kill(files, statement=statement)[1] for statement in (8, 16, 24, 30))
    assert whole_documents(location, files) == set()


@pytest.mark.parametrize("location", ["sqlite"], indirect=True)
def test_a_killed_bulk_add_leaves_no_workers_and_goes_on(library, location, tmp_path, no_workers):
    files = reports(tmp_path / "filings", 12, paragraphs=100)
    with psutil.Popen([*COMMAND, "add", tmp_path / "filings"], env=os.environ | {"LOKY_MAX_CPU_COUNT": "2"}) as adding:
        wait_until(library.list)
        workers = adding.children(recursive=True)
        adding.kill()
    assert workers
    wait_until(lambda: not any(map(is_alive, workers)), 60)
    stored = whole_documents(location, files, read_once)
    assert len(stored) < len(files)
    assert {o.path.stem for o in library.add(tmp_path / "filings") if o.status == "unchanged"} == stored
    assert len(whole_documents(location, files, read_once)) == len(files)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_file_that_kills_its_worker_costs_no_other(tmp_path):
    class Deadly(Original):
        """Its worker dies on first looking at it."""

        @property
        def digest(self):
            os._exit(1)

    def load(file):
        return (Deadly if file.stem == "unit1" else Original)(file.stem, file.name, file.read_bytes())

    outcomes = dict(deriving.derive_all(reports(tmp_path / "filings", 6), load, indexed=False, ray=None))
    failed = {file.stem: str(outcome) for file, outcome in outcomes.items() if isinstance(outcome, tieout.InputError)}
    assert (len(outcomes), list(failed)) == (6, ["unit1"])
    assert "died twice" in failed["unit1"]


@pytest.fixture
def small_disk():
    folder = Path(tempfile.mkdtemp())
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m,mode=755", "tmpfs", folder]).returncode:
        folder.rmdir()
        pytest.skip("needs the right to mount a small disk")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
    folder.rmdir()


@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_full_disk(database, small_disk, request, tmp_path):
    location = str(small_disk)
    if database == "postgresql":
        postgres = request.getfixturevalue("postgres")
        location = postgres.new_database(on=small_disk)
        request.addfinalizer(lambda: postgres.drop(location))
    files, ballast = reports(tmp_path / "filings", 30, paragraphs=100), small_disk / "ballast"
    with tieout.Library(location) as library:
        library.add(files[0])
        library.define("spare cash", "operating_cash_flow - capex")
        ballast.write_bytes(bytes(shutil.disk_usage(small_disk).free - 90_000))
        with pytest.raises(tieout.LibraryError, match=r"cannot be written .*(disk is full|could not extend file)"):
            for file in files:
                library.add(file)
        assert 0 < len(whole_documents(location, files, read_once)) < len(files)
        assert library.ask("What was Unit0's spare cash in 2024?").value == 730_000
        ballast.unlink()
        assert not any(outcome.error for file in files for outcome in library.add(file))
    assert len(whole_documents(location, files, read_once)) == len(files)


def test_two_writers_beside_readers(location, tmp_path):
    """All begin before there are any tables. The writers share most files, and two others share a name."""
    files = reports(tmp_path / "filings", 24)
    twins = [report(tmp_path / side, f"{side} Tools, Inc.", name="annual") for side in ("Larch", "Rowan")]
    script = "import sys, tieout; add = tieout.Library().add; print(*(add(file)[0].status for file in sys.argv[1:]))"
    orders = [twins[0], *files[:20]], [twins[1], *files[4:]]
    writers = [subprocess.Popen([sys.executable, "-c", script, *order], **PIPES) for order in orders]

    def read(library):
        seen = set()
        while any(writer.poll() is None for writer in writers):
            for entry in library.list():
                assert len(library.facts(entry.name)) == entry.facts > 20
            seen.add(len(library.list()))
            assert len(library.search("Which companies mention floods?", limit=100)) >= max(seen) - len(twins)
            time.sleep(0.02)  # or the readers would take a core from the writers
        return seen

    with tieout.Library(location) as library, ThreadPoolExecutor(2) as readers:
        seen = set().union(*readers.map(read, [library] * 2))
        replies = [writer.communicate() for writer in writers]
        assert [errors for _, errors in replies] == ["", ""]
        assert sorted(" ".join(output for output, _ in replies).split()) == ["added"] * 26 + ["unchanged"] * 16
        assert seen - {0, 26}, "no reader ran beside the writers"
        named = {entry.profile.company: entry.name for entry in library.list(["annual", "annual-2"])}
    twins = [twin.rename(twin.with_stem(named[f"{twin.parent.name} Tools, Inc."])) for twin in twins]
    assert len(whole_documents(location, [*files, *twins])) == 26


def test_the_server_outlives_its_database(postgres, tmp_path):
    location, port = postgres.new_database(), free_port()
    files = reports(tmp_path / "filings", 2)
    with tieout.Library(location) as library:
        library.add(files[0])
    command = [*COMMAND, "serve", "--port", str(port), "--library", location]
    with (
        subprocess.Popen(command, **PIPES) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=120, trust_env=False) as client,
    ):

        def ask():
            return client.post("/ask", json={"question": "What were Unit0's net sales in 2024?"})

        try:
            assert "tieout is at" in server.stderr.readline()
            assert ask().json()["value"] == "8000000"
            postgres.crash()
            try:
                away = ask()
                adding = subprocess.run([*COMMAND, "add", files[1], "--library", location], **PIPES)
                assert client.get("/health").status_code == 200
            finally:
                postgres.start()
            assert ask().json()["value"] == "8000000"
        finally:
            server.terminate()
        log = server.stderr.read()
    assert (away.status_code, adding.returncode) == (503, 2)
    for message in (away.text, adding.stderr):
        assert f"127.0.0.1:{postgres.port}" in message and "Connection refused" in message
    assert not any(word in f"{away.text}{adding.stderr}{log}" for word in (PASSWORD, "Traceback"))
    assert whole_documents(location, files) == {"unit0"}
