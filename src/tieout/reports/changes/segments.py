"""The segments that one filing reports and another does not."""

import re
from collections.abc import Iterator

from tieout.books.wording import plain
from tieout.core.ledger import Fact, Ledger
from tieout.core.quantity import currency_of
from tieout.ledger.ties.accounts import grouped
from tieout.models.words import words

LONGEST_LIST = 10  # sentences
_RECONCILING = plain("corporate unallocated eliminations intersegment total")
_LISTS_SEGMENTS = re.compile(r"\b(?:reportable|reporting|operating|business|following) segments\b", re.I)


def lone_segments(old: Ledger, new: Ledger) -> Iterator[tuple[str, list[Fact]]]:
    """Each with its amounts. Its own filing lists it among the segments, and the other gives its name to no figure.

    The later filing may well name a segment that it dropped, but the earlier one names none that is new.
    """
    if old.profile.closes_a_year != new.profile.closes_a_year:
        return
    before, after = _listings(old), _listings(new)
    for ledger, other, listed, known in ((new, old, after, before), (old, new, before - after, set[str]())):
        named = {plain(text) for fact in other.facts for text in (fact.label, *(each.name for each in fact.owner))}
        cells = [fact for fact in ledger.facts if fact.origin == "table" and fact.owner and currency_of(fact.unit)]
        for owner, facts in grouped(cells, lambda fact: fact.owner[0]).items():
            name, phrase = plain(owner.name), _phrase(owner.name)
            is_lone = owner.kind == "segment" and name not in named and name.isdisjoint(_RECONCILING)
            if is_lone and any(phrase in each for each in listed) and not any(phrase in each for each in known):
                yield owner.name, facts


def _listings(ledger: Ledger) -> set[str]:
    """The sentences that say what the segments are, and the lists that follow them."""
    texts = [sentence.text for sentence in ledger.sentences]
    starts = (index for index, text in enumerate(texts) if _LISTS_SEGMENTS.search(text))
    return {_phrase(text) for at in starts for text in texts[at : at + (LONGEST_LIST if texts[at][-1] == ":" else 1)]}


def _phrase(text: str) -> str:
    return f" {' '.join(word for word in words(text) if not word[0].isdigit() and word != 'and')} "
