"""Dates and periods in running text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

from tieout.core.period import Calendar, Period, Span
from tieout.ledger.clues import Clue, Piece, find_pieces

# The words that can stand between the pieces of one phrase.
_JOINT = re.compile(
    r"(?:[\s,()'’-]|\b(?:and|or|of|in|for|the|on|at|as|to|fiscal|calendar|years?|periods?|ended|ending)\b|&)*+",
    re.IGNORECASE,
)
_LISTED = re.compile(r"[\s,]*+(?:(?:and|or|&)\s++)?(?:fiscal )?", re.IGNORECASE)
_RANGE_OPENS = re.compile(r"period (?:from |beginning )?$", re.IGNORECASE)
_RANGE_JOINS = re.compile(r",? ?(?:\([^()]{0,40}\),? )?(?:to|through|until|[-–]) ?", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Mention:
    """A period that a text names. Those of one phrase, as in "June 30, 2025 and 2024", share its offsets."""

    period: Period
    start: int
    end: int
    # A `date` is a balance, and so is a `month` ("June 2024"), at its end. A `year` is the fiscal year of that name,
    # which may stand for its closing balance. A `span` states its length or its quarter.
    kind: Literal["date", "month", "year", "span"]


@dataclass(slots=True)
class _Phrase:
    """Lengths or quarters, then the dates or years that each of them ends at."""

    start: int
    end: int
    shapes: list[Clue] = field(default_factory=list)
    ends: list[Clue] = field(default_factory=list)

    def take(self, piece: Piece, text: str) -> bool:
        """Add the next piece, if it belongs to this phrase."""
        clue, gap = piece.clues[0], text[self.end : piece.start]
        closed = bool(self.ends and self.ends[-1].year)
        listed = _LISTED.fullmatch(gap) and (clue.month or "and" in gap or text[piece.start : piece.end].isdigit())
        if not _JOINT.fullmatch(gap):
            return False
        if clue.has_length:
            follows_its_year = clue.quarter and not self.shapes and len(self.ends) == 1 and not self.ends[0].month
            if clue.year or (self.ends and not (follows_its_year and gap in (" ", "-", ""))):
                return False
            if self.shapes and gap == " " and (clue.quarter or clue.to_date):  # "six months Q2", "Q2 YTD"
                first = self.shapes.pop()
                self.shapes.append(clue.over(first) if clue.to_date else first._replace(quarter=clue.quarter))
            else:
                self.shapes += piece.clues
        elif closed and not (listed and (self.shapes or self.ends[-1].month)):
            return False
        elif clue.month:
            self.ends.append(clue)
        elif closed:
            self.ends.append(clue.over(self.ends[-1]))
        else:
            self.ends = [end if end.year else end.over(clue) for end in self.ends] or [clue]
        self.end = piece.end
        return True


def find_periods(
    text: str, calendar: Calendar, report_end: date | None = None, *, looks_on: bool = False
) -> list[Mention]:
    """Each period in a text, in order. With `report_end`, a phrase with no year is the latest such up to that day.

    With `looks_on`, the next quarter of the report's fiscal year is meant, and not that of the year before.
    """
    mentions: list[Mention] = []
    for phrase in _phrases(text, find_pieces(text)):
        for shape in phrase.shapes or [Clue()]:
            for end in phrase.ends or [Clue()]:
                clue = shape.over(end)._replace(month=end.month, day=end.day)
                if period := clue.period(calendar) or _latest(clue, calendar, report_end, looks_on):
                    mentions.append(Mention(period, phrase.start, phrase.end, _kind(clue)))
    return _join_ranges(text, mentions)


def _phrases(text: str, pieces: Sequence[Piece]) -> Iterator[_Phrase]:
    phrase = None
    for piece in pieces:
        if phrase and phrase.take(piece, text):
            continue
        if phrase:
            yield phrase
        phrase, clue = _Phrase(piece.start, piece.end), piece.clues[0]
        if clue.has_length:
            phrase.shapes += piece.clues
        if clue.year or not clue.has_length:
            phrase.ends.append(Clue(clue.year, clue.month, clue.day))
    if phrase:
        yield phrase


def _latest(clue: Clue, calendar: Calendar, report_end: date | None, looks_on: bool) -> Period | None:
    if report_end and clue.to_date and not (clue.month or clue.quarter):
        return clue.ending(report_end, calendar)
    if report_end is None or not (clue.month or clue.quarter):
        return None
    closing = calendar.nearest_quarter_end(report_end)
    if looks_on and not clue.month and clue.months == 3 and clue.quarter == closing.quarter + 1:
        return calendar.period(Span(closing.last + 1, 1))
    periods = (clue._replace(year=report_end.year + step).period(calendar) for step in (1, 0, -1, -2))
    return next((period for period in periods if period and (period.end - report_end).days <= 25), None)


def _kind(clue: Clue) -> Literal["date", "month", "year", "span"]:
    return "span" if clue.has_length else "date" if clue.day else "month" if clue.month else "year"


def _join_ranges(text: str, mentions: list[Mention]) -> list[Mention]:
    """Make "the period from one date to another" one mention."""
    joined: list[Mention] = []
    for mention in mentions:
        first = joined[-1] if joined else None
        if (
            first
            and first.kind == mention.kind == "date"
            and first.period.end < mention.period.end
            and _RANGE_JOINS.fullmatch(text, first.end, max(first.end, mention.start))
            and _RANGE_OPENS.search(text, max(0, first.start - 20), first.start)
        ):
            joined[-1] = Mention(Period(first.period.end, mention.period.end), first.start, mention.end, "span")
        else:
            joined.append(mention)
    return joined
