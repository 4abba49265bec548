"""Dates as filings print them, and the fiscal calendar that names them."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

DAYS_IN_QUARTER = 365.25 / 4
# Calendars of 12-, 13- and 16-week quarters end up to this far from a month's end.
QUARTER_END_SLACK_DAYS = 25


@lru_cache(maxsize=4096)
def month_end(year: int, month: int) -> date:
    """The last day of a month. Months outside 1 to 12 roll into other years."""
    carried, index = divmod(month - 1, 12)
    return date(year + carried, index + 1, monthrange(year + carried, index + 1)[1])


def nearest_month_end(day: date) -> date:
    return month_end(day.year, day.month if day.day > 15 else day.month - 1)


@dataclass(frozen=True, slots=True)
class Period:
    """The days from `start` to `end`, or a balance at `end` where `start` is None."""

    start: date | None
    end: date

    @classmethod
    def of_months(cls, months: int, end: date) -> "Period":
        """The months up to `end`. A period that ends off a month's end runs in whole weeks."""
        if end == month_end(end.year, end.month):
            return cls(month_end(end.year, end.month - months) + timedelta(days=1), end)
        return cls.of_weeks(round(months * 13 / 3), end)

    @classmethod
    def of_weeks(cls, weeks: int, end: date) -> "Period":
        return cls(end - timedelta(weeks=weeks, days=-1), end)

    @property
    def days(self) -> int:
        return 0 if self.start is None else (self.end - self.start).days + 1


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """A period in whole fiscal quarters, so that filings which date it a few days apart agree."""

    last: int  # four times the fiscal year, plus the quarters of that year before the last one
    quarters: int  # 0 for the balance at the end of the last quarter

    @classmethod
    def of(cls, year: int, quarter: int = 4, quarters: int = 4) -> "Span":
        return cls(4 * year + quarter - 1, quarters)

    @property
    def year(self) -> int:
        return self.last // 4

    @property
    def quarter(self) -> int:
        return self.last % 4 + 1

    @property
    def closing(self) -> "Span":
        return Span(self.last, 0)

    def earlier(self, quarters: int) -> "Span":
        return Span(self.last - quarters, self.quarters)

    def __str__(self) -> str:
        year, quarter = f"fiscal {self.year}", f"Q{self.quarter} fiscal {self.year}"
        match self.quarters, self.quarter:
            case 0, _:
                return f"the end of {year if self.quarter == 4 else quarter}"
            case 1, _:
                return quarter
            case 2, 2 | 4:
                return f"the {'first' if self.quarter == 2 else 'second'} half of {year}"
            case 3, 3:
                return f"the first nine months of {year}"
            case 4, 4:
                return year
        return f"the {3 * self.quarters} months to the end of {quarter}"


@dataclass(frozen=True, slots=True)
class Calendar:
    """A company's fiscal year."""

    last_month: int = 12  # the month whose end is nearest to the year's end
    name_offset: int = 0  # -1 where "fiscal 2024" is the year that ends early in 2025
    assumed: bool = field(default=False, compare=False)  # the document does not show when its year ends

    def period(self, span: Span) -> Period:
        """The span's nominal dates; a 52/53-week year really ends a few days either side."""
        end = month_end(span.year - self.name_offset, self.last_month - 3 * (4 - span.quarter))
        return Period.of_months(3 * span.quarters, end) if span.quarters else Period(None, end)

    @lru_cache(maxsize=4096)  # noqa: B019 - there are few calendars, and each is asked of the same periods many times
    def span(self, period: Period) -> Span | None:
        """The whole quarters that a period covers, or None where it does not keep to them."""
        closing = self.nearest_quarter_end(period.end)
        quarters = round(period.days / DAYS_IN_QUARTER)
        end_gap = abs((self.period(closing).end - period.end).days)
        length_gap = abs(period.days - quarters * DAYS_IN_QUARTER)
        if max(end_gap, length_gap) > QUARTER_END_SLACK_DAYS or (period.start and not quarters):
            return None
        return Span(closing.last, quarters)

    def nearest_quarter_end(self, day: date) -> Span:
        year_end = month_end(day.year, self.last_month)
        quarters_after = round((day - year_end).days / DAYS_IN_QUARTER)
        return Span(Span.of(day.year + self.name_offset).last + quarters_after, 0)
