"""Read what searches and screens of the whole library need, without opening a ledger."""

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import select

from tieout.core.ledger import Entry, Ledger
from tieout.ledger.identity import identities
from tieout.store import passage_terms
from tieout.store.database import Database, among
from tieout.store.derive import VERSION, unpack
from tieout.store.passages import CODE_BYTES, Codes, Passage, unpack_passage
from tieout.store.schema import indexes, originals, passages
from tieout.store.writing import POSITION_BITS

Integers = NDArray[np.int64]
DOCUMENTS_AT_ONCE = 200  # so that no writer waits long for a reader


@dataclass(frozen=True, slots=True)
class Shelf:
    """Every passage's code at one moment. A passage's place is its row; those of a document are together."""

    names: list[str]  # of the documents, in order of their numbers
    numbers: Integers
    companies: Integers  # equal for the documents that give one name
    starts: Integers  # the place of each document's first passage, and then the end
    codes: Codes

    def documents_at(self, places: Integers) -> Integers:
        return np.searchsorted(self.starts, places, side="right") - 1

    def companies_at(self, places: Integers) -> Integers:
        return self.companies[self.documents_at(places)]

    def places_in(self, entries: Sequence[Entry]) -> Integers:
        names = {entry.name for entry in entries}
        return np.flatnonzero(np.repeat([name in names for name in self.names], np.diff(self.starts)))

    def places_of(self, ids: Integers) -> Integers:
        """But for those of documents that were added later."""
        ids = ids[np.isin(ids >> POSITION_BITS, self.numbers)]
        return self.starts[np.searchsorted(self.numbers, ids >> POSITION_BITS)] + ids % (1 << POSITION_BITS)

    def ids_at(self, places: Integers) -> Integers:
        documents = self.documents_at(places)
        return (self.numbers[documents] << POSITION_BITS) + places - self.starts[documents]


class LibraryIndex:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._lock = threading.Lock()
        self._changes, self._shelf = -1, _shelf_of([], {})
        self._identities = lru_cache(1)(lambda _changes: self._read_identities())

    def shelf(self) -> Shelf:
        """After a change, only the codes of the new documents are read."""
        with self._lock:
            if (changes := self.database.changes()) != self._changes:
                self.database.catch_up()
                self._shelf, self._changes = self._refreshed(self._shelf), changes
            return self._shelf

    def shelf_by_company(self) -> Shelf:
        """For counting: a renamed company is one, and namesakes are two. Unlike `shelf`, it lists the library."""
        shelf, known = self.shelf(), self._identities(self.database.changes())
        return replace(shelf, companies=_numbered([known.get(name, -1) for name in shelf.names]))

    def matching(self, groups: passage_terms.Groups, shelf: Shelf, within: Sequence[Entry] | None) -> Integers:
        """The places of the passages that meet every group, in order."""
        with self.database.connections.transaction() as connection:
            ids = passage_terms.matching(connection, groups)
        places = shelf.places_of(np.sort(np.fromstring(ids, np.int64, sep=",")))
        return places if within is None else np.intersect1d(places, shelf.places_in(within), assume_unique=True)

    def passages_at(self, places: Integers, shelf: Shelf) -> dict[int, Passage]:
        """By place, in the order given, but for those of documents that have just been removed."""
        ids = shelf.ids_at(places).tolist()
        query = select(passages.c.id, passages.c.content)
        found = {row.id: row.content for row in self.database.rows(*map(query.where, among(passages.c.id, ids)))}
        return {place: unpack_passage(found[n]) for place, n in zip(places.tolist(), ids, strict=True) if n in found}

    def lines(self, digests: Iterable[str]) -> list[Ledger]:
        """Documents' ledgers, with their standard lines alone."""
        query = select(indexes.c.lines).where(indexes.c.version == VERSION)
        return [unpack(row.lines) for row in self.database.rows(*map(query.where, among(indexes.c.digest, digests)))]

    def _read_identities(self) -> dict[str, int]:
        entries = self.database.entries()
        return dict(zip((entry.name for entry in entries), identities([e.profile for e in entries]), strict=True))

    def _refreshed(self, old: Shelf) -> Shelf:
        query = select(indexes.c.number, originals.c.name, indexes.c.company).join_from(indexes, originals)
        documents = sorted(tuple(row) for row in self.database.rows(query.where(indexes.c.version == VERSION)))
        codes = dict(zip(old.numbers.tolist(), np.split(old.codes, old.starts[1:-1]), strict=False))
        new = [number for number, _, _ in documents if number not in codes]
        for start in range(0, len(new), DOCUMENTS_AT_ONCE):
            is_next = indexes.c.number.in_(new[start : start + DOCUMENTS_AT_ONCE])
            for number, packed in self.database.rows(select(indexes.c.number, indexes.c.codes).where(is_next)):
                codes[number] = np.frombuffer(packed, np.uint8).reshape(-1, CODE_BYTES)
        return _shelf_of([document for document in documents if document[0] in codes], codes)


def _numbered(keys: Sequence[str] | Sequence[int]) -> Integers:
    return np.unique(keys, return_inverse=True)[1]


def _shelf_of(documents: list[tuple[int, str, str]], codes: dict[int, Codes]) -> Shelf:
    own = [np.empty((0, CODE_BYTES), np.uint8), *(codes[number] for number, _, _ in documents)]
    return Shelf(
        names=[name for _, name, _ in documents],
        numbers=np.array([number for number, _, _ in documents], np.int64),
        companies=_numbered([company for _, _, company in documents]),
        starts=np.cumsum([len(each) for each in own]),
        codes=np.concatenate(own),
    )
