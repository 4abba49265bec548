"""What an `each` ranges over: the things that it lists, a range's periods, or a set of the company's parts."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from tieout.books.books import Books
from tieout.core.fact import OwnerKind
from tieout.language.query import Query
from tieout.models.vectors import text_vector
from tieout.resolve.catalog import spellings
from tieout.resolve.scope import Scope, UnresolvedError

MOST_SETS, MOST_PARTS = 3, 14
LEAST_LIKENESS = 0.25
OTHER_KIND = 0.6  # the chance that "regions" are what the filing calls its segments, and the like
_KINDS: dict[OwnerKind, str] = {
    "segment": "segment division business unit",
    "place": "region geography country market",
    "product": "product category brand service line",
}
_NO_PART = re.compile(r"eliminat|corporate|unallocated|reconcil|intersegment|total|consolidated", re.IGNORECASE)
Members = dict[str, tuple[Query, Scope]]  # the query for each, by its name


def ranges_of(node: Query, scope: Scope) -> Iterator[tuple[Members, float]]:
    """Each way to spell out the query's `each` or `both`, with its chance."""
    if node.name == "both":
        yield {str(each): (each, scope) for each in node.operands}, 1
        return
    found = next(
        ((key, each) for leaf in node.walk() for key in ("of", "at", "co") if (each := leaf.operation(key))), None
    )
    if found is None:
        listed = next((each for each in node.walk() if each.name == "each" and len(each.spans()) > 1), None)
        if listed is None:
            raise UnresolvedError("The question does not say what to choose among.")
        found = "what", listed
    key, each = found
    if len(each.spans()) > 1:
        years = " ".join((scope.when, *each.spans())) if key == "at" else scope.when
        yield {name: (node.replacing(each, name), replace(scope, when=years)) for name in each.spans()}, 1
    elif key == "at":
        spans = replace(scope, when=f"{each.words()} {scope.when}".strip()).timing.readings[0]
        yield {str(span): (node.replacing(each, None), replace(scope, when="", span=span)) for span in spans}, 1
    elif key == "of":
        left_out = spellings(each.words("but")).keys()
        for names, chance in _sets(scope.books, each.words()):
            kept = [name for name in names if not (left_out and left_out <= spellings(name).keys())]
            if len(kept) < len(names) or not left_out:
                yield {name: (node.replacing(each, name), scope) for name in kept}, chance


def _sets(books: Books, noun: str) -> Iterator[tuple[tuple[str, ...], float]]:
    likeness = {kind: float(text_vector(noun) @ text_vector(words)) for kind, words in _KINDS.items()}
    meant = max(likeness, key=likeness.__getitem__)
    if likeness[meant] < LEAST_LIKENESS:
        return
    for kind in (meant, "product" if meant == "segment" else "segment"):
        for rank, (names, _) in enumerate(_printed_sets(books)[kind].most_common(MOST_SETS if kind == meant else 1)):
            yield names, (1 if kind == meant else OTHER_KIND) * 0.6**rank


@lru_cache(maxsize=8)
def _printed_sets(books: Books) -> dict[str, Counter[tuple[str, ...]]]:
    """By kind, the parts that tables print side by side, and in how many tables."""
    tables: dict[tuple[str, str], set[str]] = defaultdict(set)
    for fact in books.facts.values():
        for owner in fact.owner if fact.origin == "table" else ():
            if not _NO_PART.search(owner.name):
                tables[owner.kind, fact.source].add(owner.name)
    sets: dict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for (kind, _), names in tables.items():
        if 1 < len(names) <= MOST_PARTS:
            sets[kind][tuple(sorted(names))] += 1
    return sets
