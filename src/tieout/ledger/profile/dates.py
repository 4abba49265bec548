"""The report's date, its filing date and the company's fiscal calendar."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta

from tieout.core.ledger import ANNUAL_FORMS, TRANSITION_FORMS
from tieout.core.period import Calendar, Period, nearest_month_end
from tieout.ledger.clues import Clue, find_pieces
from tieout.ledger.periods import find_periods
from tieout.ledger.profile.source import Source, transition_end

_COVER_PERIOD = re.compile(r"for the (?:fiscal |quarterly )?(?:year|period|quarter) ended:?\s(.{6,30})", re.I | re.S)
_LONGEST_COVER_LINE = 400  # a longer one is a paragraph, which may speak of any year
_DATED = re.compile(r"(?:ended|as of|as at|[ \n]at)\s(.{6,24})", re.IGNORECASE)
_ENDED = re.compile(r"ended\s(.{6,24})", re.IGNORECASE)
_YEAR_END = re.compile(r"(?:years?|5[23][- ]weeks?(?: period)?) end(?:ed|s|ing)\s(?:on )?(.{5,50})", re.IGNORECASE)
_LENGTH_ENDED = re.compile(r"[\w-]++[- ](?:months?|weeks?)(?: fiscal)?(?: periods?)?\send(?:ed)\b", re.IGNORECASE)
_QUARTER_NAMED = re.compile(r"\b(first|second|third|fourth)[- ](?:fiscal )?quarter|\bq([1-4])\b", re.IGNORECASE)
_SIGNED = re.compile(r"Date(?:(?<!\wDate)d?\b| of [Rr]eport[^\n:]{0,45}):?\s(.{6,24})")
_FISCAL_YEAR = re.compile(r"(?:[Ff]iscal|FISCAL|FY) ?(?:[Yy]ear )?(20\d\d)\b")
_BARE_YEAR = re.compile(r"\b(?:in|for|of|during|to|with) (20\d\d)\b")
_ORDINALS = ("first", "second", "third", "fourth")
HEADER_ROWS = 4
A_QUARTER = range(84, 99)  # days


def _dates(text: str) -> list[date]:
    return [
        mention.period.end
        for mention in find_periods(text, Calendar())
        if any(piece.clues[0].day for piece in find_pieces(text) if mention.start <= piece.start < mention.end)
    ]


def _is_annual(form: str | None) -> bool:
    return bool(form and form.startswith(ANNUAL_FORMS + TRANSITION_FORMS))


def period_end_of(source: Source, form: str | None) -> date | None:
    declared = _dates(source.document.cover.get("DocumentPeriodEndDate", ""))
    if declared and form != "8-K":
        return declared[0]
    # A release has no cover, and its opening may speak of any period.
    if form not in (None, "earnings release") and (dates := _dates(_cover_period(source))):
        return dates[0]
    counts = Counter(_column_dates(source))
    # A current report is about an event, and has a period only where it carries results.
    if form != "8-K" or counts:
        phrases = (_ENDED if form == "earnings release" else _DATED).findall(source.text)[:600]
        counts.update(day for text in phrases for day in _dates(text)[:1])
    if form == "earnings release" and (issued := _dateline(source)):
        return _released_period_end(source, counts, issued)
    if form == "earnings release" and (dates := _dates(_cover_period(source))) and _is_latest(dates[0], source):
        return dates[0]
    # Later events and maturities are dated too, but far less often than the report's own period.
    usual = [day for day, count in counts.items() if count >= 0.4 * max(counts.values())]
    return max(usual, default=None)


def _cover_period(source: Source) -> str:
    lines = (line for number, line in enumerate(source.front) if number < 3 or len(line) < _LONGEST_COVER_LINE)
    stated = _COVER_PERIOD.search("\n".join(lines))
    return transition_end(source) or (stated[1] if stated else "")


def _is_latest(day: date, source: Source) -> bool:
    return day >= max(_column_dates(source), default=day)


def _released_period_end(source: Source, counts: Counter[date], issued: date) -> date | None:
    """The quarter before a release's own is recent too, and its balance sheet may be the more often dated."""
    recent = [day for day in counts if 5 < (issued - day).days < 120]
    titled = _titled_period_end(source)
    if not recent:
        return titled
    usual = max(recent, key=counts.__getitem__)
    later = (day for day in (*sorted(recent, key=counts.__getitem__, reverse=True), titled) if day and day < issued)
    return next((day for day in later if (day - usual).days in A_QUARTER), usual)


def _dateline(source: Source) -> date | None:
    """Its first date that is after the period which it opens with. A title may wrap, and a year be mistyped."""
    ended = (day for text in _ENDED.findall("\n".join(source.front)) for day in _dates(text)[:1])
    reported = next(ended, date.min)
    opening = (_ENDED.sub("", line[:150]) for line in source.front)
    return next((day for text in opening for day in _dates(text) if day > reported), None)


def _titled_period_end(source: Source) -> date | None:
    """For a release that names its quarter but prints no date for it."""
    calendar = Calendar(_stated_year_end(source) or 12)
    mentions = (mention for line in source.front for mention in find_periods(line[:200], calendar))
    return next((mention.period.end for mention in mentions if mention.kind == "span"), None)


def _column_dates(source: Source) -> Iterator[date]:
    """The dates over the columns of tables, where a day is often printed once above several years."""
    for block in [block for block in source.document.blocks if block.rows][:150]:
        if any(row and "thereafter" in row[0].text.lower() for row in block.rows):
            continue
        texts = [cell.text for row in block.rows[:HEADER_ROWS] for cell in row if cell.left or len(row) == 1]
        whole = {day for text in texts for day in _dates(text)}
        days = [piece.clues[0] for text in texts for piece in find_pieces(text) if piece.clues[0].day]
        years = [int(text) for text in texts if re.fullmatch(r"(19|20)\d\d", text)]
        if not whole and days and years and (end := days[0].over(Clue(max(years))).end(Calendar())):
            whole = {end}
        yield from whole


def filing_date(source: Source, form: str | None, period_end: date | None) -> date | None:
    """The latest date of a signature, or a release's dateline."""
    if declared := source.document.cover.get("FilingDate"):
        return next(iter(_dates(declared)), None)
    if form is None:
        return None
    signed = [day for text in _SIGNED.findall(source.text) for day in _dates(text)[:1]]
    signatures = source.text.rfind("duly caused this")
    signed += _dates(source.text[signatures : signatures + 600]) if signatures >= 0 else []
    if form in ("earnings release", "8-K") and (issued := _dateline(source)):
        signed = [issued]
    if period_end is None:
        return max(signed, default=None)
    return max((day for day in signed if 0 < (day - period_end).days < 366), default=None)


def calendar_of(source: Source, form: str | None, period_end: date | None) -> Calendar:
    shown = _last_month(source, form, period_end)
    month = shown or _likeliest_month(source, form, period_end)
    return Calendar(month, _name_offset(source, form, month, period_end), assumed=not shown)


def _last_month(source: Source, form: str | None, period_end: date | None) -> int | None:
    if period_end and _is_annual(form):
        return nearest_month_end(period_end).month
    if declared := re.fullmatch(r"--(\d\d)-(\d\d)", source.document.cover.get("CurrentFiscalYearEndDate", "")):
        return _nearest_month(int(declared[1]), int(declared[2]))
    if period_end and (year_to_date := _year_to_date(source, period_end)):
        return nearest_month_end(period_end - timedelta(year_to_date.days)).month
    if stated := _stated_year_end(source):
        return stated
    if period_end is None or _is_loose_page(source, form):
        return None
    # The balance sheet of a first quarter stands beside the one at the year's end.
    opening = [day for day in _column_dates(source) if 60 < (period_end - day).days < 300]
    named = _QUARTER_NAMED.search("\n".join(source.front))
    if opening and not (named and form == "earnings release"):  # a release may print every recent quarter's
        return nearest_month_end(Counter(opening).most_common(1)[0][0]).month
    if named:
        quarter = int(named[2]) if named[2] else _ORDINALS.index(named[1].lower()) + 1
        return (nearest_month_end(period_end).month - 3 * quarter - 1) % 12 + 1
    return None


def _likeliest_month(source: Source, form: str | None, period_end: date | None) -> int:
    """For a document that does not show when its year ends."""
    if period_end is None:
        return _month_in(" ".join(_DATED.findall(source.text)[:3])) or 12
    month = nearest_month_end(period_end).month
    if _is_loose_page(source, form):
        is_the_only = source.document.correction.period_end or len({day.month for day in _column_dates(source)}) == 1
        return month if is_the_only else 12
    return 12 if month % 3 == 0 else (month - 4) % 12 + 1


def _is_loose_page(source: Source, form: str | None) -> bool:
    return form is None and not _LENGTH_ENDED.search(source.text)


def _stated_year_end(source: Source) -> int | None:
    months = Counter(filter(None, map(_month_in, _YEAR_END.findall(source.text)[:200])))
    return months.most_common(1)[0][0] if months else None


def _nearest_month(month: int, day: int | None) -> int:
    return month if day is None or day > 15 else (month - 2) % 12 + 1


def _month_in(text: str) -> int | None:
    """The month end nearest to the day that a text opens with, or names as in "the Sunday nearest January 31"."""
    clue = next((piece.clues[0] for piece in find_pieces(text) if piece.clues[0].month), None)
    if clue and clue.month:
        return _nearest_month(clue.month, clue.day)
    last = re.search(r"last \w+ (?:of|in) ([A-Z][a-z]+)", text)
    return _month_in(f"{last[1]} 28") if last else None


def _year_to_date(source: Source, period_end: date) -> Period | None:
    """The six or nine months that an interim report covers. A report on a whole year has neither in much use."""
    lengths = Counter(
        clue.ending(period_end, Calendar())
        for text in _LENGTH_ENDED.findall(source.text)
        for piece in find_pieces(text)
        for clue in piece.clues
    )
    interim = [(count, period) for period, count in lengths.items() if 150 < period.days < 300]
    count, period = max(interim, key=lambda pair: pair[0], default=(0, None))
    return period if count >= 0.2 * max(lengths.values(), default=0) else None


def _name_offset(source: Source, form: str | None, last_month: int, period_end: date | None) -> int:
    """-1 where the company names a year for the calendar year that it starts in."""
    if period_end is None or last_month > 6:
        return 0
    year = Calendar(last_month).nearest_quarter_end(period_end).year
    named = Counter(map(int, _FISCAL_YEAR.findall(source.text)))
    if not named[year] + named[year - 1]:
        if (focus := source.document.cover.get("DocumentFiscalYearFocus")) or last_month > 2:
            return -1 if focus == str(year - 1) else 0
        named = Counter(map(int, _BARE_YEAR.findall(source.text)))
    # Early in a year, a report speaks more of the last one, and few name a year for its start unless it ends early.
    seldom = 0.5 if last_month <= 2 or _is_annual(form) else 0.15
    return -1 if named[year] < seldom * named[year - 1] else 0
