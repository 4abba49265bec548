"""A corpus in a database. One file is one transaction."""

import difflib
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from sqlalchemy import ColumnElement, Connection, Row, Select, delete, exists, insert, or_, select, true

from tieout.core.correction import Correction
from tieout.core.errors import InputError, LibraryError, NotFoundError
from tieout.core.ledger import Entry, Ledger
from tieout.ledger.company_keys import leads
from tieout.store.connection import Connections
from tieout.store.derive import VERSION, Derived, Original, derive, derived_of, unpack
from tieout.store.schema import aliases, changes, company_keys, corrections, indexes, ledgers, originals
from tieout.store.writing import (
    delete_derived,
    delete_document,
    insert_derived,
    insert_document,
    original_row,
    write_correction,
)

LEDGERS_IN_MEMORY = 32
SMALL = 100  # documents. A larger library is indexed as it grows, and a question no longer lists it.
MOST_CAUGHT_UP = 200  # documents that are rebuilt or indexed while a question waits
_MOST_PARAMETERS = 10_000
_ENTRY = msgspec.msgpack.Decoder(Entry)
_Value = TypeVar("_Value")


class Database:
    def __init__(self, location: str | Path) -> None:
        self.connections = Connections(location)
        self._load = lru_cache(LEDGERS_IN_MEMORY)(lambda name, digest, _correction: self._read_ledger(name, digest))
        self._list = lru_cache(1)(lambda _changes: self._entries_where([true()]))

    def close(self) -> None:
        self.connections.close()

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and name in self._digests([name])

    def rows(self, *queries: Select[*tuple[Any, ...]]) -> list[Row[*tuple[Any, ...]]]:
        """Those of every query, all as they were at one moment."""
        with self.connections.transaction() as connection:
            return [row for query in queries for row in connection.execute(query).all()]

    def changes(self) -> int:
        """It grows whenever any process changes a document."""
        return int(self.rows(select(changes))[0].total)

    def is_large(self, adding: int = 0) -> bool:
        return adding > SMALL or bool(self.rows(select(indexes.c.version).offset(SMALL - adding).limit(1)))

    def names(self) -> dict[str, str]:
        """Each document's name, by its digest."""
        return {row.digest: row.name for row in self.rows(select(originals.c.digest, originals.c.name))}

    def filenames(self) -> dict[str, str]:
        """The name of each document's file, by the document's name."""
        return {row.name: row.filename for row in self.rows(select(originals.c.name, originals.c.filename))}

    def name_of(self, digest: str) -> str | None:
        """Of the document whose digest is this one, or begins with it as the ids of its facts do."""
        is_hex = digest and set(digest) <= set("0123456789abcdef")
        query = select(originals.c.name).where(originals.c.digest.between(digest.ljust(64, "0"), digest.ljust(64, "f")))
        return next((row.name for row in self.rows(query.limit(1))), None) if is_hex else None

    def add_alias(self, alias: str, digest: str) -> None:
        """Let a document answer to another name, unless that is taken."""
        is_stored = exists().where(originals.c.digest == digest)
        with self.connections.transaction(write=True) as connection:
            if connection.scalar(select(is_stored & ~_is_taken(alias))):
                connection.execute(insert(aliases).values(name=alias, digest=digest))

    def entries(self, names: Sequence[str] | None = None) -> Sequence[Entry]:
        """The named documents, or all of them in order of name."""
        if names is None:
            return list(self._list(self.changes()))
        digests = self._digests(names)
        found = {e.digest: e for e in self._entries_where(among(originals.c.digest, digests.values()))}
        for name in names:
            if digests.get(name) not in found:
                raise InputError(self._absence_of(name))
        return [found[digest] for digest in dict.fromkeys(digests[name] for name in names)]

    def known(self, keys: Collection[str]) -> set[str]:
        """Those of the keys that some company has."""
        key = company_keys.c.key
        return {row.key for row in self.rows(*map(select(key).distinct().where, among(key, keys)))}

    def entries_known_as(self, keys: Collection[str]) -> Sequence[Entry]:
        """All the documents of the companies with those keys, under their former names and tickers too."""
        found: dict[str, Entry] = {}
        asked, waiting = set[str](), set(keys)
        while waiting:
            digests = (select(company_keys.c.digest).where(each) for each in among(company_keys.c.key, waiting))
            found |= {e.name: e for e in self._entries_where(originals.c.digest.in_(each) for each in digests)}
            asked |= waiting
            waiting = {key for entry in found.values() for key in leads(entry.profile)} - asked
        return [found[name] for name in sorted(found)]

    def ledger(self, name: str) -> Ledger:
        digest = self._digest(name)
        return self._load(name, digest, self.correction(digest))

    def correction(self, digest: str) -> Correction:
        with self.connections.transaction() as connection:
            return _correction(connection, digest)

    def original(self, name: str) -> Original:
        query = select(originals.c.name, originals.c.filename, originals.c.content)
        digest = self._digest(name)
        for row in self.rows(query.where(originals.c.digest == digest)):
            return Original(row.name, row.filename, zlib.decompress(row.content), self.correction(digest), True)
        raise InputError(self._absence_of(name))

    def put(self, original: Original, derived: Derived, replacing: str | None = None) -> bool:
        """Store a document, unless another writer has just stored the same bytes or taken its name.

        `replacing` is the digest of a document that goes in the same transaction.
        """
        row = original_row(original)
        is_stored = exists().where(originals.c.digest == row["digest"], originals.c.digest != replacing)
        with self.connections.transaction(write=True) as connection:
            if connection.scalar(select(is_stored | _is_taken(original.name, replacing))):
                return False
            if replacing:
                delete_document(connection, replacing)
            insert_document(connection, row, original.correction, derived)
        return True

    def take_name(self, original: Original, derived: Derived) -> None:
        """Store a document in place of the one with its name, and of a copy of itself, whose name becomes an alias."""
        row, name = original_row(original), original.name
        with self.connections.transaction(write=True) as connection:
            connection.execute(delete(aliases).where(aliases.c.name == name))
            known_as = (select(t.c.name).where(t.c.digest == row["digest"]) for t in (originals, aliases))
            others = {other for query in known_as for other in connection.scalars(query)} - {name}
            goes = or_(originals.c.name == name, originals.c.digest == row["digest"])
            for digest in connection.scalars(select(originals.c.digest).where(goes)).all():
                delete_document(connection, digest)
            insert_document(connection, row, original.correction, derived)
            for other in others:
                connection.execute(insert(aliases).values(name=other, digest=row["digest"]))

    def renew(self, derived: Derived, replacing: Correction | None = None) -> bool:
        """Replace what was derived from a document, unless another writer has removed or corrected it meanwhile.

        With `replacing`, the correction that it was derived under is stored too, in place of that one.
        """
        digest, name, correction = derived.entry.digest, derived.entry.name, derived.entry.profile.correction
        is_stored = exists().where(originals.c.digest == digest, originals.c.name == name)
        with self.connections.transaction(write=True) as connection:
            if not connection.scalar(select(is_stored)) or _correction(connection, digest) != (replacing or correction):
                return False
            if replacing:
                write_correction(connection, digest, correction)
            delete_derived(connection, digest)
            insert_derived(connection, derived)
        return True

    def correct(self, name: str, change: Callable[[Correction], Correction]) -> Entry:
        """Read a document again under a changed correction, and store both or neither."""
        if name not in self:
            raise NotFoundError(self._absence_of(name))
        while True:
            original = self.original(name)
            derived = derive(replace(original, correction=change(original.correction)), indexed=self.is_large())
            if self.renew(derived, replacing=original.correction):
                return derived.entry

    def remove(self, name: str) -> None:
        digest = self._digests([name]).get(name)
        if digest is None:
            raise NotFoundError(self._absence_of(name))
        with self.connections.transaction(write=True) as connection:
            delete_document(connection, digest)

    def behind(self) -> list[str]:
        """The documents that an older tieout derived, or that are not indexed yet."""
        query = select(originals.c.name).join_from(indexes, originals).where(indexes.c.version < VERSION)
        return sorted(row.name for row in self.rows(query))

    def catch_up(self) -> None:
        """Index the documents that are behind."""
        for name in _few(self.behind()):
            if digest := self._digests([name]).get(name):
                self.renew(derived_of(self._read_ledger(name, digest), indexed=True))

    def _entries_where(self, conditions: Iterable[ColumnElement[bool]]) -> list[Entry]:
        query = select(originals.c.name, ledgers.c.version, ledgers.c.entry).join_from(originals, ledgers)
        rows = sorted(self.rows(*map(query.where, conditions)), key=lambda row: str(row.name))
        rebuilt = {name: self._rebuild(name).entry for name in _few([row.name for row in rows if self._is_old(row)])}
        return [rebuilt.get(row.name) or _ENTRY.decode(row.entry) for row in rows]

    def _digests(self, names: Iterable[str]) -> dict[str, str]:
        """By those of the names that are a document's own, or another under which it was added."""
        storable = {name for name in names if name.isprintable()}
        queries = (
            select(t.c.name, t.c.digest).where(c) for t in (aliases, originals) for c in among(t.c.name, storable)
        )
        return {row.name: row.digest for row in self.rows(*queries)}

    def _digest(self, name: str) -> str:
        if digest := self._digests([name]).get(name):
            return digest
        raise InputError(self._absence_of(name))

    def _read_ledger(self, name: str, digest: str) -> Ledger:
        for row in self.rows(select(ledgers.c.version, ledgers.c.ledger).where(ledgers.c.digest == digest)):
            return unpack(self._rebuild(name).packed if self._is_old(row) else row.ledger)
        raise InputError(self._absence_of(name))

    def _is_old(self, row: Row[*tuple[Any, ...]]) -> bool:
        if row.version > VERSION:
            raise self.connections.too_new()
        return bool(row.version < VERSION)

    def _rebuild(self, name: str) -> Derived:
        original = self.original(name)
        try:
            derived = derive(original, indexed=self.is_large())
        except InputError as error:
            raise LibraryError(f"{name} can no longer be read, so drop it with `tieout remove`. {error}") from error
        self.renew(derived)
        return derived

    def _absence_of(self, name: str) -> str:
        alike = difflib.get_close_matches(name, self.names().values(), n=1)
        remedy = (
            f"did you mean {alike[0]}?" if alike else "`tieout list` shows the names, and `tieout add` adds a file."
        )
        return f"There is no document or file named {name}: {remedy}"


def among(column: ColumnElement[_Value], values: Iterable[_Value]) -> Iterator[ColumnElement[bool]]:
    """`column IN values`, in as many parts as a database's limit on parameters needs."""
    listed = list(values)
    return (column.in_(listed[n : n + _MOST_PARAMETERS]) for n in range(0, len(listed), _MOST_PARAMETERS))


def _correction(connection: Connection, digest: str) -> Correction:
    record = connection.scalar(select(corrections.c.record).where(corrections.c.digest == digest))
    return msgspec.json.decode(record, type=Correction) if record else Correction()


def _is_taken(name: str, but_by: str | None = None) -> ColumnElement[bool]:
    return or_(*(exists().where(table.c.name == name, table.c.digest != but_by) for table in (originals, aliases)))


def _few(names: Sequence[str]) -> Sequence[str]:
    if len(names) > MOST_CAUGHT_UP:
        raise LibraryError(f"{len(names):,} documents have yet to be read again or indexed: run `tieout rebuild`.")
    return names
