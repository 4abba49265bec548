"""What a search asks for."""

import re
from dataclasses import dataclass
from functools import cache

from tieout.core.errors import InputError
from tieout.core.period import Calendar, Span
from tieout.ledger.clues import find_pieces
from tieout.ledger.lines import LINES
from tieout.ledger.periods import find_periods
from tieout.models.vectors import Vectors, static_vectors
from tieout.models.words import terms
from tieout.search.synonyms import Concept, concepts

_SURVEY = re.compile(
    r"\W*(?:which|what|how many|list(?: all)?(?: the)?|do any)(?: of (?:the|these|my|our))? "
    r"(?:compan(?:y|ies)|firms?|issuers?|filers?)(?: in (?:the|my|our|this) library)?(?: that)? "
    r"(?:has |have )?(?:mention|discuss|cite|talk(?:s|ed)? about|refer(?:s|red)? to)(?:s|es|ed|d)? (?P<subject>.+?)"
    r"(?: in (?:its|their) (?:filings?|reports?))?\W*",
    re.I,
)


@dataclass(frozen=True)
class Query:
    text: str
    concepts: list[Concept]  # without the periods, which choose documents and columns instead
    terms: frozenset[str]  # its own, and its concepts' synonyms'
    lines: frozenset[str]  # the standard lines that it names
    vector: Vectors

    def spans(self, calendar: Calendar) -> set[Span]:
        return {span for mention in find_periods(self.text, calendar) if (span := calendar.span(mention.period))}


def query_of(text: str) -> Query:
    subject = text
    for piece in reversed(find_pieces(text)):
        subject = f"{subject[: piece.start]} {subject[piece.end :]}"
    subject = subject if terms(subject) else text
    found = concepts(subject)
    others = [" ".join(phrase) for concept in found for phrase in concept.others]
    known = frozenset([*terms(text), *" ".join(others).split()])
    return Query(text, found, known, _lines_in(" ".join(terms(subject)), others), static_vectors().embed([subject])[0])


def check_words(words: str) -> None:
    if not terms(words):
        raise InputError("There is nothing to search for: give a word or two, such as “lease payments”.")


def surveyed(text: str) -> str | None:
    """Of "Which companies mention tariffs?", the tariffs."""
    match = _SURVEY.fullmatch(" ".join(text.split()))
    return match["subject"].strip("\"'“‘") if match and terms(match["subject"]) else None


def _lines_in(subject: str, synonyms: list[str]) -> frozenset[str]:
    """A longer name hides the shorter ones inside it: "cost of sales" does not name sales."""
    lines = {name for alias, name in _aliases() if alias in synonyms}
    rest = f" {subject} "
    for alias, name in _aliases():
        if f" {alias} " in rest:
            lines.add(name)
            rest = rest.replace(f" {alias} ", " | ")
    return frozenset(lines)


@cache
def _aliases() -> list[tuple[str, str]]:
    aliases = [(" ".join(terms(alias)), name) for name, line in LINES.items() for alias in line.aliases]
    return sorted(aliases, key=lambda pair: -len(pair[0]))
