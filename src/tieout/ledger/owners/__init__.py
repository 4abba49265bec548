"""Whose each figure is: the whole company's, or a part's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields, replace
from itertools import groupby
from operator import attrgetter
from typing import Any

from tieout.core.fact import Instrument
from tieout.core.ledger import Fact, Ledger
from tieout.ledger.owners.cells import Cells
from tieout.ledger.owners.entities import in_own_accounts
from tieout.ledger.owners.instruments import instrument_of
from tieout.ledger.owners.network import trained_model
from tieout.ledger.owners.outline import Outline
from tieout.ledger.owners.parts import Owners, Parts
from tieout.ledger.owners.sentences import Sentences, contexts
from tieout.ledger.owners.tagged import tagged_owners

_ORDER = ("entity", "segment", "acquisition", "product", "place", "plan", "class", "instrument", "unknown")
_FIELDS = [field.name for field in fields(Fact)]
_values_of = attrgetter(*_FIELDS)

ByFact = Mapping[str, Owners]


def with_owners(ledger: Ledger) -> Ledger:
    """The ledger with each fact's `owner` and `instrument`: from XBRL's axes where they tell, and else inferred."""
    outline = Outline(ledger)
    owners = tagged_owners(ledger, outline)
    is_told = all(fact.id in owners for series in outline.series for fact in series.facts)
    cells = None if is_told else Cells(outline, trained_model().odds(ledger, outline))
    named = [owner for each in owners.values() for owner in each]
    parts = Parts([*named, *(cells.surely_named(ledger) if cells else ())], ledger)
    if cells:
        inferred = zip(outline.series, cells.owners(parts), strict=True)
        owners = {fact.id: own for series, own in inferred for fact in series.facts} | owners
    owners |= in_own_accounts(outline, owners)
    owners = dict(_in_sentences(ledger, parts, owners)) | owners
    return replace(ledger, facts=tuple(_settled(ledger.facts, owners)))


def _in_sentences(ledger: Ledger, parts: Parts, owners: ByFact) -> Iterator[tuple[str, Owners]]:
    statements = {table.id for table in ledger.tables if table.statement}
    reader = Sentences(parts, (fact for fact in ledger.facts if fact.source in statements and not owners[fact.id]))
    figures: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        if fact.origin != "table":
            figures[fact.source].append(fact)
    marked = ((note, owners[fact.id]) for fact in ledger.facts if fact.origin == "table" for note in fact.notes)
    for sentence, context in zip(ledger.sentences, contexts(ledger.sentences, parts, marked), strict=True):
        if facts := figures.get(sentence.id):
            yield from zip((fact.id for fact in facts), reader.owners(sentence.text, facts, context), strict=True)


def _settled(facts: Sequence[Fact], owners: ByFact) -> Iterator[Fact]:
    """A debt's terms may stand in the other cells of its row."""
    for _, row in groupby(facts, lambda fact: (fact.source, fact.position[0])):
        cells = list(row)
        terms: dict[Owners, Instrument] = {}
        for fact in cells:
            if own := owners.get(fact.id):
                debt = ", ".join([owner.name for owner in own if owner.kind == "instrument"])
                if debt and own not in terms:
                    terms[own] = instrument_of(debt, [c for c in cells if c.origin == "table" and owners[c.id] == own])
                instrument = terms[own] if debt else None
                yield _replaced(fact, owner=_in_order(own), instrument=instrument, path=_path_of(fact, own))
            else:
                yield fact


def _replaced(fact: Fact, **changes: Any) -> Fact:
    """`replace` without its checks, which cost as much as the copy."""
    return Fact(**dict(zip(_FIELDS, _values_of(fact), strict=True), **changes))


def _path_of(fact: Fact, owners: Owners) -> tuple[str, ...]:
    """A sentence's figure with no subject stands under its segment or entity, lest its label read as the company's."""
    if fact.origin == "table" or fact.path:
        return fact.path
    names = (owner.name for owner in owners if owner.kind in ("segment", "entity"))
    return tuple(name for name in names if name.lower() not in fact.label.lower())


def _in_order(owners: Owners) -> Owners:
    """By kind, so that it does not matter which of them a table has in its rows and which in its columns."""
    return tuple(sorted(owners, key=lambda owner: _ORDER.index(owner.kind))) if len(owners) > 1 else owners
