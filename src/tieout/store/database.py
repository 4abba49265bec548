"""A corpus in a database. One file is one transaction."""

import difflib
import zlib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

import msgspec
from sqlalchemy import Connection, delete, insert, or_, select, union, update

from tieout.core.errors import InputError, LibraryError
from tieout.core.ledger import Entry, Ledger
from tieout.store.connection import Connections
from tieout.store.derive import VERSION, Derived, Original, derive, unpack
from tieout.store.schema import aliases, ledgers, originals

LEDGERS_IN_MEMORY = 32
_ENTRY = msgspec.msgpack.Decoder(Entry)


class Database:
    def __init__(self, folder: str | Path) -> None:
        self.connections = Connections(Path(folder))
        self._load = lru_cache(LEDGERS_IN_MEMORY)(self._read_ledger)

    def close(self) -> None:
        self.connections.close()

    def __contains__(self, name: str) -> bool:
        return self._digest_or_none(name) is not None or name in self.aliases()

    def names(self) -> dict[str, str]:
        """Each document's name, by its digest."""
        with self.connections.transaction() as connection:
            return {row.digest: row.name for row in connection.execute(select(originals.c.digest, originals.c.name))}

    def filenames(self) -> dict[str, str]:
        """The name of each document's file, by the document's name."""
        with self.connections.transaction() as connection:
            rows = connection.execute(select(originals.c.name, originals.c.filename))
            return {row.name: row.filename for row in rows}

    def aliases(self) -> dict[str, str]:
        """Each document's name, by the other names under which it was added."""
        query = select(aliases.c.name.label("alias"), originals.c.name).join_from(aliases, originals)
        with self.connections.transaction() as connection:
            return {row.alias: row.name for row in connection.execute(query)}

    def add_alias(self, alias: str, digest: str) -> None:
        """Let a document answer to another name, unless that is taken."""
        taken = union(*(select(table.c.name).where(table.c.name == alias) for table in (originals, aliases)))
        with self.connections.transaction(write=True) as connection:
            if connection.scalar(taken) is None:
                connection.execute(insert(aliases).values(name=alias, digest=digest))

    def entries(self, names: Sequence[str] | None = None) -> Sequence[Entry]:
        """The named documents, or all of them in order of name."""
        if names is not None:
            own_names = self.aliases()
            names = [own_names.get(name, name) for name in names]
        query = select(originals.c.name, ledgers.c.version, ledgers.c.entry).join_from(originals, ledgers)
        with self.connections.transaction() as connection:
            rows = connection.execute(query if names is None else query.where(originals.c.name.in_(names))).all()
        found = {
            name: _ENTRY.decode(entry) if version == VERSION else self._rebuild(name).entry
            for name, version, entry in rows
        }
        for name in names or ():
            if name not in found:
                raise self._unknown(name)
        return [found[name] for name in (sorted(found) if names is None else dict.fromkeys(names))]

    def ledger(self, name: str) -> Ledger:
        return self._load(name, self._digest(name))

    def original(self, name: str) -> Original:
        query = select(originals.c.filename, originals.c.content).where(originals.c.name == name)
        with self.connections.transaction() as connection:
            row = connection.execute(query).first()
        if row is None:
            raise self._unknown(name)
        return Original(name, row.filename, zlib.decompress(row.content))

    def put(self, original: Original, derived: Derived, replacing: str | None = None) -> bool:
        """Store a document, unless another writer has just stored the same bytes or taken its name.

        `replacing` is the digest of a document that goes in the same transaction.
        """
        digest, content = derived.entry.digest, zlib.compress(original.content, 3)
        clashing = select(originals.c.name).where(or_(originals.c.digest == digest, originals.c.name == original.name))
        with self.connections.transaction(write=True) as connection:
            if connection.scalar(clashing.where(originals.c.digest != replacing)) is not None:
                return False
            if replacing:
                _delete(connection, replacing)
            file = {"name": original.name, "filename": original.filename, "content": content}
            connection.execute(insert(originals).values(digest=digest, **file))
            connection.execute(insert(ledgers).values(digest=digest, **_columns(derived)))
        return True

    def remove(self, name: str) -> None:
        digest = self._digest(self.aliases().get(name, name))
        with self.connections.transaction(write=True) as connection:
            _delete(connection, digest)

    def _digest_or_none(self, name: str) -> str | None:
        with self.connections.transaction() as connection:
            digest: str | None = connection.scalar(select(originals.c.digest).where(originals.c.name == name))
        return digest

    def _digest(self, name: str) -> str:
        if digest := self._digest_or_none(name):
            return digest
        raise self._unknown(name)

    def _read_ledger(self, name: str, digest: str) -> Ledger:
        query = select(ledgers.c.ledger).where(ledgers.c.digest == digest, ledgers.c.version == VERSION)
        with self.connections.transaction() as connection:
            packed = connection.scalar(query)
        return unpack(packed or self._rebuild(name).packed)

    def _rebuild(self, name: str) -> Derived:
        try:
            derived = derive(self.original(name))
        except InputError as error:
            raise LibraryError(f"{name} can no longer be read, so drop it with `tieout remove`. {error}") from error
        with self.connections.transaction(write=True) as connection:
            connection.execute(
                update(ledgers).where(ledgers.c.digest == derived.entry.digest).values(_columns(derived))
            )
        return derived

    def _unknown(self, name: str) -> InputError:
        alike = difflib.get_close_matches(name, self.names().values(), n=1)
        remedy = (
            f"did you mean {alike[0]}?" if alike else "`tieout list` shows the names, and `tieout add` adds a file."
        )
        return InputError(f"There is no document or file named {name}: {remedy}")


def _delete(connection: Connection, digest: str) -> None:
    for table in (aliases, ledgers, originals):
        connection.execute(delete(table).where(table.c.digest == digest))


def _columns(derived: Derived) -> dict[str, object]:
    return {"version": VERSION, "entry": msgspec.msgpack.encode(derived.entry), "ledger": derived.packed}
