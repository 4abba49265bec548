"""A document's own dates, which fill in what a header leaves out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from tieout.core.ledger import Profile
from tieout.core.period import QUARTER_END_SLACK_DAYS, Period, Span
from tieout.ledger.clues import Clue
from tieout.ledger.periods import Mention

DAY = timedelta(days=1)
_WEEK = 7
_SUBSEQUENT_DAYS = 150  # a report can give figures at a date this long after its period


class Timeline:
    def __init__(self, profile: Profile, printed: Iterable[date], is_known: bool) -> None:
        """`printed` are the full dates in its column headers. Unless `is_known`, the profile's period is a guess."""
        self.calendar = profile.calendar
        self.is_known = is_known and profile.period_end is not None
        self._default = profile.period_end
        self._end = profile.period_end if profile.period_end and is_known else date.max - 999 * DAY
        self._closing = self.calendar.nearest_quarter_end(self._end) if self.is_known else Span.of(self._end.year)
        self._printed = Counter(printed)
        odd = sum(count for day, count in self._printed.items() if not _ends_a_month(day) and day.day > 1)
        self._in_weeks = (self.is_known and not _ends_a_month(self._end)) or 4 * odd > self._printed.total()
        if self.is_known:
            self._printed[self._end] += 2

    def is_later(self, clue: Clue) -> bool:
        """Whether a period lies after the one that the document reports."""
        end = clue.end(self.calendar)
        if end and clue.month:
            return (end - self._end).days > (QUARTER_END_SLACK_DAYS if clue.has_length else _SUBSEQUENT_DAYS)
        return (clue.year or 0) > max(self._closing.year, self._end.year)

    def is_unfinished(self, clue: Clue) -> bool:
        end = clue.end(self.calendar)
        return end is not None and (end - self._end).days > QUARTER_END_SLACK_DAYS

    def closing_day(self, day: date) -> date:
        """The day at whose end a balance stands: that of 1 January is the one of 31 December."""
        eve = day - DAY
        opens_a_month = day.day == 1 and not (self._in_weeks and self._printed[day])
        return eve if opens_a_month or self._printed[eve] > self._printed[day] else day

    def resolve(self, clue: Clue, is_flow: bool, nearby: Sequence[Mention]) -> Period | None:
        """The period that a clue means, given those that the words before its table name."""
        nearby = [mention for mention in nearby if (mention.period.end - self._end).days <= _WEEK]
        end = self._dated_end(clue, is_flow, nearby) if clue.year else self._latest_end(clue, nearby)
        if end is None or not is_flow:
            return Period(None, end) if end else None
        if not clue.has_length:
            spans = [m.period.days for m in nearby if m.kind == "span" and _is_anniversary(m.period.end, end)]
            usual = Clue(to_date=True) if self.is_known else Clue(months=12)
            clue = Clue(months=max(1, round(max(spans) / 30.4))) if spans else usual
        period = clue.ending(end, self.calendar)
        if period.start is None or clue.weeks or clue.days or clue.since:
            return period
        return Period(self._printed_near(period.start - DAY) + DAY, end)

    def _latest_end(self, clue: Clue, nearby: Sequence[Mention]) -> date | None:
        """Where a table gives no year, it is the latest that its introduction names, or else the report's."""
        named = [m.period.end for m in nearby if m.kind != "year"] or [
            self._printed_near(m.period.end) for m in nearby if self._closing.quarter == 4
        ]
        latest = max(named, default=self._default)
        if latest is None or not (clue.month or clue.quarter):
            return latest
        ends = (clue._replace(year=latest.year + step).end(self.calendar) for step in (1, 0, -1))
        return next((end for end in ends if end and (end - latest).days <= QUARTER_END_SLACK_DAYS), None)

    def _dated_end(self, clue: Clue, is_flow: bool, nearby: Sequence[Mention]) -> date | None:
        if not clue.month and not clue.quarter:
            clue = self._within_year(clue, is_flow, [m.period.end for m in nearby if m.kind in ("date", "span")])
        end = clue.end(self.calendar)
        return end if clue.day or end is None else self._printed_near(end)

    def _within_year(self, clue: Clue, is_flow: bool, named: Sequence[date]) -> Clue:
        """When in its year a period ends that is named by the year alone."""
        same_year = [day for day in named if day.year == clue.year]
        if not self.is_known:
            day = max(same_year or named, default=None)
            return clue._replace(month=day.month, day=day.day) if day else clue
        if clue.months == 12 or (clue.weeks or 0) > 50:
            return clue
        is_comparative = not is_flow and not clue.has_length and (clue.year or 0) < self._closing.year
        if is_comparative and not any(_is_anniversary(day, self._end) for day in same_year):
            return clue  # an interim report compares its balances with those of the last year end
        return clue._replace(quarter=self._closing.quarter)

    def _printed_near(self, day: date) -> date:
        """A period of whole weeks ends near its nominal day, on one that the document prints."""
        if not self._in_weeks:
            return day
        near = [other for other in self._printed if abs((other - day).days) <= QUARTER_END_SLACK_DAYS]
        likely = [
            other
            for other in near
            if not self.is_known or other.weekday() == self._end.weekday() or _ends_a_month(other)
        ]
        return max(likely, key=lambda other: (self._printed[other], -abs(other - day), other), default=day)


def _ends_a_month(day: date) -> bool:
    return (day + DAY).day == 1


def _is_anniversary(one: date, other: date) -> bool:
    """Whether two days are a whole number of years apart, give or take a week."""
    return ((one - other).days + 9) % 365.25 < 19
