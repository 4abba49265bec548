"""What the rows of a panel, or its columns, say about periods."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from tieout.core.period import Calendar
from tieout.ledger.clues import Clue, Piece
from tieout.ledger.tables.timeline import Timeline
from tieout.ledger.tables.wording import is_only_period, period_pieces, without_period_and_unit

Edge = Literal["opening", "closing"]

NO_CLUE = Clue()
_OPENING = re.compile(
    r"\b(?:beginning|opening|start of|brought forward|beg\.)(?! (?:costs?|expenses?))(?<!pre-opening)", re.I
)
_CLOSING = re.compile(
    r"\bend of (?:the )?(?:\w+ )?(?:year|period|quarter)|\b(?:year|period|quarter)[- ]end\b|^ending\b|[,-] ending$"
    r"|\b(?:ending|closing) (?:balance|net|cash|carrying|equity)|carried forward$|^balances?\b(?! sheet)",
    re.IGNORECASE,
)
_NOT_AN_EDGE = re.compile(r"included in|relat(?:ed|ing) to|held at|\bchanges? in|\bgains?\b|\brevenue recogni", re.I)
_NOT_ITS_DATE = re.compile(
    r"\b(?:due|matur\w+|expir\w+|issued|payable|notes?|par value|authorized|adopt\w+|plan|award|program|act)\b", re.I
)
_RANGE = re.compile(r" ?(?:to|through|thru|until|and end(?:ed|ing)(?: on)?|[-–—]) ?", re.IGNORECASE)
_LAST_DAY = re.compile(r" ?(?:to|through|[-–—]) ?([1-3]\d), \d{4}")
_ABOUT_A_PERIOD = re.compile(
    r"\(?(?:total|activity|remaining|remainder(?: of)?|restated|actual|charges|balances?)\)?", re.I
)
_SCHEDULE = re.compile(r"thereafter|\b(?:and|&) (?:beyond|after|later)\b|^after \d{4}|later years|^remainder of", re.I)
_VINTAGE = re.compile(r"(?:^|and |& )prior(?: years?)?$|^prior to \d{4}$", re.IGNORECASE)


class Axis:
    """`is_forecast` where the words before the table speak of the future."""

    def __init__(self, texts: Sequence[str], clues: Sequence[Clue], timeline: Timeline, is_forecast: bool) -> None:
        # Those that name a later year, in which an amount held at the report's date falls due.
        self.due = _due(texts, clues, timeline, is_forecast)
        # The rest of those are the years in which loans were made, or the days on which debts mature.
        are_vintages = any(map(_VINTAGE.search, texts))
        self.instalments = {index for index in self.due if not are_vintages and not is_a_date(clues[index])}
        self.clues = [NO_CLUE if index in self.due else clue for index, clue in enumerate(clues)]
        self.edges = [_edge(text, clue) for text, clue in zip(texts, self.clues, strict=True)]
        self._dates = [index for index, clue in enumerate(self.clues) if is_a_date(clue)]
        self._balances = [index for index, edge in enumerate(self.edges) if edge]

    def dates_around(self, index: int) -> tuple[Clue | None, Clue | None]:
        """The nearest full date on each side."""
        before, after = _around(self._dates, index)
        return None if before is None else self.clues[before], None if after is None else self.clues[after]

    def is_movement(self, index: int) -> bool:
        """Whether it stands between an opening balance and a closing one."""
        before, after = _around(self._balances, index)
        return before is not None and after is not None and self.edges[before] == "opening"


def _around(indexes: Sequence[int], index: int) -> tuple[int | None, int | None]:
    left, right = bisect_left(indexes, index), bisect_right(indexes, index)
    return indexes[left - 1] if left else None, indexes[right] if right < len(indexes) else None


def is_a_date(clue: Clue) -> bool:
    return bool(clue.year and clue.month and not clue.has_length)


@lru_cache(maxsize=8192)
def clue_of(text: str, calendar: Calendar) -> Clue:
    """All that a header says about one period; later words refine earlier ones.

    Of several years it is the latest, unless one belongs to a date.
    """
    pieces = period_pieces(text)
    clue, dated_year, last = NO_CLUE, None, NO_CLUE
    for new in (piece.clues[0] for piece in pieces):
        if new.year and (new.month or (last.month and not last.year)):
            dated_year = max(dated_year or 0, new.year)
        is_narrower = new.months == 3 and (clue.to_date or clue.months in (6, 9)) and not clue.quarter
        merged = clue._replace(quarter=new.quarter) if is_narrower and new.quarter else new.over(clue)
        clue, last = merged._replace(year=max(clue.year or 0, new.year or 0) or None), new
    clue = _with_range(text, pieces, clue._replace(year=dated_year or clue.year))
    names_fiscal_year = not dated_year and (clue.months == 3 or re.search(r"fiscal|fy", text, re.IGNORECASE))
    return in_fiscal_year(clue, calendar) if names_fiscal_year else clue


def in_fiscal_year(clue: Clue, calendar: Calendar) -> Clue:
    """Where a year names a fiscal year, the date under it may fall in the calendar year before."""
    if not clue.year or not clue.month:
        return clue
    month = clue.month - ((clue.day or 31) < 8)  # a period of whole weeks may end just after its month
    return clue._replace(year=clue.year - calendar.name_offset - (month > calendar.last_month))


def _with_range(text: str, pieces: Sequence[Piece], clue: Clue) -> Clue:
    """Where two days are joined, as in "July 1 to July 21", the period runs from the first."""
    days = [index for index, piece in enumerate(pieces) if piece.clues[0].day]
    if len(days) == 1 and (last := _LAST_DAY.match(text, pieces[days[0]].end)) and clue.month and clue.day:
        return Clue(clue.year, clue.month, int(last[1]), since=(None, clue.month, clue.day))
    for first, second in pairwise(days):
        start, end = pieces[first].clues[0], pieces[second].clues[0]
        gap = re.sub(r"\([^()]*\)", "", text[pieces[second - 1].end : pieces[second].start])
        if start.month and start.day and _RANGE.fullmatch(" ".join(gap.replace(",", " ").split())):
            year = pieces[second - 1].clues[0].year
            return Clue(clue.year, end.month, end.day, since=(year, start.month, start.day))
    return clue


@lru_cache(maxsize=8192)
def row_clue(label: str, calendar: Calendar) -> Clue:
    """What a label says about its figures' period. The year in "Notes due 2031" says nothing."""
    if not period_pieces(label):
        return NO_CLUE
    label = re.sub(r"\([^()]{25,}\)", "", label).strip()  # a long aside may name any date
    clue = clue_of(label, calendar)
    if is_only_period(label) or clue.since or (clue.year and _SCHEDULE.search(label)):
        return clue
    if re.match(r"balance|(?:as )?at\b|as of", label, re.IGNORECASE):
        return clue
    years = sum(bool(piece.clues[0].year) for piece in period_pieces(label))
    if years > 1 or (_NOT_ITS_DATE.search(label) and not re.search(r"\b(?:at|as of) \w+ \w+(?:,? \d{4})?$", label)):
        return NO_CLUE
    is_whole = clue.month or (clue.has_length and clue.year)
    return clue if is_whole or _ABOUT_A_PERIOD.fullmatch(without_period_and_unit(label)) else NO_CLUE


def column_clue(headers: Sequence[str], calendar: Calendar) -> Clue:
    """The year in "2019 Plan" says nothing, while that in "Notes payable June 30, 2019" does."""
    kept = (text for text in headers if not _NOT_ITS_DATE.search(text) or not re.search(r"^\d{4}\W|due \d{4}", text))
    return clue_of(" ".join(kept), calendar)


def agreed(clues: Sequence[Clue]) -> Clue:
    """The parts of a period on which no two of the clues differ."""
    years = {Clue(clue.year) for clue in clues if clue.year}
    days = {Clue(month=clue.month, day=clue.day) for clue in clues if clue.month}
    lengths = {clue._replace(year=None, month=None, day=None) for clue in clues if clue.has_length}
    year, day, length = (parts.pop() if len(parts) == 1 else NO_CLUE for parts in (years, days, lengths))
    return length._replace(year=year.year, month=day.month, day=day.day)


def _edge(text: str, clue: Clue) -> Edge | None:
    if clue.day and not clue.year and not clue.has_length:
        return "opening" if clue.day == 1 or _OPENING.search(text) else "closing"
    return None if clue.since else named_edge(text)


@lru_cache(maxsize=8192)
def named_edge(text: str) -> Edge | None:
    edge: Edge | None = "opening" if _OPENING.search(text) else "closing" if _CLOSING.search(text) else None
    return edge if edge and not _NOT_AN_EDGE.search(text) else None


def _due(texts: Sequence[str], clues: Sequence[Clue], timeline: Timeline, is_forecast: bool) -> frozenset[int]:
    dated = [index for index, clue in enumerate(clues) if clue.year]
    years = [clues[index].year or 0 for index in dated]
    if years and any(map(_VINTAGE.search, texts)) and not any(clue.month or clue.has_length for clue in clues):
        return frozenset(dated)
    has_tail = any(map(_SCHEDULE.search, texts))
    if not timeline.is_known:
        is_schedule = has_tail or (is_forecast and len(years) > 2 and years == sorted(years))
        return frozenset(dated if is_schedule else ())
    later = {index for index in dated if timeline.is_later(clues[index])}
    if not later and not has_tail:
        return frozenset()
    rest = [index for index in dated if index not in later and not is_a_date(clues[index])]
    is_all_to_come = all(timeline.is_unfinished(clues[index]) for index in rest) or (has_tail and len(rest) == 1)
    return frozenset(later.union(rest) if is_all_to_come else later)
