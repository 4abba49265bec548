"""Open a library's database, at the schema that this code expects."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, create_engine, event, inspect, text
from sqlalchemy.exc import DBAPIError

from tieout.core.errors import LibraryError
from tieout.store.schema import REVISION

WAIT_FOR_WRITER_SECONDS = 60


class Connections:
    """Transactions on the database in a folder, which is made on demand."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise LibraryError(
                f"The library folder {folder} cannot be made ({error.strerror}): name another with --library."
            ) from error
        url = URL.create("sqlite", database=str(folder / "library.sqlite"))
        self._engine = create_engine(url, connect_args={"timeout": WAIT_FOR_WRITER_SECONDS})
        event.listen(self._engine, "connect", _take_over_transactions)
        self._migrate()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                # A writer locks first, so that what it reads still holds when it writes.
                connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                yield connection
        except DBAPIError as error:
            raise LibraryError(
                f"The library in {self.folder} cannot be {'written' if write else 'read'} ({error.orig}): "
                "check its disk and permissions, or name another with --library."
            ) from error

    def close(self) -> None:
        self._engine.dispose()

    def _migrate(self) -> None:
        with self.transaction() as connection:
            versioned = inspect(connection).has_table("alembic_version")
            revision = connection.scalar(text("SELECT version_num FROM alembic_version")) if versioned else None
        if revision == REVISION:
            return
        if revision and revision > REVISION:
            raise LibraryError(f"The library in {self.folder} was made by a newer tieout: upgrade tieout to open it.")
        from alembic import command, config

        settings = config.Config()
        settings.set_main_option("script_location", "tieout.store:migrations")
        with self.transaction(write=True) as connection:
            settings.attributes["connection"] = connection
            command.upgrade(settings, "head")


def _take_over_transactions(connection: sqlite3.Connection, _record: object) -> None:
    # Left alone, the driver would commit each step of a migration by itself.
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
