"""From a file's bytes to what the library stores about it."""

import hashlib
import zlib
from dataclasses import dataclass, field, replace

import msgspec

from tieout.core.correction import Correction
from tieout.core.errors import InputError
from tieout.core.ledger import Entry, Ledger

# Raise this whenever a change should reach documents that are already stored: one to `read`, `ledger` or their
# types, to passages, or to the terms and static vectors by which those are found. tests/store/test_formats.py
# fails on such a change, as far as its samples show it.
VERSION = 2


@dataclass(frozen=True, slots=True)
class Original:
    """A file as the user gave it, and what has been said of it since."""

    name: str
    filename: str
    content: bytes
    correction: Correction = field(default_factory=Correction)
    is_stored: bool = False

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.content).hexdigest()


@dataclass(frozen=True, slots=True)
class Indexed:
    """What searches and screens of the whole library need of a ledger."""

    passages: tuple[tuple[str, bytes], ...]  # the terms of each, and itself packed
    codes: bytes
    lines: bytes


@dataclass(frozen=True, slots=True)
class Derived:
    """A ledger, packed so that it is cheap to pass between processes and to store."""

    entry: Entry
    packed: bytes
    indexed: Indexed | None
    version: int


def ledger_of(original: Original) -> Ledger:
    from tieout.ledger.build import build_ledger
    from tieout.ledger.company_facts import company_facts_ledger, is_company_facts
    from tieout.ledger.profile.feed import identified
    from tieout.read import read

    if is_company_facts(original.content):
        feed = company_facts_ledger(original.content, original.name, original.digest)
        return identified(feed, original.content, original.correction)
    document = read(original.content, original.filename, stored=original.is_stored)
    return build_ledger(replace(document, correction=original.correction), original.name, original.digest)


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


def derive(original: Original, *, indexed: bool = False) -> Derived:
    try:
        ledger = ledger_of(original)
    except InputError:
        raise
    except Exception as error:  # a fault of ours in one file must not cost the others
        remedy = "please report it, with the file if you can"
        raise InputError(f"tieout failed on {original.filename} ({error!r}): {remedy}.") from error
    return derived_of(ledger, indexed=indexed)


def derived_of(ledger: Ledger, *, indexed: bool) -> Derived:
    return Derived(entry_of(ledger), _pack(ledger), _indexed(ledger) if indexed else None, VERSION)


def unpack(packed: bytes) -> Ledger:
    return msgspec.msgpack.decode(zlib.decompress(packed), type=Ledger)


def _pack(ledger: Ledger) -> bytes:
    return zlib.compress(msgspec.msgpack.encode(ledger), 3)


def _indexed(ledger: Ledger) -> Indexed:
    from tieout.models.vectors import static_vectors
    from tieout.models.words import terms
    from tieout.store.passage_terms import LONGEST_TERM
    from tieout.store.passages import codes_of, passages_of

    passages = list(passages_of(ledger))
    texts = [passage.words for passage in passages]
    found = (" ".join(dict.fromkeys(term[:LONGEST_TERM] for term in terms(text))) for text in texts)
    return Indexed(
        passages=tuple(zip(found, (passage.packed() for passage in passages), strict=True)),
        codes=codes_of(static_vectors().embed(texts)).tobytes(),
        lines=_pack(_lines_of(ledger)),
    )


def _lines_of(ledger: Ledger) -> Ledger:
    """With the balances of the equity statement too, which reach a year further back than the balance sheet."""
    equity = {table.id for table in ledger.tables if table.statement == "equity"}
    facts = tuple(fact for fact in ledger.facts if fact.line or (fact.source in equity and not fact.start))
    sources = {fact.source for fact in facts}
    tables = tuple(table for table in ledger.tables if table.id in sources)
    sentences = tuple(sentence for sentence in ledger.sentences if sentence.id in sources)
    return replace(ledger, facts=facts, tables=tables, sentences=sentences, nodes=(), links=(), entities=())
