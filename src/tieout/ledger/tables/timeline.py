"""A document's own dates, which fill in what a header leaves out."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from tieout.core.ledger import Profile
from tieout.core.period import QUARTER_END_SLACK_DAYS, Period
from tieout.ledger.clues import Clue
from tieout.ledger.periods import Mention

_DAY = timedelta(days=1)
_WEEK = 7


class Timeline:
    def __init__(self, profile: Profile, printed: Iterable[date]) -> None:
        """`printed` are the full dates in the document's column headers."""
        self.calendar = profile.calendar
        self._end = profile.period_end
        self._printed = Counter(printed)
        self._closing = self.calendar.nearest_quarter_end(self._end) if self._end else None
        if self._end:
            self._printed[self._end] += 2
        self._in_weeks = bool(self._end and (self._end + _DAY).day != 1)

    @property
    def last_year(self) -> int | None:
        """The latest year by whose name the document can report."""
        return max(self._closing.year, self._end.year) if self._closing and self._end else None

    def closing_day(self, day: date) -> date:
        """The day at whose end a balance stands: that of 1 January is the one of 31 December."""
        eve = day - _DAY
        return (
            eve
            if self._printed[eve] > self._printed[day] or (day.day == 1 and not (self._in_weeks and self._printed[day]))
            else day
        )

    def resolve(self, clue: Clue, is_flow: bool, nearby: Sequence[Mention]) -> Period | None:
        """The period that a clue means, given those that the words before its table name."""
        end = self._end_of(clue, is_flow, nearby)
        if end is None or not is_flow:
            return Period(None, end) if end else None
        if not clue.has_length:
            spans = [m.period for m in nearby if m.kind == "span" and abs(((m.period.end - end).days + 9) % 365) < 19]
            if spans:
                clue = Clue(months=max(1, round(max(span.days for span in spans) / 30.4)))
            else:
                clue = Clue(to_date=True) if self._closing else Clue(months=12)
        start = clue.ending(end, self.calendar).start
        assert start
        return Period(start if clue.weeks else self._printed_near(start - _DAY, _WEEK) + _DAY, end)

    def _end_of(self, clue: Clue, is_flow: bool, nearby: Sequence[Mention]) -> date | None:
        dates = [mention.period.end for mention in nearby if mention.kind in ("date", "span")]
        dates = [day for day in dates if not self._end or day <= self._end + _WEEK * _DAY]
        if clue.year is None:
            years = [m.period.end for m in nearby if m.kind == "year" and self._closing and self._closing.quarter == 4]
            years = [day for day in years if self._end and day <= self._end + _WEEK * _DAY]
            latest = max(dates, default=None) or max(years, default=None) or self._end
            if latest is None or not (clue.month or clue.quarter):
                return latest and self._printed_near(latest, 0 if dates else _WEEK)
            ends = (clue._replace(year=latest.year + step).end(self.calendar) for step in (1, 0, -1))
            return next((end for end in ends if end and (end - latest).days <= QUARTER_END_SLACK_DAYS), None)
        if not clue.month and not clue.quarter:
            if self._closing is None and dates:
                same_year = [day for day in dates if day.year == clue.year]
                day = max(same_year or dates)
                clue = clue._replace(month=day.month, day=day.day)
            elif self._closing and self._closing.quarter < 4 and clue.months != 12 and not (clue.weeks or 0) > 50:
                is_last_year_end = not is_flow and not clue.has_length and clue.year < self._closing.year
                if not is_last_year_end or any(
                    day.year == clue.year and self._end and day.month == self._end.month for day in dates
                ):
                    clue = clue._replace(quarter=self._closing.quarter)
        end = clue.end(self.calendar)
        slack = QUARTER_END_SLACK_DAYS if self._in_weeks else _WEEK
        return end if clue.day or end is None else self._printed_near(end, slack)

    def _printed_near(self, day: date, slack: int) -> date:
        """A year of 52 or 53 weeks ends near its nominal day, on one that the document prints."""
        near = [other for other in self._printed if abs((other - day).days) <= slack]
        return max(near, key=lambda other: (self._printed[other], other), default=day)
