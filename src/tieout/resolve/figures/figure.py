"""One reading of a part of a query, its types, and how rival readings are weighed by them."""

from collections import ChainMap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

from tieout.books.books import Books
from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.ledger.lines import LINES, Line
from tieout.program.bound import Bound
from tieout.program.execute import Result, run
from tieout.program.syntax import numbers_in
from tieout.program.units import UnitError
from tieout.resolve.measure import Measure

UNLIKELY, WORTH_TRYING = 0.02, 0.2  # a less likely reading is dropped, or is not worth a further search
GUESSED = 0.75  # the chance of something that the question leaves unsaid
# How a reading's types bear on its odds. These are judgements: the calibrator has the last word.
IMPLAUSIBLE, ODD, KINDRED = 0.1, 0.3, 3.0
_DAYS_IN_A_YEAR = ("360", "365", "366")


@dataclass(frozen=True)
class Figure:
    """One reading of a part of a query. A number of the question has no books."""

    measure: Measure
    span: Span
    probability: float
    books: Books | None = None
    since: Span | None = None  # where it is a move or is taken over several periods
    level: "Figure | None" = None  # what moved, or was totalled or averaged
    is_percentage: bool = False  # a number of the question that is one
    operands: tuple["Figure", ...] = ()
    operation: str = "x"  # what was done, which may not be what the query says: a rate's growth is a "change"

    @property
    def sources(self) -> list[Books]:
        """Its own books, and those of its operands."""
        return [*filter(None, [self.books]), *(books for each in self.operands for books in each.sources)]

    @property
    def weakest(self) -> float:
        """The least chance among its leaves, before any was weighed against another."""
        parts = self.operands or filter(None, [self.level])
        return min((each.weakest for each in parts), default=self.probability)

    @cached_property
    def bound(self) -> Bound | None:
        return self.measure.bind(self.span)

    @property
    def quantity(self) -> Quantity | None:
        """None where it has no meaningful result."""
        value = self._outcome.value if isinstance(self._outcome, Result) else None
        return value if isinstance(value, Quantity) else None

    @property
    def unit(self) -> str | None:
        return self.quantity.unit if self.quantity else None

    @property
    def mixes_units(self) -> bool:
        return isinstance(self._outcome, UnitError)

    @property
    def facts(self) -> list[Fact]:
        return list(self._outcome.facts.values()) if isinstance(self._outcome, Result) else []

    @property
    def line(self) -> Line | None:
        """The standard line that it is."""
        return LINES.get(self.measure.name or (self.facts[0].line if self.measure.item and self.facts else "") or "")

    @property
    def is_balance(self) -> bool:
        return self.pace == 0 and bool(self.facts) and all(fact.end and not fact.start for fact in self.facts)

    @property
    def is_of_one_period(self) -> bool:
        """False where it, or a part of it, is a move or is taken over several periods."""
        parts = (*self.operands, *filter(None, [self.level]))
        return self.since is None and not self.measure.is_move and all(each.is_of_one_period for each in parts)

    @property
    def has_flow(self) -> bool:
        return any(fact.start for fact in self.facts)

    @property
    def pace(self) -> int:
        """The power of "per period" in its unit: 1 for a flow or a turnover, and 0 for a balance or a margin."""
        paces = [each.pace for each in self.operands]
        match self.operation:
            case "num":
                return int(self.counts_days)
            case "mul":
                return sum(paces)
            case "div" | "share" | "margin":
                return paces[0] - paces[1]
            case "change":
                return int(self.level is not None and (self.level.is_balance or self.level.pace > 0))
            case "growth" | "cagr" | "times":
                return 0
        if self.operands or self.level:
            return paces[0] if paces else self.level.pace if self.level else 0
        flows = [fact.start is not None for fact in self.facts] or [False]
        if self.unit in ("percent", "ratio"):
            return flows[0] - flows[-1]
        return int(flows[0] and self.unit != "days")

    @property
    def counts_days(self) -> bool:
        """Whether it is the days in a year, or has them as a factor."""
        if self.operation == "num":
            return self.bound is not None and self.bound.text in _DAYS_IN_A_YEAR
        return self.operation in ("mul", "div") and any(each.counts_days for each in self.operands)

    def unsigned(self) -> "Figure":
        return self if (measure := self.measure.unsigned()) is self.measure else replace(self, measure=measure)

    def scaled(self, factor: float) -> "Figure":
        return replace(self, probability=self.probability * factor)

    def noting(self, note: str) -> "Figure":
        bind = self.measure.bind
        return replace(self, measure=replace(self.measure, bind=lambda span: (own := bind(span)) and own.noting(note)))

    def derived(self, operation: str, measure: Measure, since: Span | None = None) -> "Figure":
        """What an operation makes of this figure alone."""
        return replace(self, measure=measure, since=since, level=self, operation=operation)

    @cached_property
    def _outcome(self) -> Result | ProgramError | None:
        if self.bound is None:
            return None
        facts = ChainMap(*(books.facts for books in dict.fromkeys(self.sources)))
        try:
            return run(self.bound.text, facts, numbers_in(self.bound.text))
        except ProgramError as error:
            return error  # it is raised again, for the asker, if the reading is run


def composed(operation: str, template: str, title: str, operands: Sequence[Figure]) -> Figure:
    """For the period of the first operand that is a flow. The others keep their distance from it."""
    own = [each for each in operands if each.books] or operands
    lead = next((each for each in own if each.has_flow), own[0])

    def bind(span: Span) -> Bound | None:
        spans = (each.span if span == lead.span else _shifted(each.span, lead.span, span) for each in operands)
        bounds = [bound for each, at in zip(operands, spans, strict=True) if (bound := each.measure.bind(at))]
        return Bound.of(template, *bounds) if len(bounds) == len(operands) else None

    chance = prod(each.probability for each in operands)
    return Figure(Measure(title, bind), lead.span, chance, lead.books, operands=tuple(operands), operation=operation)


def _shifted(own: Span, lead: Span, to: Span) -> Span:
    return Span(own.last + to.last - lead.last, to.quarters if own.quarters == lead.quarters else own.quarters)


def weighed(rivals: Iterable[tuple[Figure, float]]) -> list[Figure]:
    """With the odds of each multiplied by its weight. What one loses goes to the others, and to nothing.

    One with no weight is ruled out, though the others gain no more than if it were implausible.
    """
    rivals = list(rivals)
    whole = 1 + sum(figure.probability * ((weight or IMPLAUSIBLE) - 1) for figure, weight in rivals)
    return [figure if weight == whole else figure.scaled(weight / whole) for figure, weight in rivals if weight]


def preferred(first: Sequence[Figure], others: Iterable[Figure]) -> list[Figure]:
    """The others share the chance that the first leave."""
    left = max(0, 1 - sum(each.probability for each in first))
    return [*first, *(each.scaled(left) for each in others)]
