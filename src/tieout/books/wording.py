"""A row's label, less what changes from one filing to the next while the row stays the same."""

import re
from datetime import timedelta
from functools import lru_cache

from tieout.core.ledger import Fact
from tieout.ledger.clues import find_pieces
from tieout.models.words import terms

Words = frozenset[str]
_DATING_WORDS = re.compile(r"(?:\b(?:as|at|of|on|in|for|during|the|fiscal) |[,(–—-] ?){1,4}$", re.I)


def timeless(fact: Fact) -> str:
    """A row's label without the period that dates it: "Shipments in the first quarter of 2025" is "Shipments"."""
    if fact.end and fact.origin == "table" and (dated := _dated(fact.label)):
        rest, year = dated
        return rest if year <= (fact.end + timedelta(days=1)).year else fact.label
    return fact.label


@lru_cache(maxsize=20_000)
def _dated(label: str) -> tuple[str, int] | None:
    """Where a period dates it: the rest of the label, and the last year that it names, or 0."""
    pieces = find_pieces(label)
    clues = [clue for piece in pieces for clue in piece.clues]
    if not any(clue.month or clue.quarter for clue in clues):
        return None
    rest = _DATING_WORDS.sub("", label[: pieces[0].start]) + label[pieces[-1].end :]
    if not re.search("[A-Za-z]{3}", rest) or re.search(r"\bdue\b", label):
        return None
    return rest.strip(" ,:–—-"), max(clue.year or 0 for clue in clues)


@lru_cache(maxsize=20_000)
def plain(text: str) -> Words:
    """Without the words that change with its sign: "Net loss" and "Net earnings/(loss)" are one row."""
    return frozenset("incom" if term in ("earn", "loss", "profit") else term for term in terms(text))


def overlap(first: Words, second: Words) -> float:
    return len(first & second) / len(first | second) if first or second else 1
