"""The figures that a model may compute with: a row or a metric, for one period."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.core.errors import ProgramError
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import Quantity
from tieout.language.companies import everyday_name
from tieout.language.query import Parse, Query
from tieout.plan.llm.timing import timings
from tieout.plan.measures import Measure, Measures
from tieout.program.bound import Bound
from tieout.program.constraints import check, check_divisors
from tieout.program.execute import Result, run
from tieout.resolve.figures import Figure
from tieout.resolve.measure import Measure as ResolvedMeasure
from tieout.resolve.program import Program
from tieout.resolve.reading import Reading

LONGEST_TITLE = 160


@dataclass(frozen=True, slots=True, eq=False)
class Operand:
    """Signs, derived quarters and restatements are settled here, as they are for the local planner."""

    company: Measures
    measure: Measure
    span: Span
    bound: Bound
    result: Result

    @property
    def quantity(self) -> Quantity:
        assert isinstance(self.result.value, Quantity)
        return self.result.value

    @property
    def facts(self) -> list[Fact]:
        return list(self.result.facts.values())

    @property
    def is_balance(self) -> bool:
        return all(fact.start is None for fact in self.facts)

    @property
    def owner(self) -> str:
        return everyday_name(self.company.books.company or "")

    @property
    def title(self) -> str:
        title = self.measure.title
        return title if len(title) <= LONGEST_TITLE else f"{title[:LONGEST_TITLE].rpartition(' ')[0]}…"

    @property
    def period(self) -> str:
        """As it is printed, which for a loosely dated figure is not quite its span."""
        first, *others = self.facts
        if not self.is_balance:
            return str(self.span if others else self.company.books.span_of(first) or f"{first.start} to {first.end}")
        day = max((fact.end for fact in self.facts if fact.end), default=None)
        return f"{day:%B} {day.day}, {day.year}" if day else ""

    def reading(self, confidence: float) -> Reading:
        """As though the interpreter had read the question as this one figure."""
        own = ResolvedMeasure(self.measure.title, self.measure.bind, self.measure.series, self.measure.name)
        program = Program("x", self.bound, 1, [Figure(own, self.span, 1, self.company.books)])
        return Reading(Parse(Query("ask", (Query("x", (self.title,)),)), 1), program, self.result, 1, confidence)

    def as_fact(self, name: str) -> Fact:
        """So that the executor can run a program over operands before they are spelled out."""
        fact = replace(self.facts[0], id=name, label=self.title, value=self.quantity.value, unit=self.quantity.unit)
        if fact.end is None:
            return fact
        period = self.company.books.calendar.period(self.span)
        return replace(fact, start=None if self.is_balance else period.start, end=period.end)


def operands_of(company: Measures, measure: Measure, also: Sequence[Span] = ()) -> list[Operand]:
    """For the periods asked and some others, and then for those that they would be compared with."""
    asked = [span for timing in timings(company, measure) for span in (*timing.spans, *timing.each())]
    steps = (4, 1) if company.question.cued("sequential") else (4,)
    earlier = [span.earlier(step) for span in asked for step in steps]
    found: dict[str, Operand] = {}
    for operand in _bound(company, measure, list(dict.fromkeys([*asked, *also, *earlier]))):
        found.setdefault(operand.bound.text, operand)
    return list(found.values())


def _bound(company: Measures, measure: Measure, spans: Sequence[Span]) -> Iterator[Operand]:
    for span in spans:
        if (bound := measure.bind(span)) is None:
            continue
        try:
            operand = Operand(company, measure, span, bound, run(bound.text, company.books.facts))
            check(operand.result)
            check_divisors(measure.metric, operand.result)
        except ProgramError:
            continue  # such as a return on negative equity, which is no figure to offer
        if isinstance(operand.result.value, Quantity) and operand.facts:
            yield operand
