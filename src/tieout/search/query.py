"""What a search asks for, and of which documents."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from tieout.core.ledger import Ledger
from tieout.ledger.clues import find_pieces
from tieout.ledger.lines import LINES
from tieout.ledger.wordlists import word_set
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import terms, words
from tieout.search.synonyms import Concept, concepts

LONGEST_QUERY = 2000  # characters


@dataclass(frozen=True)
class Query:
    text: str
    concepts: list[Concept]  # without the company and the periods, which choose documents and columns instead
    terms: frozenset[str]  # of its concepts and their synonyms
    lines: frozenset[str]  # the standard lines that it names
    vector: Vectors


def narrowed(text: str, ledgers: Sequence[Ledger]) -> tuple[Query, Sequence[Ledger]]:
    """The query, and the ledgers of the companies that it names, or all of them if it names none."""
    text = text[:LONGEST_QUERY]
    said = set(words(text))
    named = [ledger for ledger in ledgers if _names(ledger) & said]
    rest = text
    for piece in reversed(find_pieces(text)):
        rest = f"{rest[: piece.start]} {rest[piece.end :]}"
    dropped = set().union(*map(_names, named))
    subject = " ".join(word for word in words(rest) if word not in dropped)
    return query_of(text, subject if terms(subject) else text), named or ledgers


def query_of(text: str, subject: str) -> Query:
    found = concepts(subject)
    phrases = [phrase for concept in found for phrase in (concept.said, *concept.others)]
    spoken = f" {' '.join(terms(subject))} | {' | '.join(' '.join(phrase) for phrase in phrases)} "
    lines = frozenset(name for alias, name in _aliases() if f" {alias} " in spoken)
    known = frozenset(term for phrase in phrases for term in phrase)
    return Query(text, found, known, lines, static_vectors().embed([subject])[0])


def _names(ledger: Ledger) -> set[str]:
    """Its ticker, and the first word of each of its names, unless that is a word of any filing."""
    profile = ledger.profile
    names = [re.sub(r"(?i)^the ", "", name) for name in (profile.company, *profile.aliases, profile.ticker) if name]
    firsts = {word for name in names for word in words(name)[:1]}
    return {word for word in firsts if terms(word) and word not in word_set("generic_names") and not _is_common(word)}


def _is_common(word: str) -> bool:
    return any(terms(word)[0] in alias.split() for alias, _ in _aliases())


@cache
def _aliases() -> list[tuple[str, str]]:
    return [(" ".join(terms(alias)), name) for name, line in LINES.items() for alias in line.aliases]
