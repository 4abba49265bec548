"""Further leaves whose figure is known by construction, for kinds of question that writers seldom think of."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tieout.books.books import Books
from tieout.books.sources import Trust
from tieout.resolve.measure import Wanted
from training.resolver.examples import Leaf

VERBATIM, STRANGERS = 5, 3  # of each company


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
    for leaf in chance.sample(plain, min(len(plain), STRANGERS)):
        if (owner := chance.choice(foreign_owners)).lower() not in printed:  # a part that the company does not have
            yield Leaf(replace(leaf.wanted, owners=(owner,)), leaf.when, ())
