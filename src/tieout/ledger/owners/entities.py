"""The accounts of one legal entity. Too few tagged filings have them for the network to learn them."""

import re
from collections.abc import Mapping, Sequence

from tieout.core.fact import Owner
from tieout.core.ledger import Table
from tieout.ledger.owners.outline import Outline, Series
from tieout.ledger.owners.parts import Owners
from tieout.ledger.tables.wording import without_period_and_unit

PARENT = Owner("entity", "Parent company")
_GROUP = re.compile(r"\b(?:group|consolidated)\b", re.IGNORECASE)
_PARENT = re.compile(r"(?:the )?(?:company|parent(?: company| entity)?(?: only)?|stand-?alone|separate)", re.IGNORECASE)
_SUBSIDIARIES = re.compile(
    r"(?:the )?bank|(?:(?:combined|non|guarantor|subsidiary)[- ])*(?:guarantors?|subsidiaries)", re.I
)
_SUMMARISED = re.compile(r"summar\w+ (?:\w+ ){0,3}(?:financial|balance sheet|income statement)", re.IGNORECASE)
_OTHERS = {
    "Guarantors": re.compile(r"guarantor|obligor", re.IGNORECASE),
    "Investees": re.compile(r"investee|equity[- ]method|joint venture|unconsolidated|associates?\b", re.IGNORECASE),
}


def with_entities(outline: Outline, found: Sequence[Owners]) -> list[Owners]:
    """Each series' owners, led by the entity whose column it is in, or whose summarised accounts its table is."""
    headers = list(map(_headers, outline.series))
    distinct = {(each.table, own) for each, own in zip(outline.series, headers, strict=True)}
    has_group = {table for table, own in distinct if any(map(_GROUP.search, own))}
    summarised = list(map(_summarised, outline.tables))
    led = []
    for series, own, owners in zip(outline.series, headers, found, strict=True):
        entity = _of_headers(own) if series.table in has_group else None
        if entity is None and all(each.kind != "entity" for each in owners):
            entity = summarised[series.table]
        if entity:
            owners = (entity, *(each for each in owners if each.kind != "unknown" and each.name not in own))
        led.append(owners)
    return led


def in_own_accounts(outline: Outline, owners: Mapping[str, Owners]) -> dict[str, Owners]:
    """By id, the owners of the cells in a parent's or a subsidiary's own accounts, which lead with that entity."""
    led = {}
    for series in outline.series:
        if entity := outline.tables[series.table].entity:
            for fact in series.facts:
                others = (each for each in owners[fact.id] if each.kind not in ("entity", "unknown"))
                led[fact.id] = (Owner("entity", entity), *others)
    return led


def _headers(series: Series) -> tuple[str, ...]:
    fact = series.facts[0]
    return without_period_and_unit(fact.column), *fact.path[:1]


def _of_headers(headers: Sequence[str]) -> Owner | None:
    if any(map(_PARENT.fullmatch, headers)):
        return PARENT
    return next((Owner("entity", text) for text in headers if _SUBSIDIARIES.fullmatch(text)), None)


def _summarised(table: Table) -> Owner | None:
    words = " ".join((*table.section[-1:], table.title, table.introduction))
    if table.statement or not _SUMMARISED.search(words):
        return None
    return next((Owner("entity", name) for name, pattern in _OTHERS.items() if pattern.search(words)), None)
