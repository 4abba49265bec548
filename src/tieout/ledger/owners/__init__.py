"""Whose each figure is: the whole company's, or a part's."""

from dataclasses import replace

from tieout.core.fact import Owner
from tieout.core.ledger import Ledger


def with_owners(ledger: Ledger) -> Ledger:
    owners = {table.id: (Owner("entity", table.entity),) for table in ledger.tables if table.entity}
    facts = (replace(fact, owner=owners[fact.source]) if fact.source in owners else fact for fact in ledger.facts)
    return replace(ledger, facts=tuple(facts))
