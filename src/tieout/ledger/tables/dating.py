"""The period of each figure, from its column, its row, the headings above it and the words before the table."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tieout.core.period import Calendar, Period
from tieout.ledger.clues import Clue
from tieout.ledger.tables.axis import NO_CLUE, Axis, agreed, clue_of, column_clue, in_fiscal_year, is_a_date, row_clue
from tieout.ledger.tables.columns import Column
from tieout.ledger.tables.flows import Flows
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.spacing import Spacing, spacing_of
from tieout.ledger.tables.timeline import DAY, Timeline
from tieout.ledger.tables.wording import is_change, is_only_period, without_period_and_unit

_FUTURE = re.compile(r"\b(?:future|maturities|next five|succeeding|payments due|expected|estimated)\b", re.IGNORECASE)
_WHOSE = re.compile(r"^(?:the )?(?:consolidated|group|company|parent)\b", re.IGNORECASE)  # "Consolidated - 2031"
_ONLY_CHANGE = re.compile(r"(?:[%$] ?|percent(?:age)? )?change:?", re.IGNORECASE)
_CUMULATIVE = re.compile(r"\b(?:trailing|rolling|[lt]tm|cumulative|to[- ]date|ytd|(?:twelve|12)[- ]months?)\b", re.I)


class Dating:
    """Dates the figures of one panel. `before` is the panel above it in the same table."""

    def __init__(self, panel: Panel, setting: Setting, timeline: Timeline, before: "Dating | None") -> None:
        self._panel, self._setting, self._timeline = panel, setting, timeline
        calendar, is_forecast = timeline.calendar, bool(_FUTURE.search(setting.introduction))
        labels, headers = [line.when or line.label for line in panel.lines], [column.text for column in panel.columns]
        own = [column_clue([header.text for header in column.headers], calendar) for column in panel.columns]
        own = _with_transitions(headers, _with_years(headers, own), calendar)
        self.columns = Axis(headers, _with_changes(panel.columns, own), timeline, is_forecast)
        self.rows = Axis(labels, [row_clue(label, calendar) for label in labels], timeline, is_forecast)
        self._running = set() if timeline.is_known else _running_totals(panel.columns, own)
        apart = {panel.columns[index].headers[-1].text for index in self._running}
        self._captions = [text for text in panel.captions if text not in apart]
        self._shared: Clue = self._shared_clue(before)
        self._blocks = self._block_clues()
        self._flows = Flows(panel, setting)
        self._periods: dict[tuple[Clue, bool], Period | None] = {}
        is_dated = any(clue.year for clue in (*self.rows.clues, *self.columns.clues, self._shared))
        self._levels = [index for index, column in enumerate(panel.columns) if column.change_in is None]
        self._repeats = 1 if is_dated else _repeats([headers[index] for index in self._levels])
        self._across = self._spacing(self.columns)
        is_by_date = all(is_only_period(text) for text, clue in zip(labels, self.rows.clues, strict=True) if clue.month)
        self._down = self._spacing(self.rows) if is_by_date else None
        self.notice = ""  # how its dates were read, where their spacing alone said so

    def period(self, row: int, column: int) -> Period | None:
        if (changed := self._panel.columns[column].change_in) is not None:
            return self.period(row, changed)
        if column in self._running:
            return None
        own, header, block = self.rows.clues[row], self.columns.clues[column], self._blocks[row]
        above = header.over(block) if header.year else block.over(header)
        if self._is_due(self.rows, row, header) or self._is_due(self.columns, column, own):
            return self._resolve(above if is_a_date(above) else NO_CLUE, is_flow=False)
        if self._repeats > 1:
            return self._in_order_named(row, column)
        if spaced := self._spaced(row, column):
            return spaced
        if own.month and not own.has_length:
            if own.day or not is_only_period(self._panel.lines[row].label):
                return self._balance_at(own, above, self.rows.edges[row] == "opening")
            own = own._replace(months=1)  # a row for a month
        if not (above.year and own.year):
            above = own.over(above)
        is_named_year = not header.year and not any(
            is_a_date(clue._replace(months=None)) for clue in (own, block, self._shared)
        )
        if header.month and is_named_year and above.over(self._shared).months == 3:
            above = in_fiscal_year(above.over(self._shared), self._timeline.calendar)
        elif header.month and self.columns.edges[column] and not header.has_length:
            return self._balance_at(header, own.over(block), self.columns.edges[column] == "opening")
        if not above.year and self._totals_periods(row):
            return self._all_rows(column)
        if not above.year and (between := self._between(self.rows, row) or self._between(self.columns, column)):
            return between
        edge = self.rows.edges[row] or self.columns.edges[column]
        if edge and (whole := self._resolve(above, is_flow=True)) and whole.start:
            return Period(None, whole.start - DAY if edge == "opening" else whole.end)
        is_movement = self.rows.is_movement(row) or self.columns.is_movement(column)
        return self._resolve(above, is_movement or self._flows.is_flow(row, column, above.over(self._shared)))

    def falls_due(self, row: int, column: int) -> bool:
        """Whether a figure is one later year's part of a schedule."""
        return row in self.rows.instalments or column in self.columns.instalments

    @staticmethod
    def _is_due(axis: Axis, index: int, across: Clue) -> bool:
        """Whether it is in a schedule of later years. Its total is too, unless the other axis dates that."""
        return index in axis.due or bool(axis.due and not axis.clues[index].year and not across.year)

    def _spacing(self, axis: Axis) -> Spacing | None:
        dates = {index: clue for index, clue in enumerate(axis.clues) if clue.month and not clue.has_length}
        words = (self._setting.introduction, *self._setting.captions, *self._captions)
        if len(dates) < 2 or self._shared.has_length or any(map(_CUMULATIVE.search, words)):
            return None
        days = {index: day.end for index, clue in dates.items() if (day := self._resolve(clue, is_flow=False))}
        return spacing_of(days, self._timeline.is_known)

    def _spaced(self, row: int, column: int) -> Period | None:
        """A flow under one of a run of evenly spaced dates lasts as long as their spacing. A total spans them all."""
        line, own, header = self._panel.lines[row], self.rows.clues[row], self.columns.clues[column]
        if self._across and own == NO_CLUE and not self.rows.edges[row]:
            spacing, index, name, direction = self._across, column, self._panel.columns[column].text, "columns"
        elif self._down and header == NO_CLUE and not self.columns.edges[column]:
            spacing, index, name, direction = self._down, row, line.label, "rows"
        else:
            return None
        period = spacing.whole if name.lower() == "total" else spacing.periods.get(index)
        if spacing is self._across and name.lower() == f"{header.year} total" and not self._timeline.is_known:
            own_year = {n: each for n, each in spacing.periods.items() if self.columns.clues[n].year == header.year}
            period = replace(spacing, periods=own_year).whole if own_year else None
        # A report names the length of its flows, so a bare date suggests a balance. In a sheet it suggests nothing.
        clue = own.over(header) if self._timeline.is_known else NO_CLUE
        if period is None or not (self.rows.is_movement(row) or self._flows.is_flow(row, column, clue)):
            return None
        self.notice = spacing.notice(direction)
        return period

    def _totals_periods(self, row: int) -> bool:
        """Whether a row is the total of rows that are each for a period."""
        is_total = row > 1 and self._panel.lines[row].label.lower() == "total"
        return is_total and NO_CLUE not in self.rows.clues[:row] and not any(self.rows.edges)

    def _all_rows(self, column: int) -> Period | None:
        periods = [self.period(row, column) for row, clue in enumerate(self.rows.clues) if clue != NO_CLUE]
        starts = [period.start for period in periods if period and period.start]
        ends = [period.end for period in periods if period]
        return Period(min(starts), max(ends)) if starts else None

    def _shared_clue(self, before: "Dating | None") -> Clue:
        """What is said once for the whole panel, such as "Year ended June 30," over a row of years."""
        panel, calendar = self._panel, self._timeline.calendar
        clues = [(text, clue_of(text, calendar)) for text in self._captions]
        whole = [clue for text, clue in clues if is_only_period(_WHOSE.sub("", text)) or clue.month or clue.has_length]
        stub = {line.label for line in panel.corner}
        shared = agreed([clue for text, clue in clues if text in stub and clue in whole])
        if self.columns.due or self.rows.due:
            return next((clue for clue in (shared, agreed(whole)) if is_a_date(clue)), NO_CLUE)
        shared = shared.over(agreed(whole)._replace(year=None))
        if not any(clue.year for clue in self.columns.clues):
            shared = shared.over(Clue(agreed(whole).year))
        if before and not shared.month and not shared.has_length:
            shared = shared.over(before._shared._replace(year=None))
        closing = [clue for clue, edge in zip(self.rows.clues, self.rows.edges, strict=True) if edge == "closing"]
        return shared if self._timeline.is_known else shared.over(agreed(closing)._replace(year=None))

    def _block_clues(self) -> list[Clue]:
        """A heading that names a period holds until the next one that does. A block of changes is for the latest."""
        clues: list[Clue] = []
        current = NO_CLUE
        for line, clue in zip(self._panel.lines, self.rows.clues, strict=True):
            if line.is_heading and clue != NO_CLUE:
                current = clue if clue.year and (clue.has_length or clue.month) else clue.over(current)
            elif line.is_heading and current.year and _ONLY_CHANGE.fullmatch(line.label):
                current = max(clues, key=_lateness)
            clues.append(current)
        return clues

    def _in_order_named(self, row: int, column: int) -> Period | None:
        """Columns that repeat without dates are the periods of the introduction, if it names one for each repeat."""
        named, columns = self._setting.periods, len(self._levels)
        if len(named) < 2 or self._repeats % len(named):
            return None
        period = named[self._levels.index(column) * len(named) // columns].period
        return (
            period if named[0].kind == "span" or self._flows.is_flow(row, column, NO_CLUE) else Period(None, period.end)
        )

    def _balance_at(self, clue: Clue, within: Clue, is_opening: bool) -> Period | None:
        """A balance at its own date. One with no year falls in the period that it stands under."""
        calendar = self._timeline.calendar
        day = clue.end(calendar)
        if day is None:
            whole = self._resolve(within, is_flow=True)
            if whole is None or whole.start is None:
                return None
            target = whole.start if is_opening else whole.end
            days = (clue._replace(year=whole.end.year + step).end(calendar) for step in (-1, 0, 1))
            day = min((day for day in days if day and (day - whole.end).days < 8), key=lambda day: abs(day - target))
        return Period(None, self._timeline.closing_day(day))

    def _between(self, axis: Axis, index: int) -> Period | None:
        """In a roll-forward, a movement runs from the balance before it to the balance after it."""
        before, after = axis.dates_around(index)
        opening, closing = (self._balance_at(clue, NO_CLUE, False) if clue else None for clue in (before, after))
        if opening and closing and opening.end < closing.end:
            return Period(opening.end + DAY, closing.end)
        if axis is self.columns:
            return None
        if after and not before and (axis.edges[index] == "opening" or axis.is_movement(index)):
            whole = self._resolve(after, is_flow=True)
            return Period(None, whole.start - DAY) if whole and whole.start and axis.edges[index] else whole
        return opening or closing

    def _resolve(self, clue: Clue, is_flow: bool) -> Period | None:
        key = (clue, is_flow)
        if key not in self._periods:
            self._periods[key] = self._timeline.resolve(clue.over(self._shared), is_flow, self._setting.periods)
        return self._periods[key]


def _repeats(headers: list[str]) -> int:
    """How many times the same run of headers is printed."""
    count = len(headers)
    return next(count // size for size in range(1, count + 1) if headers[:size] * (count // size) == headers)


def _running_totals(columns: Sequence[Column], clues: Sequence[Clue]) -> set[int]:
    """A sheet's bare "YTD" beside its months. That says nothing of their length, nor on which days it runs."""
    if sum(bool(clue.month and not clue.has_length) for clue in clues) < 2:
        return set()
    lowest = {index: column.headers[-1].text for index, column in enumerate(columns) if column.headers}
    return {index for index, text in lowest.items() if _CUMULATIVE.search(text) and not clues[index].month}


def _with_years(headers: Sequence[str], clues: Sequence[Clue]) -> list[Clue]:
    """A bare year beside one of its own quarters is that year so far."""
    plain = [clue if is_only_period(header) else NO_CLUE for header, clue in zip(headers, clues, strict=True)]
    years = {Clue(clue.year) for clue in plain if clue.year and clue.quarter}
    return [clue._replace(to_date=True) if bare in years else clue for bare, clue in zip(plain, clues, strict=True)]


def _with_transitions(headers: Sequence[str], clues: Sequence[Clue], calendar: Calendar) -> list[Clue]:
    """A transition period of no stated length starts when the last of the old years ends."""
    completed = list(clues)
    for index, clue in enumerate(clues):
        if "transition" in headers[index].lower() and not clue.has_length and (end := clue.end(calendar)):
            years = (other.end(calendar) for other in clues if other.months == 12 or (other.weeks or 0) > 50)
            if last := max((day for day in years if day and day < end), default=None):
                start = last + DAY
                completed[index] = clue._replace(since=(start.year, start.month, start.day))
    return completed


def _with_changes(columns: Sequence[Column], clues: Sequence[Clue]) -> list[Clue]:
    """A column of changes takes the later of the periods that it compares, and one of shares its neighbour's."""
    dated = [index for index, clue in enumerate(clues) if clue.year and not is_change(columns[index].text)]
    completed = list(clues)
    for index, column in enumerate(columns):
        if clues[index].year or not dated:
            continue
        if is_change(column.text):
            completed[index] = clues[index].over(_later_compared(columns, clues, dated, index))
        elif index - 1 in dated and re.match(r"%|percent|$", without_period_and_unit(column.text), re.IGNORECASE):
            completed[index] = clues[index].over(clues[index - 1])
    return completed


def _later_compared(columns: Sequence[Column], clues: Sequence[Clue], dated: list[int], index: int) -> Clue:
    """The latest of the periods just before a column of changes; for a second such column, the next latest."""
    own = clues[index]
    kin = [other for other in dated if columns[other].headers[0] is columns[index].headers[0]]
    kin = kin or [other for other in dated if own.months and clues[other].months == own.months] or dated
    before = [other for other in kin if other < index] or kin
    changes = [other for other in range(before[-1]) if is_change(columns[other].text)]
    run = [clues[other] for other in before if other > max(changes, default=-1)]
    periods = sorted({clue for clue in run if clue.months == run[-1].months}, key=_lateness, reverse=True)
    rank = sum(column.text == columns[index].text for column in columns[before[-1] : index])
    return periods[rank if rank < len(periods) - 1 else 0]


def _lateness(clue: Clue) -> tuple[int, int, int]:
    return clue.year or 0, clue.month or 0, clue.quarter or 0
