"""The period of each figure, from its column, its row, the headings above it and the words before the table."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

from tieout.core.ledger import Statement
from tieout.core.period import Period
from tieout.ledger.clues import Clue
from tieout.ledger.tables.flows import flow_lean
from tieout.ledger.tables.lines import Line
from tieout.ledger.tables.panels import Panel
from tieout.ledger.tables.setting import Setting
from tieout.ledger.tables.timeline import Timeline
from tieout.ledger.tables.wording import is_change, is_only_period, period_pieces, without_period_and_unit

_DAY = timedelta(days=1)
_OPENING = re.compile(r"\b(?:beginning|opening|start of|brought forward|beg\.)", re.IGNORECASE)
_CLOSING = re.compile(
    r"\bend of (?:the )?(?:\w+ )?(?:year|period|quarter)|\b(?:year|period|quarter)[- ]end\b|^ending\b|\bending balance|\bclosing\b(?! of)"
    r"|carried forward$|^balances?\b(?! sheet)|[,-] ending$",
    re.IGNORECASE,
)
_AT = re.compile(r"\b(?:as of|as at|at|balances?)\b", re.IGNORECASE)
_NOT_ITS_DATE = re.compile(
    r"\b(?:due|matur\w+|expir\w+|through|issued|payable|notes?|par value|authorized|adopt\w+)\b", re.I
)
_SCHEDULE = re.compile(r"thereafter|\b(?:and|&) (?:beyond|after|later)\b|^after \d{4}|later years|^remainder of", re.I)
_FUTURE = re.compile(r"\b(?:future|maturities|next five|succeeding|payments due|expected to be paid)\b", re.IGNORECASE)


@lru_cache(maxsize=8192)
def clue_of(text: str) -> Clue:
    """All that a header says about one period. Of several years it is the latest, unless one belongs to a date."""
    clue, dated_year, previous = Clue(), None, Clue()
    for piece in period_pieces(text):
        new = piece.clues[0]
        if new.year and not dated_year and (new.month or (previous.month and not previous.year)):
            dated_year = new.year
        year = max(clue.year or 0, new.year or 0) or None
        clue, previous = clue.over(new)._replace(year=year, quarter=clue.quarter or new.quarter), new
    return clue._replace(year=dated_year or clue.year)


class Dating:
    """Dates the figures of one panel."""

    def __init__(self, panel: Panel, setting: Setting, timeline: Timeline, before: "Dating | None") -> None:
        self._panel, self._setting, self._timeline = panel, setting, timeline
        self._corner = _agreed([clue_of(text) for text in panel.corner if _states_a_period(text)])
        own = [self._header_clue(index) for index in range(len(panel.columns))]
        self.due_columns = self._due(own, [column.text for column in panel.columns])
        self._shared: Clue = self._corner.over(_agreed([clue_of(text) for text in panel.captions])._replace(year=None))
        if self.due_columns:
            self._shared = self._corner
        elif before and not self._shared.month and not self._shared.has_length:
            self._shared = self._shared.over(before._shared._replace(year=None))
        self._columns = [Clue() if index in self.due_columns else clue for index, clue in enumerate(own)]
        self._date_changes()
        lines = panel.lines
        self._rows = [_row_clue(line.label) for line in lines]
        self._due_rows = self._due(self._rows, [line.label for line in lines])
        if self._due_rows:
            self._rows = [Clue() if index in self._due_rows else clue for index, clue in enumerate(self._rows)]
        self._blocks = self._block_clues()
        self._dated_rows = [i for i, clue in enumerate(self._rows) if lines[i].entries and _is_a_date(clue)]
        self._edges = [index for index, line in enumerate(lines) if line.entries and _edge(line.label)]
        leans = [flow_lean(line.label) for line in lines]
        self._lean = sum(leans) / len(leans) + flow_lean(setting.title) / 2
        self._periods: dict[tuple[Clue, bool], Period | None] = {}

    def period(self, index: int, column: int) -> Period | None:
        line, row = self._panel.lines[index], self._rows[index]
        header = self._panel.columns[column].text
        above = (
            self._blocks[index].over(self._columns[column])
            if not self._columns[column].year
            else self._columns[column].over(self._blocks[index])
        )
        if index in self._due_rows or column in self.due_columns:
            return self._resolve(above if above.month else Clue(), is_flow=False)
        if row.month and not row.has_length and (row.year or line.entries):
            return self._row_date(line, row, above)
        if row != Clue() and not (above.year and row.year):
            above = row.over(above)
        elif not above.year and (between := self._between(index)):
            return between
        if edge := _edge(line.label) or _edge(header):
            whole = self._resolve(above, is_flow=True)
            if whole and whole.start:
                return Period(None, whole.start - _DAY if edge == "opening" else whole.end)
        return self._resolve(above, self._is_flow(index, above, header))

    def _header_clue(self, index: int) -> Clue:
        headers = [
            h.text
            for h in self._panel.columns[index].headers
            if not _NOT_ITS_DATE.search(h.text)
            or is_only_period(h.text)
            or "ended" in h.text.lower()
            or _AT.search(h.text)
            or re.search(r"\d, \d{4}", h.text)
        ]
        return clue_of(" ".join(headers))

    def _due(self, clues: Sequence[Clue], texts: Sequence[str]) -> set[int]:
        """Which rows or columns are those of a schedule of later years."""
        years = {index: clue.year for index, clue in enumerate(clues) if clue.year and not clue.day}
        last = self._timeline.last_year or self._setting.last_year
        is_schedule = any(_SCHEDULE.search(text) for text in texts) or (
            any(year > last for year in years.values())
            if self._timeline.last_year and last
            else bool(_FUTURE.search(self._setting.introduction))
            and list(years.values()) == sorted(years.values())
            and len(years) > 2
        )
        is_vintage = len(years) > 2 and any(re.fullmatch(r"(?:.* )?prior(?: years?)?", text, re.I) for text in texts)
        if not (is_schedule or is_vintage):
            return set()
        is_past = {index for index, year in years.items() if last and year < last and not is_vintage}
        if is_past and self._timeline.last_year:  # a forecast beside reported years
            return {index for index, year in years.items() if last and year > last}
        return {index for index, clue in enumerate(clues) if not clue.day or index in years}

    def _date_changes(self) -> None:
        """A column of changes takes the later of the periods that it compares."""
        columns, clues = self._panel.columns, self._columns
        for index, column in enumerate(columns):
            if clues[index].year or index in self.due_columns:
                continue
            dated = [other for other, clue in enumerate(clues) if clue.year and not is_change(columns[other].text)]
            kin = [other for other in dated if column.headers and columns[other].headers[0] is column.headers[0]]
            if is_change(column.text) and dated:
                around = [other for other in (index - 1, index + 1) if other in dated]
                run = (
                    around
                    if len(around) == 2
                    and clues[index - 1][1:] == clues[index + 1][1:]
                    and (clues[index - 1].year or 0) > (clues[index + 1].year or 0)
                    else []
                )
                pool = run or kin or [other for other in dated if other < index] or dated
                alike = [other for other in pool if clues[other].months == clues[pool[-1]].months]
                latest = max(
                    alike, key=lambda other: (clues[other].year, clues[other].month or 0, clues[other].quarter or 0)
                )
                clues[index] = clues[index].over(clues[latest])
            elif index - 1 in dated and re.match(r"%|percent", without_period_and_unit(column.text), re.IGNORECASE):
                clues[index] = clues[index].over(clues[index - 1])

    def _block_clues(self) -> list[Clue]:
        """A heading that names a period holds until the next one that does."""
        clues, current = [], Clue()
        for line, row in zip(self._panel.lines, self._rows, strict=True):
            if not line.entries and row != Clue():
                current = row if row.year and (row.has_length or row.month) else row.over(current)
            clues.append(current)
        return clues

    def _row_date(self, line: Line, row: Clue, above: Clue) -> Period | None:
        """A row's own date. One that opens a period is the balance at the end of the day before."""
        calendar = self._timeline.calendar
        day = row.end(calendar)
        if day is None:
            whole = self._resolve(above, is_flow=True)
            if whole is None:
                return None
            days = (row._replace(year=whole.end.year - back).end(calendar) for back in (0, 1))
            day = next(day for day in days if day and day <= whole.end + 7 * _DAY)
            if _OPENING.search(line.label) and whole.start and day >= whole.end:
                day = whole.start - _DAY
        return Period(None, self._timeline.closing_day(day))

    def _between(self, index: int) -> Period | None:
        """In a roll-forward, a movement runs from the balance above it to the balance below it."""
        lines = self._panel.lines
        earlier = [row for row in self._dated_rows if row < index]
        later = [row for row in self._dated_rows if row > index]
        opening = self._row_date(lines[earlier[-1]], self._rows[earlier[-1]], Clue()) if earlier else None
        closing = self._row_date(lines[later[0]], self._rows[later[0]], Clue()) if later else None
        if opening and closing and opening.end < closing.end:
            return Period(opening.end + _DAY, closing.end)
        if opening and closing and opening.end == closing.end:
            return closing
        if closing and self._edges and self._edges[0] <= index:
            whole = self._resolve(self._rows[later[0]], is_flow=True)
            is_opening = whole and whole.start and _edge(lines[index].label) == "opening"
            return Period(None, whole.start - _DAY) if whole and whole.start and is_opening else whole
        return opening or closing

    def _is_flow(self, index: int, clue: Clue, header: str) -> bool:
        line, setting = self._panel.lines[index], self._setting
        if setting.statement:
            return setting.statement != "balance_sheet"
        own = (
            flow_lean(line.label)
            + sum(flow_lean(name) for name in line.path[-1:]) / 2
            + flow_lean(without_period_and_unit(header)) / 2
        )
        if (
            any(edge < index and _edge(self._panel.lines[edge].label) == "opening" for edge in self._edges)
            and self._edges[-1] > index
        ):
            return True
        if clue.has_length:
            return not re.fullmatch(
                r"(?:total|identifiable|segment|long-lived) assets|goodwill|total (?:debt|equity|liabilities)",
                line.label.lower(),
            )
        whole = clue.over(self._shared)
        if _AT.search(header) or (line.path and _AT.match(line.path[-1])):
            return False
        if whole.has_length:
            return own + self._lean > -1.5
        if whole.month:
            return own + self._lean + setting.lean > 1.5
        return own + self._lean + setting.lean > 0

    def _resolve(self, clue: Clue, is_flow: bool) -> Period | None:
        key = (clue, is_flow)
        if key not in self._periods:
            self._periods[key] = self._timeline.resolve(clue.over(self._shared), is_flow, self._setting.periods)
        return self._periods[key]


def _is_a_date(clue: Clue) -> bool:
    return bool(clue.year and clue.month and not clue.has_length)


def _states_a_period(text: str) -> bool:
    return is_only_period(text) or bool(clue_of(text).month or clue_of(text).has_length)


@lru_cache(maxsize=8192)
def _edge(text: str) -> str | None:
    return "opening" if _OPENING.search(text) else "closing" if _CLOSING.search(text) else None


@lru_cache(maxsize=8192)
def _row_clue(label: str) -> Clue:
    """What a label says about its figures' period. The year in "Notes due 2031" says nothing."""
    clue = clue_of(label)
    if clue == Clue() or is_only_period(label):
        return clue
    if _NOT_ITS_DATE.search(label) and not re.match(r"balance", label, re.IGNORECASE):
        return Clue()
    if sum(bool(piece.clues[0].year) for piece in period_pieces(label)) > 1:
        return Clue()
    rest = without_period_and_unit(label)
    if clue.month or (clue.has_length and clue.year) or (_SCHEDULE.search(label) and clue.year):
        return clue
    is_brief = re.fullmatch(
        r"(?i)\(?(?:total|activity|remaining|remainder(?: of)?|restated|actual|charges|balances?)\)?", rest
    )
    return clue if is_brief else Clue()


def _agreed(clues: Sequence[Clue]) -> Clue:
    """The parts of a period on which no two of the clues differ."""
    years = {clue.year for clue in clues if clue.year}
    days = {(clue.month, clue.day) for clue in clues if clue.month}
    lengths = {clue[3:] for clue in clues if clue.has_length}
    year = years.pop() if len(years) == 1 else None
    month, day = days.pop() if len(days) == 1 else (None, None)
    return Clue(year, month, day, *(lengths.pop() if len(lengths) == 1 else ()))
