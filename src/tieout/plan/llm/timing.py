"""The periods that a model is offered figures for, and that its program must keep to."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tieout.core.period import Period, Span
from tieout.language.periods import When
from tieout.plan.measures import Measure, Measures

_FISCAL = re.compile(r"(?:FYE?|YE) ?'?\d|[1-4]Q|Q[1-4]", re.I)


@dataclass(frozen=True, slots=True)
class Timing:
    """One reading of a question's periods."""

    named: Mapping[int, Span]  # by place, in the question's order
    last: Span
    years: int = 0  # as in "over three years"
    is_range: bool = False
    is_between_quarters: bool = False  # it names a day that ends none

    @property
    def spans(self) -> list[Span]:
        return sorted(set(self.named.values())) or [self.last]

    def each(self) -> list[Span]:
        """Every period from the first to the last, or those that are listed."""
        spans = self.spans
        if self.years and len(spans) == 1:
            return [self.last.earlier(4 * back) for back in reversed(range(self.years))]
        if len(spans) == 2 and spans[0].quarters == spans[1].quarters and (self.is_range or self.years):
            return [
                Span(last, self.last.quarters) for last in range(spans[0].last, spans[1].last + 1, self.last.quarters)
            ]
        return spans


def timings(measures: Measures, measure: Measure | None) -> Iterator[Timing]:
    """A year may be a period, or one of a row's own words, as in a table of debt by year due."""
    whens = measures.question.whens
    yield from _readings(measures, measure, whens)
    if worded := {place for place in whens if measure and _is_a_word(measures, measure, whens, place)}:
        yield from _readings(measures, measure, {place: when for place, when in whens.items() if place not in worded})


def _is_a_word(measures: Measures, measure: Measure, whens: Mapping[int, When], place: int) -> bool:
    year, latest = whens[place].clue.year or 0, measures.books.latest
    is_ahead = latest is not None and year > latest.year - (latest.quarter < 4)
    if _FISCAL.match(measures.question.tokens[place].text) and not is_ahead:
        return False  # no bond is named for "FY23"
    if measure.kind == "name" or measure.explained.get(place, 0) < (
        0.9 if measure.kind == "row" and not is_ahead else 0.4
    ):
        return False
    if not (measure.series and measure.kind == "sentence") or is_ahead or len(whens) > 1:
        return True
    # A sentence that merely compares with a past year is not about it, as one on "the 2019 notes" is.
    return place + 1 in measures.question.content and all(span.year != year for span in measure.series.by_span)


def _readings(measures: Measures, measure: Measure | None, whens: Mapping[int, When]) -> Iterator[Timing]:
    books = measures.books
    dated = {place: when for place, when in whens.items() if when.is_anchored or when.clue.has_length}
    choices = {place: when.spans(books.calendar, books.latest) for place, when in dated.items()}
    years = max((when.years for when in whens.values()), default=0)
    is_range = any(when.ends_range for when in whens.values()) or measures.question.says("between")
    if not dated:
        latest = measures.own_spans(measure) if measure and not years else []
        yield from (Timing({}, span, years) for span in dict.fromkeys([*measures.usual_spans, *latest]))
    elif all(choices.values()):
        for rank in range(max(map(len, choices.values()))):
            named = {place: spans[min(rank, len(spans) - 1)] for place, spans in choices.items()}
            days = (day for when in dated.values() if (day := when.day(books.calendar)))
            is_off = any(books.calendar.span(Period(None, day)) is None for day in days)
            last = max(named.values())
            if len(named) == 1 and (since := measures.question.cued("since")):
                # "Since 2022" runs to the latest year, or to the latest quarter's end.
                for end in (span for span in measures.usual_spans if span.last > last.last):
                    yield Timing({**named, since[0].places[0]: end}, end, 0, True, is_off)
            else:
                yield Timing(named, last, years, is_range, is_off)
