"""A figure taken over several periods: their total or mean, an average balance, or a yearly rate."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tieout.core.period import Span
from tieout.program.bound import Bound
from tieout.resolve.figures.figure import WORTH_TRYING, Figure
from tieout.resolve.measure import Measure

Rivals = Callable[[Span], Sequence[Figure]]  # the readings of the same words for another period


def reaching(figure: Figure, spans: Sequence[Span], rivals: Rivals) -> Figure | None:
    """With a figure for every period. One that its own row lacks may be in another table or sentence."""
    for span in spans:
        if not figure.measure.bind(span):
            found = rivals(span) if figure.probability > WORTH_TRYING else ()
            others = (each for each in found if each.span == span and each.unit == figure.unit)
            if (joined := next(filter(None, (_joined(figure, each) for each in others)), None)) is None:
                return None
            figure = joined
    return figure


def over(figure: Figure, operation: str, spans: Sequence[Span]) -> Figure:
    """The total or the mean."""
    measure, last = figure.measure.unsigned(), spans[-1]
    function, word = ("sum", "total") if operation == "total" else ("average", "average")

    def bind(span: Span) -> Bound | None:
        bounds = [bound for each in spans if (bound := measure.bind(each.earlier(last.last - span.last)))]
        return Bound.call(function, bounds) if len(set(bounds)) == len(spans) else None

    return figure.derived(operation, Measure(_titled(word, measure), bind), spans[0])


def since_the_start_of(figure: Figure, year: int) -> Figure:
    """The total of whole years, and of the last year to date."""
    last = figure.span
    return over(figure, "total", [*map(Span.of, range(year, last.year)), Span(last.last, last.quarter)])


def held(figure: Figure) -> Figure:
    """The average of the opening and closing balances."""
    measure = figure.measure.unsigned()

    def bind(span: Span) -> Bound | None:
        opening, closing = measure.bind(span.earlier(span.quarters or 4).closing), measure.bind(span.closing)
        return Bound.call("average", [opening, closing]) if opening and closing and opening != closing else None

    return figure.derived("held", Measure(_titled("average", measure), bind))


def yearly(figure: Figure) -> Figure | None:
    """Only a flow is scaled. None where the figure may be at a yearly rate already, or has no such rate."""
    is_a_named_rate = figure.measure.name is not None and figure.unit in ("percent", "ratio")
    if figure.measure.is_move or (is_a_named_rate if figure.pace else figure.since):
        return None
    if figure.pace != 1:
        return figure
    measure = figure.measure.unsigned()

    def bind(span: Span) -> Bound | None:
        if not span.quarters or not (bound := measure.bind(span)):
            return None
        return Bound.of({4: "{}", 1: "({} * 4)"}.get(span.quarters, f"({{}} * 4 / {span.quarters})"), bound)

    return figure.derived("yearly", Measure(f"annualized {measure.title}", bind))


def _joined(figure: Figure, other: Figure) -> Figure | None:
    """Where the other is of one measure with it: by printing the same figure too, or by its words in one document."""
    there = replace(other, span=figure.span)
    is_twin = figure.quantity is not None and there.quantity == figure.quantity
    documents = {fact.document for fact in (*figure.facts, *other.facts)}
    is_namesake = there.bound is None and other.measure.title == figure.measure.title and len(documents) == 1
    if not (is_twin or is_namesake):
        return None
    first, second = (each.measure.bind for each in ((other, figure) if is_twin else (figure, other)))
    measure = replace(figure.measure, bind=lambda span: first(span) or second(span))
    return replace(figure, measure=measure).scaled(1 if is_twin else other.probability)


def _titled(word: str, measure: Measure) -> str:
    return measure.title if word == "total" and measure.title.lower().startswith(word) else f"{word} {measure.title}"
