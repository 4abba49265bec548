"""Ledgers as the library would list them."""

from collections.abc import Iterable

from tieout.core.ledger import Entry, Ledger


def entries_of(ledgers: Iterable[Ledger]) -> list[Entry]:
    return [Entry(name=each.name, digest=each.digest, profile=each.profile, pages=None, facts=0) for each in ledgers]
