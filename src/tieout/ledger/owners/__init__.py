"""Whose each figure is: the whole company's, or a part's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from tieout.core.fact import Instrument, Owner
from tieout.core.ledger import Fact, Ledger
from tieout.ledger.owners.axes import members_of
from tieout.ledger.owners.cells import Cells
from tieout.ledger.owners.instruments import instrument_of
from tieout.ledger.owners.network import trained_model
from tieout.ledger.owners.outline import Outline
from tieout.ledger.owners.parts import Owners, Parts
from tieout.ledger.owners.sentences import Sentences
from tieout.ledger.owners.tagged import owner_of, printed_owners


def with_owners(ledger: Ledger) -> Ledger:
    """The ledger with each fact's `owner` and `instrument`: from its XBRL axes if it is tagged, and else inferred."""
    outline = Outline(ledger)
    owners = dict(_tagged(ledger, outline))
    untagged = [number for number, each in enumerate(outline.series) if not all(f.concept for f in each.facts)]
    named = [owner for each in owners.values() for owner in each]
    if untagged:
        cells = Cells(outline, trained_model().odds(ledger, outline))
        parts = Parts([*named, *cells.surely_named()], ledger)
        of_series = cells.owners(parts)
        for number in untagged:
            facts = outline.series[number].facts
            inferred = next((owners[fact.id] for fact in facts if fact.concept), None)
            inferred = of_series[number] if inferred is None else inferred
            owners.update((fact.id, inferred) for fact in facts if not fact.concept)
    else:
        parts = Parts(named, ledger)
    owners.update(_in_own_accounts(outline, owners))
    owners = dict(_in_sentences(ledger, parts, owners)) | owners
    return replace(ledger, facts=tuple(_settled(ledger.facts, owners)))


def _tagged(ledger: Ledger, outline: Outline) -> Iterator[tuple[str, Owners]]:
    members = {
        number: members_of(fact.axes)
        for number, series in enumerate(outline.series)
        for fact in series.facts
        if fact.concept
    }
    printed = printed_owners(outline, members)
    for fact in ledger.facts:
        if fact.concept:
            yield fact.id, tuple(dict.fromkeys(owner_of(member, printed) for member in members_of(fact.axes)))


def _in_own_accounts(outline: Outline, owners: Mapping[str, Owners]) -> list[tuple[str, Owners]]:
    """Every cell of a parent's or a subsidiary's own accounts is that entity's."""
    return [
        (
            fact.id,
            (Owner("entity", entity), *(each for each in owners[fact.id] if each.kind not in ("entity", "unknown"))),
        )
        for series in outline.series
        if (entity := outline.tables[series.table].entity)
        for fact in series.facts
    ]


def _in_sentences(ledger: Ledger, parts: Parts, owners: Mapping[str, Owners]) -> Iterator[tuple[str, Owners]]:
    statements = {table.id for table in ledger.tables if table.statement}
    reader = Sentences(parts, (fact for fact in ledger.facts if fact.source in statements and not owners[fact.id]))
    figures: defaultdict[str, list[Fact]] = defaultdict(list)
    for fact in ledger.facts:
        if fact.origin != "table":
            figures[fact.source].append(fact)
    for sentence in ledger.sentences:
        if facts := figures.get(sentence.id):
            yield from zip((fact.id for fact in facts), reader.owners(sentence.text, facts), strict=True)


def _settled(facts: Sequence[Fact], owners: Mapping[str, Owners]) -> Iterator[Fact]:
    """A debt's terms may stand in the other cells that it owns in its row."""
    for _, row in groupby(facts, lambda fact: (fact.source, fact.position[0])):
        cells = list(row)
        terms: dict[Owners, Instrument | None] = {}
        for fact in cells:
            own = owners.get(fact.id, ())
            if own and own not in terms:
                debts = ", ".join(owner.name for owner in own if owner.kind == "instrument")
                its = [each for each in cells if each.origin == "table" and owners[each.id] == own] if debts else ()
                terms[own] = instrument_of(debts, its) if debts else None
            yield replace(fact, owner=own, instrument=terms[own]) if own else fact
