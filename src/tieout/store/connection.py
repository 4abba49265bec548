"""Open a library's database, at the schema that this code expects."""

import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, func, inspect, make_url, select, text

from tieout.core.errors import InputError, LibraryError
from tieout.store.derive import VERSION
from tieout.store.schema import REVISION, ledgers

WAIT_FOR_WRITER_SECONDS = 60
# A mistyped URL, or libpq's own "host=... password=...", must not become a folder with the password in its name.
_MEANT_FOR_A_SERVER = re.compile(r"^\W*postgres(ql)?(:|.*:.*@)|(^|[\s?&])password ?=", re.I)
# What follows an @ in a password would be taken for the host, and so be looked up and shown.
_STRAY_AT = re.compile(r"@.*@|[?&]\w*password=.*@")
_WRITERS_LOCK = int.from_bytes(b"tieout")
# A writer locks first, so that what it reads still holds when it writes. A reader sees one moment throughout.
_BEGIN = {
    ("sqlite", False): "BEGIN",
    ("sqlite", True): "BEGIN IMMEDIATE",
    ("postgresql", False): "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
    ("postgresql", True): (
        "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
        f"SET LOCAL lock_timeout = '{WAIT_FOR_WRITER_SECONDS}s'; "
        f"SET LOCAL idle_in_transaction_session_timeout = '{WAIT_FOR_WRITER_SECONDS}s'; "
        f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})"
    ),
}
# So that a server which falls silent is an error within half a minute. A URL's own options come first.
_SERVER_OPTIONS = {
    "connect_timeout": "10",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
    "application_name": "tieout",
}


class Connections:
    """Transactions on a PostgreSQL database, or on the SQLite file in a folder that is made on demand."""

    def __init__(self, location: str | Path) -> None:
        if _MEANT_FOR_A_SERVER.search(str(location)) or (isinstance(location, str) and "://" in location):
            self._engine = _server(str(location))
            url = self._engine.url
            # The query is left out too, as it may hold the password.
            shown = URL.create("postgresql", url.username, None, url.host, url.port, url.database)
            self._place, self._remedy = f"at {shown}", "check the server, its disk and the URL"
        else:
            self._engine = _file(Path(location))
            self._place = f"in {location}"
            self._remedy = "check its disk and permissions, or name another with --library"
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        with self._begun(write) as connection:
            if write:  # a newer tieout may have upgraded the library since this one opened it
                self._refuse_newer(connection)
            yield connection

    def close(self) -> None:
        self._engine.dispose()

    def too_new(self) -> LibraryError:
        return LibraryError(f"The library {self._place} was made by a newer tieout: upgrade tieout to open it.")

    @contextmanager
    def _begun(self, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(_BEGIN[self._engine.name, write])
                yield connection
        except (exc.DBAPIError, exc.TimeoutError) as error:
            cause = str(getattr(error, "orig", "all of its connections are busy")).strip().partition("\n")[0]
            raise LibraryError(
                f"The library {self._place} cannot be {'written' if write else 'read'} ({cause}): {self._remedy}."
            ) from error

    def _refuse_newer(self, connection: Connection) -> str | None:
        """The schema's revision, if neither it nor any ledger is from a later release."""
        revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
        if revision and not re.fullmatch(r"\d{4}", revision):
            raise LibraryError(f"The database {self._place} is another program's: give tieout an empty one.")
        if revision and (
            revision > REVISION or (connection.scalar(select(func.max(ledgers.c.version))) or 0) > VERSION
        ):
            raise self.too_new()
        return revision

    def _migrate(self) -> None:
        with self._begun(write=False) as connection:
            if inspect(connection).has_table("alembic_version") and self._refuse_newer(connection) == REVISION:
                return
        from alembic import command, config

        settings = config.Config()
        settings.set_main_option("script_location", "tieout.store:migrations")
        with self._begun(write=True) as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")


def _file(folder: Path) -> Engine:
    """A new library is its owner's alone. One that is already there keeps its permissions."""
    file = folder / "library.sqlite"
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            file.touch(0o600, exist_ok=False)  # SQLite gives its journal the same mode
    except OSError as error:
        raise LibraryError(
            f"The library folder {folder} cannot be made ({error.strerror}): name another with --library."
        ) from error
    url = URL.create("sqlite", database=os.fspath(file))
    engine = create_engine(url, connect_args={"timeout": WAIT_FOR_WRITER_SECONDS})
    event.listen(engine, "connect", _take_over_transactions)
    return engine


def _take_over_transactions(connection: sqlite3.Connection, _record: object) -> None:
    # Left alone, the driver would commit each step of a migration by itself.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")


def _server(location: str) -> Engine:
    """No message repeats the URL, which may hold a password."""
    malformed = InputError(
        "A library is a folder, or a URL such as postgresql://user:password@host:5432/database with any @ in the "
        "password written as %40: correct TIEOUT_LIBRARY or --library."
    )
    try:
        url = make_url(location.strip())
        (url.host or "").encode("idna")  # which the driver does, and does not expect to fail
    except (exc.ArgumentError, ValueError):
        raise malformed from None
    if url.get_backend_name() not in ("postgresql", "postgres") or _STRAY_AT.search(location):
        raise malformed
    url = url.set(drivername="postgresql+psycopg", query={**_SERVER_OPTIONS, **url.query, "client_encoding": "utf8"})
    try:
        # A connection is tried before it is used, so a server that has come back is simply found again.
        return create_engine(url, pool_pre_ping=True)
    except exc.ArgumentError:
        raise malformed from None
    except ImportError as error:
        raise InputError('A PostgreSQL library needs the postgres extra: pip install "tieout[postgres]".') from error
