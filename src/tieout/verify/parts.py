"""The segments, products, places and subsidiaries that a text names."""

from dataclasses import replace

from tieout.books.books import Books
from tieout.core.caching import cached_on_first
from tieout.core.ledger import Fact
from tieout.language.query import Query
from tieout.resolve.catalog import spellings

_OF_A_PART = frozenset({"segment", "product", "place", "entity"})
_COMMON = "total other all corporate segment revenue sales net income company consolidated"


def part_named(text: str, books: Books) -> str:
    """The last that it names in full, or nothing."""
    said = {term: place for place, term in enumerate(spellings(text))}
    named = (
        (max(map(said.__getitem__, key)), len(key), name)
        for key, name in _parts_of(books).items()
        if key <= said.keys()
    )
    return max(named, default=(0, 0, ""))[2]


def with_its_part(claim: Query, books: Books) -> Query:
    """A segment or a subsidiary that stands as the company, as "Acme Freight" may, is the owner of the figures."""
    name = claim.words("co")
    is_the_company = spellings(name).keys() <= spellings(books.company or name).keys()
    for leaf in () if is_the_company or not part_named(name, books) else claim.leaves:
        if not leaf.spans("of"):
            claim = claim.replacing(leaf, replace(leaf, settings=(*leaf.settings, ("of", name))))
    return claim


def part_of(fact: Fact) -> str:
    return " ".join(owner.name for owner in fact.owner if owner.kind in _OF_A_PART)


@cached_on_first()
def _parts_of(books: Books) -> dict[frozenset[str], str]:
    """Each name by its telling terms."""
    names = {owner.name for fact in books.facts.values() for owner in fact.owner if owner.kind in _OF_A_PART}
    common = spellings(f"{books.company or ''} {_COMMON}").keys()
    keyed = ((frozenset(spellings(name).keys() - common), name) for name in sorted(names, key=lambda e: (-len(e), e)))
    return {key: name for key, name in keyed if key}
