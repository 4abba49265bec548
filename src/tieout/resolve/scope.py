"""Whose figures a part of a query is about, and for when."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.period import Span
from tieout.language.periods import When, find_whens
from tieout.language.query import Query
from tieout.resolve.resolver import Resolver
from tieout.resolve.timing import Timing, timing_of

_A_QUARTER_BACK = re.compile(
    r"q/?o?q|sequential|linked|\b(?:prior|previous|last|preceding) (?:quarter|qtr)|quarter (?:before|earlier|over|on)",
    re.I,
)
_A_YEAR_BACK = re.compile(
    r"y/?o?y|\b(?:prior|previous|last|preceding|same)\b|year[- ](?:before|earlier|ago|over|on)|^[pl]y$", re.I
)


class UnresolvedError(Exception):
    """A part of the query means nothing in these books. The message says which, for the asker."""


class NoCompanyError(UnresolvedError):
    def __init__(self, name: str, candidates: Sequence[Company]) -> None:
        super().__init__(f'"{name}" is no one company in scope.' if name else "No one company is named.")
        self.name, self.candidates = name, candidates


@dataclass(frozen=True, slots=True)
class Scope:
    company_named: Callable[[str], Resolver]  # raises NoCompanyError
    text: str  # the last turn
    company: str = ""
    when: str = ""
    back: int = 0  # in quarters
    span: Span | None = None  # where another operand has settled the period

    @property
    def resolver(self) -> Resolver:
        return self.company_named(self.company)

    @property
    def books(self) -> Books:
        return self.resolver.books

    @property
    def timing(self) -> Timing:
        if (timing := timing_of(self.when, self.books, self.back)) is None:
            raise UnresolvedError(f'"{self.when}" is no period that the filings report.')
        if self.span is None:
            return timing
        return Timing(((self.span,),), timing.whens or (When(latest=True),))

    def within(self, node: Query) -> "Scope":
        """With the node's own company and period. A year that stands apart completes a quarter that has none."""
        scope = self
        if company := node.words("co"):
            scope = replace(scope, company=company, span=None)
        if when := node.words("at"):
            scope = replace(scope, when=self.completed(when), span=None)
        if shift := node.words("shift"):
            if (back := quarters_back(shift)) is None:
                raise UnresolvedError(f'"{shift}" is no period that can be told from the one before.')
            scope = replace(scope, back=back)
        return scope

    def completed(self, when: str) -> str:
        own, outer = ([each.clue for _, _, each in find_whens(words)] for words in (when, self.when))
        year = next((clue.year for clue in outer if clue.year), None)
        lacks_year = own and not any(clue.year for clue in own) and any(clue.quarter or clue.month for clue in own)
        return f"{when} {year}" if year and lacks_year else when


def quarters_back(words: str) -> int | None:
    """For words such as "the year before" or "q/q". None where they name a period of their own."""
    whens = [when for _, _, when in find_whens(words)]
    if any(when.clue.year or when.clue.month or when.clue.quarter for when in whens):
        return None
    if back := next((when.back or 4 * when.years for when in whens if when.back or when.years), None):
        return back
    if _A_QUARTER_BACK.search(words) and "same" not in words.lower():
        return 1
    return 4 if _A_YEAR_BACK.search(words) else None
