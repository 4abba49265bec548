"""What a question was taken to mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from tieout.books.books import Books
from tieout.core.errors import ProgramError
from tieout.language.query import Parse
from tieout.program.execute import Result
from tieout.resolve.program import Program
from tieout.resolve.resolver import Resolver
from tieout.resolve.scope import Scope, UnresolvedError


@dataclass(frozen=True, slots=True)
class Reading:
    """A program that ran."""

    parse: Parse
    program: Program
    result: Result
    probability: float  # of its result over all the parses, going by the parser and the resolver
    confidence: float = 0  # the calibrated chance that its result is right

    @property
    def books(self) -> list[Books]:
        return list(dict.fromkeys(each for figure in self.program.figures for each in figure.sources))


@dataclass(frozen=True, slots=True)
class Understanding:
    parses: Sequence[Parse]  # that were tried, the likeliest first
    scope: Scope  # with the company and the period of the likeliest
    readings: Sequence[Reading]  # the surest first
    problem: UnresolvedError | ProgramError | None = None  # why the likeliest parse has no result, if it has none

    @property
    def best(self) -> Reading | None:
        return next(iter(self.readings), None)

    @property
    def in_words(self) -> float:
        """The chance that the question wants no figure."""
        return sum(each.probability for each in self.parses if each.query.wants_words)

    @property
    def resolvers(self) -> list[Resolver]:
        """Of the companies that it is about. Raises NoCompanyError where one cannot be told."""
        parse = self.best.parse if self.best else next(iter(self.parses), None)
        names = parse.query.companies if parse else []
        return list(dict.fromkeys(map(self.scope.company_named, names or [""])))

    @property
    def books(self) -> list[Books]:
        return [each.books for each in self.resolvers]
