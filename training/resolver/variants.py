"""Further leaves whose figure is known by construction, for kinds of question that writers seldom think of."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.books.books import Books
from tieout.books.sources import Trust
from tieout.resolve.measure import Wanted
from training.resolver.examples import Leaf

VERBATIM, STRANGERS, COINED = 5, 3, 6  # of each company
_COINING = """
    owner economic cash normalized look-through steady-state distributable sustainable residual tangible structural
    through-cycle embedded excess discretionary maintenance levered stabilized intrinsic mid-cycle peak synthetic
""".split()
_COINED_FROM = "earnings", "earnings", "profit", "net income", "EPS", "margin", "EBITDA", "revenue", "income"
# People's words for a basis, by what a filing that has it must print.
_BASES = {
    "parent": ("parent-only", "parent company", "standalone", "holding company only"),
    "organic": ("organic", "like-for-like"),
    "constant": ("constant currency", "ex-FX"),
    "pro forma": ("pro forma",),
}


def variants(leaves: Sequence[Leaf], books: Books, foreign_owners: Sequence[str]) -> Iterator[Leaf]:
    chance = random.Random(len(leaves))
    rows = [fact for fact in books.facts.values() if books.sources.trust(fact) is Trust.STATEMENT and fact.end]
    rows = [
        fact for fact in rows if books.tables[fact.source].statement != "equity" and not (fact.owner or fact.qualifier)
    ]
    for fact in chance.sample(rows, min(len(rows), 3 * VERBATIM)):
        same = {abs(each.value) for each in rows if (each.label.lower(), each.end) == (fact.label.lower(), fact.end)}
        is_plain = len(same) == 1 and 1 < len(fact.label.split()) < 7 and (span := books.span_of(fact))
        if is_plain and (not fact.value or chance.random() < 1 / 3):  # a statement's row, in its own words
            yield Leaf(Wanted(fact.label, text=fact.label), str(span), (abs(fact.value),), fact=fact)
    printed = " ".join(
        {fact.label for fact in books.facts.values()} | {s.text for s in books.sentences.values()}
    ).lower()
    plain = [leaf for leaf in leaves if leaf.values and leaf.wanted.is_plain]
    owned = [leaf for leaf in leaves if leaf.values and len(leaf.wanted.owners) == 1]
    for leaf in (each for some in (plain, owned) for each in chance.sample(some, min(len(some), STRANGERS))):
        if (owner := chance.choice(foreign_owners)).lower() not in printed:  # a part that the company does not have
            owners = chance.sample([owner, *leaf.wanted.owners], 1 + len(leaf.wanted.owners))
            yield Leaf(replace(leaf.wanted, owners=tuple(owners)), leaf.when, ())
    yield from _on_a_basis_that_it_lacks(plain, printed, chance)
    yield from _coined(plain, printed, chance)
    yield from _of_two_parts_that_never_meet(owned, books, chance)


def _on_a_basis_that_it_lacks(plain: Sequence[Leaf], printed: str, chance: random.Random) -> Iterator[Leaf]:
    for leaf in chance.sample(plain, min(len(plain), STRANGERS)):
        sign, bases = chance.choice(list(_BASES.items()))
        if sign not in printed:
            yield Leaf(replace(leaf.wanted, bases=(chance.choice(bases),)), leaf.when, ())


def _coined(plain: Sequence[Leaf], printed: str, chance: random.Random) -> Iterator[Leaf]:
    """Someone's own measure, named after a line, is not that line."""
    for leaf in chance.sample(plain, min(len(plain), COINED)):
        if (name := f"{chance.choice(_COINING)} {chance.choice(_COINED_FROM)}") not in printed:
            yield Leaf(Wanted(name, text=name), leaf.when, ())


def _of_two_parts_that_never_meet(owned: Sequence[Leaf], books: Books, chance: random.Random) -> Iterator[Leaf]:
    """A product in a place, where each has a table of its own and no figure has two owners."""
    parts = {owner for fact in books.facts.values() for owner in fact.owner if owner.kind in ("product", "place")}
    if any(len(parts.intersection(fact.owner)) > 1 for fact in books.facts.values()):
        return
    sold = [leaf for leaf in owned if leaf.fact and parts.intersection(leaf.fact.owner)]
    for leaf in chance.sample(sold, min(len(sold), STRANGERS)):
        around = " ".join(fact.label for fact in books.facts.values() if fact.source == leaf.fact.source).lower()
        kinds = {owner.kind for owner in leaf.fact.owner}
        if others := sorted(each.name for each in parts if each.kind not in kinds and each.name.lower() not in around):
            yield Leaf(replace(leaf.wanted, owners=(*leaf.wanted.owners, chance.choice(others))), leaf.when, ())
