"""From a file's bytes to what the library stores about it."""

import hashlib
import zlib
from dataclasses import dataclass

import msgspec

from tieout.core.ledger import Entry, Ledger

# Raise this whenever a change to `read`, `ledger` or their types should reach documents that are already stored.
VERSION = 1


@dataclass(frozen=True, slots=True)
class Original:
    """A file as the user gave it."""

    name: str
    filename: str
    content: bytes

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, slots=True)
class Derived:
    """A ledger, packed so that it is cheap to pass between processes and to store."""

    entry: Entry
    packed: bytes


def ledger_of(original: Original) -> Ledger:
    from tieout.ledger.build import build_ledger
    from tieout.ledger.company_facts import company_facts_ledger, is_company_facts
    from tieout.read import read

    if is_company_facts(original.content):
        return company_facts_ledger(original.content, original.name, original.digest)
    return build_ledger(read(original.content, original.filename), original.name, original.digest)


def entry_of(ledger: Ledger) -> Entry:
    pages = [node.page for nodes in (ledger.tables, ledger.sentences) for node in nodes if node.page]
    return Entry(
        name=ledger.name,
        digest=ledger.digest,
        profile=ledger.profile,
        pages=max(pages, default=None),
        facts=len(ledger.facts),
        notices=ledger.notices,
    )


def derive(original: Original) -> Derived:
    ledger = ledger_of(original)
    return Derived(entry_of(ledger), zlib.compress(msgspec.msgpack.encode(ledger), 3))


def unpack(packed: bytes) -> Ledger:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Ledger)
