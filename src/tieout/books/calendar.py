"""The fiscal calendar of a company that has moved its year-end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from tieout.books.companies import calendar_of
from tieout.core.ledger import Ledger
from tieout.core.period import Calendar, Period, Span, nearest_month_end

_DRIFT = timedelta(days=15)  # of a year of whole weeks, about its month's end


@dataclass(frozen=True, slots=True, kw_only=True)
class MovedCalendar(Calendar):
    """The years up to `moved_after` keep the dates that they had. The months of the transition are no fiscal year."""

    before: Calendar
    moved_after: date

    @property
    def last_before(self) -> Span:
        return self.before.nearest_quarter_end(self.moved_after)

    def period(self, span: Span) -> Period:
        return self.before.period(span) if span.last <= self.last_before.last else Calendar.period(self, span)

    def nearest_quarter_end(self, day: date) -> Span:
        is_before = day <= self.moved_after + _DRIFT
        return self.before.nearest_quarter_end(day) if is_before else Calendar.nearest_quarter_end(self, day)


def fiscal_calendar(newest_first: Sequence[Ledger]) -> Calendar:
    """Today's calendar, and the one before it where annual reports print years that end in another month."""
    calendar = calendar_of(ledger.profile for ledger in newest_first)
    moved_after = max((end for end in _year_ends(newest_first) if _month(end) != calendar.last_month), default=None)
    if moved_after is None:
        return calendar
    own = (each.profile.calendar for each in newest_first if each.profile.closes_a_year)
    before = next((each for each in own if each.last_month == _month(moved_after)), Calendar(_month(moved_after)))
    return MovedCalendar(calendar.last_month, calendar.name_offset, before=before, moved_after=moved_after)


def is_unbroken(span: Span, calendar: Calendar) -> bool:
    """Whether its quarters follow one another, with no transition between them."""
    if not isinstance(calendar, MovedCalendar):
        return True
    return not span.last - span.quarters < calendar.last_before.last < span.last


def _year_ends(ledgers: Sequence[Ledger]) -> Iterator[date]:
    for ledger in (each for each in ledgers if each.profile.closes_a_year):
        income = {table.id for table in ledger.tables if table.statement == "income" and not table.entity}
        periods = {fact.period for fact in ledger.facts if fact.line and fact.source in income}
        yield from (period.end for period in periods if period and 360 < period.days < 375)


def _month(day: date) -> int:
    return nearest_month_end(day).month
