"""The totals that a row is a part of, and the rows that are parts of a total."""

import re

from tieout.books.item import Item
from tieout.plan.index import Index, Target

MOST_FIGURES = 8
_TOTAL = re.compile(r"\b(total|consolidated|worldwide)\b", re.I)


def totals_of(index: Index, portion: Target) -> list[Target]:
    """The first and last totals below it, and the one for its own row in another column or block."""
    fact = portion.fact
    if fact is None or fact.origin != "table":
        return []
    rows = [(row, row.fact) for row in index.rows_of(fact.source) if row is not portion and row.fact]
    rows = [(row, other) for row, other in rows if other.unit == fact.unit]
    later = [
        (row, other) for row, other in rows if other.qualifier == fact.qualifier and other.position > fact.position
    ]
    below = [row for row, other in later if _TOTAL.search(other.label) or other.line]
    beside = [
        row for row, other in rows if other.label == fact.label and _TOTAL.search(f"{other.qualifier} {other.path}")
    ]
    return list(dict.fromkeys([*below[:1], *below[-1:], *beside[-1:]]))


def parts_of(index: Index, whole: Item) -> list[Target]:
    """The rows of the tables that also print the whole, in its own row or column."""
    totals = {row: None for fact in whole.facts[:MOST_FIGURES] for row in index.rows_printing(fact.value)}
    parts = (
        row
        for total in totals
        if (fact := total.fact)
        for row in index.rows_of(fact.source)
        if (other := row.fact) and row not in totals and other.unit == fact.unit
        if other.qualifier == fact.qualifier or other.label == fact.label
    )
    return list(dict.fromkeys(parts))
