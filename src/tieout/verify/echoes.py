"""The printed figures that equal a stated one, and how well a claim's words describe a printed figure."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from operator import mul
from typing import NamedTuple, get_args

import numpy as np

from tieout.books.books import Books
from tieout.books.wording import timeless
from tieout.core.caching import cached_on_first
from tieout.core.fact import Basis
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.ledger.bases.words import senses_of
from tieout.models.vectors import Vectors, text_vector
from tieout.resolve.catalog import NEAR, Catalog, initials, spellings
from tieout.resolve.likeness import LEAST_ALIKE, SYNONYM, shipped_glossary
from tieout.verify.figures import Figure


class Wording(NamedTuple):
    """The words of a printed figure."""

    label: str
    own: str  # with the rows above it, its column and its owner; in a sentence, with the words beside it
    around: str  # with its table's title or its whole sentence, and its headings


def printed_as(figure: Figure, books: Books) -> Iterator[Fact]:
    sizes, facts = _by_size(books)
    for low, high in {band for unit in (figure.unit, "percent", "ratio") for band in figure.bands(unit)}:
        yield from (e for e in facts[bisect_left(sizes, low) : bisect_right(sizes, high)] if figure.fits(e.quantity))


def span_of(fact: Fact, books: Books) -> Span | None:
    """An undated figure is of its report's date."""
    nearest = books.calendar.nearest_quarter_end(fact.end) if fact.end else books.reports.get(fact.document)
    return books.span_of(fact) or nearest


def bases_of(fact: Fact) -> set[str]:
    """As it is typed, or as its label says."""
    return {*fact.basis, *senses_of(fact.label).intersection(get_args(Basis))}


def wording_of(fact: Fact, books: Books) -> Wording:
    owners = " ".join(owner.name for owner in fact.owner)
    if sentence := books.sentences.get(fact.source):
        offset = fact.position[1]
        near = sentence.text[max(0, offset - NEAR) : offset + len(fact.text) + NEAR // 2]
        own = f"{fact.label} {owners} {near}"
        return Wording(fact.label, own, " ".join((own, sentence.text, *fact.section[-2:])))
    table, own = books.tables.get(fact.source), " ".join((timeless(fact), *fact.path, fact.qualifier, owners))
    heading = (table.title, table.introduction[:200]) if table else ()
    return Wording(
        timeless(fact), own, " ".join((own, *heading, *fact.section[-2:], (fact.line or "").replace("_", " ")))
    )


@cached_on_first(20_000)
def found_in(catalog: Catalog, words: str, text: str) -> float:
    """The part of some words, by their weight in the filings, that a text has or has the like of. 1 for no words."""
    said, printed = _telling(words), _telling(text)
    if not (said and printed):
        return float(not said)
    cosines = (_vectors(words) @ _vectors(text).T).max(axis=1).tolist()
    glossary, is_abbreviated = shipped_glossary(), not initials(words).isdisjoint(printed)

    def strength(term: str, cosine: float) -> float:
        if term in printed:
            return 1
        learnt = max((each for other, each in glossary.get(term, {}).items() if other in printed), default=0)
        return max(learnt, SYNONYM * max(is_abbreviated or term in initials(text), cosine * (cosine > LEAST_ALIKE)))

    weights = list(map(catalog.weight, said))
    return float(sum(map(mul, weights, map(strength, said, cosines))) / sum(weights))


@lru_cache(4096)
def _telling(text: str) -> dict[str, str]:
    return {term: word for term, word in spellings(text).items() if not word[0].isdigit()}


@lru_cache(1024)
def _vectors(text: str) -> Vectors:
    return np.stack([text_vector(word) for word in _telling(text).values()])


@cached_on_first()
def _by_size(books: Books) -> tuple[list[Decimal], list[Fact]]:
    facts = sorted((e for e in books.facts.values() if e.id not in books.blanks), key=lambda fact: abs(fact.value))
    return [abs(fact.value) for fact in facts], facts
