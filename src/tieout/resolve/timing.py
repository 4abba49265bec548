"""The fiscal periods that a query's words may mean for one company."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.ledger import Fact
from tieout.core.period import QUARTER_END_SLACK_DAYS, Calendar, Period, Span
from tieout.language.dating import Dating, dating_of
from tieout.language.periods import When, complete, covers, find_whens
from tieout.ledger.clues import Clue
from tieout.program.bound import Bound

UNDATED = Span(0, 0)  # for books in which nothing has a date
STALE = 8  # the quarters after which a row that is no longer printed does not stand for today
SHORT_DAYS = 45  # a period of fewer days is a month or an event
_TWO_YEARS = re.compile(r"\b20(\d\d)[-/–](\d\d)\b")
_OF_A_FISCAL_YEAR = re.compile(r"(?:quarter|qtr|half) (?:of |in )?(?:fy|fiscal)", re.I)


@dataclass(frozen=True, slots=True)
class Stub(Span):
    """A part of a year that keeps to no quarters, such as a successor's. Only what is printed for it is its figure."""

    period: Period

    def __str__(self) -> str:
        start, end = self.period.start or self.period.end, self.period.end
        return f"{start:%B} {start.day}, {start.year} to {end:%B} {end.day}, {end.year}"


@dataclass(frozen=True, slots=True)
class Timing:
    """The readings of a period phrase, the likeliest first. Each has a span for every period that it names."""

    readings: tuple[tuple[Span, ...], ...]
    whens: tuple[When, ...] = ()  # none where no period was named

    @property
    def lasts(self) -> list[Span]:
        return [reading[-1] for reading in self.readings]

    def ending(self, last: Span) -> tuple[Span, ...]:
        return next((reading for reading in self.readings if reading[-1] == last), (last,))


def timing_of(phrase: str, books: Books, back: int = 0) -> Timing | None:
    """None where the phrase names no period that can be told. `back` moves it by so many quarters."""
    if (dating := dating_of(phrase, books.latest)) is None:
        return None
    back += dating.back
    dated = list(dict.fromkeys(when for when in dating.whens if when.is_anchored or when.clue.has_length or when.back))
    if not dated and (back % 4 or dating.step in (1, 2)):
        dated = [When(Clue(months=6 if dating.step == 2 else 3), latest=True)]
    choices = [_spans(when, phrase, dating, books) for when in dated or [When()]]
    whens = dating.whens or tuple(dated)
    if not all(choices):
        return None if phrase else Timing(((UNDATED,),))
    if stubs := [(stub,) for stub in _stubs(dating, choices[-1][0], books) if not back]:
        return Timing(tuple(stubs), whens)
    if dating.stage:
        return None
    readings = []
    for rank in range(max(map(len, choices))):
        spans = sorted({_moved(each[min(rank, len(each) - 1)], back, dating) for each in choices})
        readings.append(tuple(_run(spans, dating, books.latest)))
    return Timing(tuple(dict.fromkeys(readings)), whens) if all(readings) else None


def undated_words(phrase: str) -> Sequence[str]:
    """Those of a period phrase that give no date, and so say which figure is meant: "the remainder of 2024"."""
    dating = dating_of(phrase, Span.of(2000))  # whatever the year, "next year" is a date
    return dating.undated if dating else ()


def figure_at(row: Item, span: Span, books: Books, *, original: bool = False) -> tuple[Bound, int] | None:
    """With how loosely it is dated: 0 for the span's own figure, and more for one that may only be meant."""
    if isinstance(span, Stub):
        return next(((row.operand(fact), 0) for fact in row.loose if fact.period == span.period), None)
    if bound := books.figure(row, span, original=original):
        return bound, 0
    unsure = row.loose if row.facts[0].origin == "table" else row.facts
    found = [(looseness, number) for number, fact in enumerate(unsure) if (looseness := _looseness(fact, span, books))]
    return (row.operand(unsure[min(found)[1]]), min(found)[0]) if found else None


def own_span(row: Item, books: Books) -> Span | None:
    """The latest period that the filings print a row for, where a question's own periods may not reach it.

    None where they gave the row up years ago, and for a flow of the running year, which is never the whole year's.
    """
    printed = [span for span, facts in row.by_span.items() if not facts[0].from_feed]
    spans = [*printed, *(_nearest(fact, books) for fact in row.loose if not fact.from_feed)]
    reported = [span for span in spans if not books.latest or span.last <= books.latest.last]
    own = max(reported or spans, default=None)
    if own is None or (latest := books.latest) is None:
        return own
    is_stale = own.last < latest.last - STALE and (row.line or len({span.year for span in printed}) > 1)
    is_running = own.last == latest.last and latest.quarter < 4 and own.quarters in (1, latest.quarter)
    return None if is_stale or is_running else own


def _spans(when: When, phrase: str, dating: Dating, books: Books) -> list[Span]:
    """What one period of a phrase may mean, the likeliest first."""
    spans, latest, clue = when.spans(books.calendar, books.latest), books.latest, when.clue
    if dating.is_this_year and latest:
        return [*spans, Span(latest.last, latest.quarter) if latest.quarter < 4 else Span.of(latest.year + 1)]
    if dating.step == 2 and when.latest and latest:
        return [Span(latest.last - latest.quarter % 2, 2)]
    if clue.year and clue.month and _OF_A_FISCAL_YEAR.search(phrase):  # "the September quarter of FY25"
        return [Span.of(clue.year, span.quarter, span.quarters) for span in spans]
    if (both := _TWO_YEARS.search(phrase)) and int(both[2]) == int(both[1]) + 1:  # "2023/24" ends in 2024
        return [span.earlier(-4 * books.calendar.name_offset) for span in spans]
    return spans


def _moved(span: Span, back: int, dating: Dating) -> Span:
    """The quarter before a year's end is a quarter, and not twelve months."""
    is_a_year = span.quarters == 4 and not any(when.trailing for when in dating.whens)
    return Span(span.last - back, 1 if is_a_year and back % 4 else span.quarters)


def _run(spans: Sequence[Span], dating: Dating, latest: Span | None) -> Sequence[Span]:
    """Every period from the first to the last, where the phrase means those between them too."""
    first, last, step = spans[0], spans[-1], dating.step
    if dating.is_opening:
        return [first.earlier(first.quarters).closing, *spans[1:]]
    if dating.count and not spans[1:]:
        last = last if step == 4 else Span(last.last, step)
        return [last.earlier(step * each) for each in reversed(range(dating.count))]
    if dating.is_open and latest:
        if first.year == latest.year and first.quarters == 4 and step in (0, 4):
            return [Span(latest.last, latest.quarter)]
        last = Span(latest.last - (latest.last - first.last) % min(step or 4, first.quarters or 4), first.quarters)
    if step in (1, 2):
        reach = latest.last if latest and first.last - first.quarters < latest.last else last.last
        ends = range(first.last - (first.quarters - step) * (first.quarters == 4), min(last.last, reach) + 1, step)
        return [Span(end, step) for end in ends]
    if not (dating.is_range or dating.is_open):
        return spans
    if first.quarters != last.quarters:  # two dates, of which one happens to end a year
        return [Span(first.last, last.quarters), last] if all(when.clue.month for when in dating.whens) else spans
    step = last.quarters if last.quarters < 3 and last.last - first.last != 4 else 4
    return [Span(end, last.quarters) for end in range(last.last, first.last - 1, -step)][::-1]


def _stubs(dating: Dating, span: Span, books: Books) -> Iterator[Span]:
    """The printed periods of a successor or a predecessor, and those between two days that the phrase names."""
    calendar, days = books.calendar, [when.day(books.calendar) for when in dating.whens if when.clue.day]
    if not (dating.stage or (dating.is_range and len(days) == 2)):
        return
    facts = (fact for line in books.lines.values() for fact in line.facts if dating.stage in fact.qualifier.lower())
    periods = {fact.period for fact in facts if fact.period and fact.start}
    for period in sorted(periods, key=lambda each: (each.end, each.days), reverse=True):
        if days[1:]:
            is_meant = [period.start, period.end] == days
        elif any(when.is_anchored for when in dating.whens):
            is_meant = _is_within(period, span, calendar)
        else:
            is_meant = True
        if is_meant:
            yield calendar.span(period) or Stub(calendar.nearest_quarter_end(period.end).last, 0, period)
            return


def _is_within(period: Period, span: Span, calendar: Calendar) -> bool:
    whole = calendar.period(span)
    gaps = ((whole.start or whole.end) - (period.start or period.end)).days, (period.end - whole.end).days
    return max(gaps) <= QUARTER_END_SLACK_DAYS


def _looseness(fact: Fact, span: Span, books: Books) -> int:
    """0 where it cannot be for the span."""
    nearest, period = _nearest(fact, books), fact.period
    if period is None:
        return 2 * (nearest.last == span.last)
    if period.days < SHORT_DAYS:
        is_a_month_of_more = period.start and fact.origin == "table" and span.quarters > 1
        return int(not is_a_month_of_more and (nearest.last == span.last or covers(span, period, books.calendar)))
    if fact.origin == "table":
        return 0
    named = _named_in(books.sentences[fact.source].text, books.calendar, books.reports.get(fact.document))
    own = books.span_of(fact)
    is_other_length = own and span.quarters not in (0, own.quarters) and "guidance" not in fact.basis
    # A figure is of another length than it was read as only where its sentence leaves that open.
    if own and is_other_length and (own in named or fact.line or (own.quarters == 4 and span not in named)):
        return 0
    if books.reports.get(fact.document) == span.closing == nearest:
        return 3
    return 4 * any(span.last == each.last if not span.quarters else span == each for each in named)


@lru_cache(4096)
def _named_in(sentence: str, calendar: Calendar, report: Span | None) -> frozenset[Span]:
    whens = complete([when for _, _, when in find_whens(sentence)])
    dated = (when for when in whens if when.is_anchored or when.clue.has_length)
    return frozenset(span for when in dated for span in when.spans(calendar, report))


def _nearest(fact: Fact, books: Books) -> Span:
    return books.calendar.nearest_quarter_end(fact.end) if fact.end else books.reports.get(fact.document, UNDATED)
