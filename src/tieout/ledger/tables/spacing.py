"""Dates that come at even steps, and so say how long each one's period is."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise

from tieout.core.period import Period, month_end
from tieout.ledger.tables.timeline import DAY

_NAMES = {1: "months", 3: "quarters", 6: "half-years"}
_DAYS_IN_MONTH = 365.25 / 12
_SHORTEST_MONTH = 26  # days


@dataclass(frozen=True, slots=True)
class Spacing:
    periods: dict[int, Period]  # by row or column
    reading: str  # such as "the quarters that end on those dates"

    @property
    def whole(self) -> Period:
        periods = sorted(self.periods.values(), key=lambda period: period.end)
        return Period(periods[0].start, periods[-1].end)

    def notice(self, direction: str) -> str:
        return (
            f"The dated {direction} do not say how long their periods are. From their spacing, they were read as "
            f"{self.reading}, from {self.whole.start} to {self.whole.end}."
        )


def spacing_of(days: Mapping[int, date], in_a_report: bool) -> Spacing | None:
    """`days` are the dates of a table's rows or columns, in the order that they are printed in."""
    ordered = sorted(set(days.values()))
    gaps = [(later - earlier).days for earlier, later in pairwise(ordered)]
    if not gaps:
        return None
    if min(gaps) < _SHORTEST_MONTH:
        periods = {index: Period(day - (min(gaps) - 1) * DAY, day) for index, day in days.items()}
        reading = f"the {min(gaps)}-day periods that end on those dates"
        return None if in_a_report or len(gaps) < 2 else Spacing(periods, reading)
    steps = [round(gap / _DAYS_IN_MONTH) for gap in gaps]
    months = min(steps)
    # A report sets its date beside the last year's end, so two dates are a run only in a file that counts forwards.
    may_be_a_pair = not in_a_report and list(days.values()) == ordered and months < 6
    if months not in _NAMES or steps.count(months) < max(1 if may_be_a_pair else 2, len(steps) / 2):
        return None
    if all(day.day == 1 for day in ordered):
        periods = {index: Period(day, month_end(day.year, day.month + months - 1)) for index, day in days.items()}
        return Spacing(periods, f"the {_NAMES[months]} that start on those dates")
    periods = {index: _ending(day, months, ordered) for index, day in days.items()}
    return Spacing(periods, f"the {_NAMES[months]} that end on those dates")


def _ending(day: date, months: int, days: Sequence[date]) -> Period:
    before = [other for other in days if round((day - other).days / _DAYS_IN_MONTH) == months]
    return Period(before[0] + DAY, day) if before else Period.of_months(months, day)
