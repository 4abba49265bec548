"""The ends and the midpoint of a range."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.core.quantity import currency_of
from tieout.program.bound import Bound
from tieout.program.metrics import Binding
from tieout.resolve.figures.figure import GUESSED, ODD, Figure, weighed
from tieout.resolve.figures.layout import beside
from tieout.resolve.measure import Measure

_TO = re.compile(r"\W*(?:(?:[mb]illion|percent|per (?:diluted )?share)\W*)*(?:to|(?P<and>and)|[-–—])\W*", re.IGNORECASE)
_BETWEEN = re.compile(r"\b(?:between|range of) [^.;]{0,20}$", re.IGNORECASE)


def ends_of(figures: Sequence[Figure], which: str) -> list[Figure]:
    """`which` is low, high or mid. A figure that is no range may be the point that is asked for, printed alone."""
    ranges = weighed((each, 1 if each.measure.ends else ODD) for each in map(as_range, figures))
    alone = GUESSED if which == "mid" else GUESSED**2
    return [_end(each, which, ends) if (ends := each.measure.ends) else each.scaled(alone) for each in ranges]


def as_range(figure: Figure) -> Figure:
    """With both ends, where its sentence joins it to another figure as a range. Any other is left as it is."""
    if figure.measure.ends or not figure.measure.item or not (templates := next(_ranges_with(figure), None)):
        return figure

    def binding(text: str) -> Binding:
        def bind(span: Span) -> Bound | None:
            return Bound(text) if figure.measure.bind(span) == figure.bound else None

        return bind

    low, high, middle = map(binding, templates)
    return replace(figure, measure=replace(figure.measure, bind=middle, ends=(low, high)))


def _end(figure: Figure, which: str, ends: tuple[Binding, Binding]) -> Figure:
    bind = {"low": ends[0], "high": ends[1]}.get(which, figure.measure.bind)
    title = f"{'midpoint' if which == 'mid' else f'{which} end'} of {figure.measure.title}"
    return replace(figure, measure=Measure(title, bind))


def _ranges_with(figure: Figure) -> Iterator[tuple[str, str, str]]:
    """The formulas of the low end, the high end and the midpoint."""
    books, facts = figure.books, figure.facts
    if books is None or len(facts) != 1 or facts[0].origin == "table" or figure.bound != Bound(facts[0].id):
        return
    [fact] = facts
    text, others = books.sentences[fact.source].text, beside(fact.source, books)
    # The reader gives "$9 million, plus or minus 5%" two ends in the place of its midpoint.
    ends = {each.form: each.id for each in others if each.position == fact.position}
    if ends.keys() >= {"low", "high"}:
        yield ends["low"], ends["high"], fact.id
    for first, second in pairwise(sorted(others, key=lambda each: each.position)):
        gap = text[first.position[1] + len(first.text) : second.position[1]]
        if fact in (first, second) and _is_a_range(first, second, gap, text):
            yield first.id, second.id, f"average({first.id}, {second.id})"


def _is_a_range(first: Fact, second: Fact, gap: str, sentence: str) -> bool:
    joint = _TO.fullmatch(gap)
    if joint is None or (joint["and"] and not _BETWEEN.search(sentence[: first.position[1]])):
        return False
    is_a_rise = first.form == "change" != second.form  # "up $5 million to $70 million"
    is_alike = (currency_of(first.unit) or first.unit) == (currency_of(second.unit) or second.unit)
    return is_alike and first.value < second.value and not is_a_rise
