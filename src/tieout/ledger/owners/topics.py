"""Owners that stock phrases give away. Filers tag them too unevenly for the network to learn them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from tieout.core.fact import Owner
from tieout.core.ledger import Table
from tieout.ledger.owners.outline import Outline
from tieout.ledger.owners.parts import Owners

_TOPICS = {
    Owner("acquisition", "Acquired businesses"): r"purchase price allocation|allocation of (?:the )?(?:\w+ )?purchase"
    r"|(?<!intangible )assets acquired|consideration transferred",
    Owner("entity", "Variable interest entities"): r"(?:assets|liabilities).*(?:variable interest entit|\bVIEs?\b)",
    Owner("plan", "Postretirement plans"): r"^(?!.*pension).*post-?retirement.*plans?\W{0,2} (?:assets|investments)",
    Owner(
        "plan", "Retirement plans"
    ): r"plan assets|(?:pension|retirement|benefit) plans?\W{0,2} (?:assets|investments)"
    r"|pension assets",
}
_PATTERNS = {owner: re.compile(pattern, re.IGNORECASE) for owner, pattern in _TOPICS.items()}
_CLASS = re.compile(
    r"\b(?:Class|Series) [A-Z](?:-\d)?\b(?! ?(?:and|&|,) )(?!.*\b(?:[Nn]otes?|[Bb]onds?|Class|Series)\b)"
)
_DEBT = re.compile(r"\b(?:notes?|bonds?|debentures?) due$", re.IGNORECASE)
_OFFERING = re.compile(r"\b(product|service|equipment|subscription|licen[sc]e|hardware|software)s?\b", re.IGNORECASE)
_COST = re.compile(r"\bcosts?\b", re.IGNORECASE)
_SALES = re.compile(r"\b(?:sales|revenues?)\b", re.IGNORECASE)


def with_topics(outline: Outline, found: Sequence[Owners]) -> list[Owners]:
    """The same owners, and for a series with none that is known, the one that its captions or its table speak of."""
    offerings = dict(_offerings(outline))
    topics = list(map(_topic_of, outline.tables))
    told = []
    for series, owners in zip(outline.series, found, strict=True):
        if all(each.kind == "unknown" for each in owners):
            fact, statement = series.facts[0], outline.tables[series.table].statement
            own = offerings.get(series.label) or topics[series.table]
            if statement in (None, "equity"):
                own = _class_in(fact.qualifier, *fact.path, "" if statement else fact.label) or own
            if fact.path and fact.label[-4:].isdigit() and _DEBT.search(fact.path[-1]):
                own = Owner("instrument", f"{fact.path[-1]} {fact.label}")
            owners = (own,) if own else owners
        told.append(owners)
    return told


def _topic_of(table: Table) -> Owner | None:
    words = "" if table.statement else f"{table.title} {table.introduction}"
    return next((owner for owner, pattern in _PATTERNS.items() if pattern.search(words)), None)


def _class_in(*texts: str) -> Owner | None:
    words = " ".join(texts)
    named = _CLASS.search(words) if "Class" in words or "Series" in words else None
    return Owner("class", named[0]) if named else None


def _offerings(outline: Outline) -> Iterator[tuple[int, Owner]]:
    """The rows of an income statement that divide its sales, or their cost, among products, services and the like."""
    sides: defaultdict[tuple[int, bool], dict[int, str]] = defaultdict(dict)
    for series in outline.series:
        fact = series.facts[0]
        if outline.tables[series.table].statement == "income" and len(named := _OFFERING.findall(fact.label)) == 1:
            words = " ".join((*fact.path[-1:], fact.label))
            if (is_cost := bool(_COST.search(words))) or _SALES.search(words):
                sides[series.table, is_cost][series.label] = named[0].capitalize()
    for rows in sides.values():
        if len(set(rows.values())) > 1:
            yield from ((label, Owner("product", name)) for label, name in rows.items())
