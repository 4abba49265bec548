"""The rows of one document, written or deleted inside the caller's transaction."""

import zlib

import msgspec
from sqlalchemy import Connection, delete, insert, select, update

from tieout.core.correction import Correction
from tieout.ledger.company_keys import all_keys, own_keys
from tieout.store import passage_terms
from tieout.store.derive import Derived, Original
from tieout.store.schema import aliases, changes, company_keys, corrections, indexes, ledgers, originals, passages

POSITION_BITS = 32  # of a passage's id, below its document's number


def original_row(original: Original) -> dict[str, object]:
    content = zlib.compress(original.content, 3)
    return {"digest": original.digest, "name": original.name, "filename": original.filename, "content": content}


def insert_document(connection: Connection, row: dict[str, object], correction: Correction, derived: Derived) -> None:
    connection.execute(insert(originals), row)
    write_correction(connection, derived.entry.digest, correction)
    insert_derived(connection, derived)


def write_correction(connection: Connection, digest: str, correction: Correction) -> None:
    connection.execute(delete(corrections).where(corrections.c.digest == digest))
    if correction != Correction():
        connection.execute(insert(corrections), {"digest": digest, "record": msgspec.json.encode(correction).decode()})


def insert_derived(connection: Connection, derived: Derived) -> None:
    entry, digest, number = derived.entry, derived.entry.digest, _count_change(connection)
    ledger = {"version": derived.version, "entry": msgspec.msgpack.encode(entry), "ledger": derived.packed}
    connection.execute(insert(ledgers), {"digest": digest, **ledger})
    if keys := all_keys(entry.profile):
        connection.execute(insert(company_keys), [{"key": key, "digest": digest} for key in keys])
    if (indexed := derived.indexed) is None:
        connection.execute(insert(indexes), {"digest": digest, "version": 0})
        return
    company = next(iter(own_keys(entry.profile)), digest)
    index = {"number": number, "company": company, "codes": indexed.codes, "lines": indexed.lines}
    connection.execute(insert(indexes), {"digest": digest, "version": derived.version, **index})
    if indexed.passages:
        first, last = _ids(number)
        rows = [
            {"id": n, "terms": terms, "content": content} for n, (terms, content) in enumerate(indexed.passages, first)
        ]
        connection.execute(insert(passages), rows)
        passage_terms.enter(connection, first, last)


def delete_derived(connection: Connection, digest: str) -> None:
    if number := connection.scalar(select(indexes.c.number).where(indexes.c.digest == digest)):
        passage_terms.withdraw(connection, *_ids(number))
        connection.execute(delete(passages).where(passages.c.id.between(*_ids(number))))
    for table in (indexes, company_keys, ledgers):
        connection.execute(delete(table).where(table.c.digest == digest))
    _count_change(connection)


def delete_document(connection: Connection, digest: str) -> None:
    delete_derived(connection, digest)
    for table in (aliases, corrections, originals):
        connection.execute(delete(table).where(table.c.digest == digest))


def _count_change(connection: Connection) -> int:
    connection.execute(update(changes).values(total=changes.c.total + 1))
    return int(connection.execute(select(changes)).scalar_one())


def _ids(number: int) -> tuple[int, int]:
    return number << POSITION_BITS, ((number + 1) << POSITION_BITS) - 1
