"""Whose figures a part of a query is about, and for when."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from tieout.books.books import Books
from tieout.books.companies import Company
from tieout.core.period import Span
from tieout.language.dating import completed, dating_of, followed, moved
from tieout.language.periods import When
from tieout.language.query import Query
from tieout.language.shifts import quarters_back
from tieout.resolve.resolver import Resolver
from tieout.resolve.timing import Timing, timing_of


class UnresolvedError(Exception):
    """A part of the query means nothing in these books. The message says which, for the asker."""


class NoCompanyError(UnresolvedError):
    def __init__(self, name: str, candidates: Sequence[Company], *, is_of_filings: bool = True) -> None:
        super().__init__(f'"{name}" is no one company in scope.' if name else "No one company is named.")
        self.name, self.candidates = name, candidates
        self.is_of_filings = is_of_filings  # false for a greeting or the like, which needs no company


class NoPeriodError(UnresolvedError):
    def __init__(self, words: str) -> None:
        super().__init__(f'"{words}" is no period that the filings report.')


@dataclass(frozen=True, slots=True)
class Scope:
    company_named: Callable[[str], Resolver]  # raises NoCompanyError
    text: str  # the last turn
    company: str = ""
    when: str = ""
    back: int = 0  # in quarters
    span: Span | None = None  # where another operand has settled the period
    earlier: Sequence[str] = ()  # the turns before the last

    @property
    def resolver(self) -> Resolver:
        return self.company_named(self.company)

    @property
    def books(self) -> Books:
        return self.resolver.books

    @property
    def timing(self) -> Timing:
        if (timing := timing_of(self.when, self.books, self.back)) is None:
            raise NoPeriodError(self.when)
        if self.span is None:
            return timing
        return Timing(((self.span,),), timing.whens or (When(latest=True),))

    def within(self, node: Query) -> "Scope":
        """With the node's own company and period. A year that stands apart completes a quarter that has none."""
        scope = self
        if company := node.words("co"):
            scope = replace(scope, company=company, span=None)
        first, *later = self._by_turn(node.spans("at")) or [""]
        if first and self.when and quarters_back(first):  # an operand's period, told from the question's
            later = [first, *later]
        elif first:
            scope = replace(scope, when=self.completed(first), span=None)
        for words in filter(None, (*later, node.words("shift"))):
            scope = scope._followed_by(words)
        return scope

    def completed(self, when: str) -> str:
        return completed(when, self.when)

    def _by_turn(self, spans: Sequence[str]) -> list[str]:
        """The words of a period, by the turn that last said them. Within a turn, a shift names a second period."""
        turns, phrases = [*self.earlier, self.text], dict[int, str]()
        for span in spans:
            turn = max((number for number, text in enumerate(turns) if span in text), default=len(turns) - 1)
            joint = " and " if quarters_back(span) else " "
            phrases[turn] = f"{phrases[turn]}{joint}{span}" if turn in phrases else span
        return [phrases[turn] for turn in sorted(phrases)]

    def _followed_by(self, words: str) -> "Scope":
        """Words that move its period, or that replace all or a part of it."""
        if (back := quarters_back(words)) is None:
            if dating_of(when := followed(self.when, words)) is None:
                raise NoPeriodError(words)
            return replace(self, when=when, back=0, span=None)
        if earlier := moved(self.when, self.back + back):
            return replace(self, when=earlier, back=0, span=None)
        return replace(self, back=self.back + back, span=None)
