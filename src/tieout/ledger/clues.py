"""The pieces that periods are written in: a length, a quarter, a day of a month, a year."""

import re
from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from tieout.core.period import Calendar, Period, Span, month_end
from tieout.ledger.wordlists import word_list

_MONTH_NAMES = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_SMALL = word_list("small_numbers")[1:]
_COUNTS = {word: n for n, word in enumerate(_SMALL, 1)} | {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_ORDINALS = {"first": 1, "1st": 1, "second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4}

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
_DAY = r"(?:3[01]|[12]\d|0?[1-9])"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_COUNT = rf"(?:\d\d?|(?:twenty|thirty|forty|fifty)(?:[- ](?:{'|'.join(_SMALL)}))?|{'|'.join(_SMALL)})"
_ORDINAL = r"(?:first|second|third|fourth|1st|2nd|3rd|4th)"
_AND = r"(?:,? and |, | or |/)"
_ENDED = r"(?= ?,? ?(?:periods? )?(?:end(?:ed|ing)\b|to \d|to (?:jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)))"
_NOT_AN_AMOUNT = r"(?!\d|[.,]\d{1,3}(?!\d)|%| (?:m|b|tr)illion| thousand)"
_FIRST_LETTERS = "['’]\\d q h[12a] f y ja ma[ry] ap ju au se oc no de mo on tw th[ir] ten si ei ni el"
_PATTERNS = {
    "iso": rf"{_YEAR}[-/.]\d\d?[-/.]\d\d?(?!\d)",
    "numeric": rf"(?:\d\d?[-/.]\d\d?[-/.]{_YEAR}|\d\d?/\d\d?/\d\d|\d\d\.\d\d\.\d\d)(?![\d/])",
    "dashed": rf"(?:{_DAY}-)?{_MONTH}-(?:{_YEAR}|\d\d)(?!\d)",
    "day": rf"{_DAY}(?:st|nd|rd|th|\.)? ?(?:of )?{_MONTH}\.?(?! {_DAY}\b)"
    rf"|{_MONTH} ?\.? ?{_DAY}(?:st|nd|rd|th)?(?:(?!\d)|(?={_YEAR}\b))",
    "month": rf"{_MONTH}\.?(?=,? (?:of )?{_YEAR})|(?:(?<=ended )|(?<=as of )){_MONTH}"
    rf"|(?:^|(?<=^\d{{4}} )){_MONTH}\.?$",
    "numeric_month": rf"^(?:{_YEAR}[-/](?:0[1-9]|1[0-2])|(?:0?[1-9]|1[0-2])/{_YEAR})$",
    "quarter": rf"(?:q[1-4]|[1-4]q|h[12]|[12]h|9m(?= ?(?:fy|{_YEAR})))(?: ?['’]\d\d|-?\d\d)?(?:\b|(?=fy|{_YEAR}))"
    rf"|(?:{_ORDINAL}{_AND}){{0,3}}{_ORDINAL}[- ](?:fiscal )?(?:quarters?|qtr\.?|half(?:[- ]year)?)(?![a-z])"
    r"|quarter [1-4]\b",
    "opening": r"first (?:fiscal )?(?:two|three|six|nine|[369]) (?:fiscal )?(?:months|quarters)"
    rf"|(?<!last )(?<!final )(?<!remaining )(?:six|nine) months(?= (?:of |in )?(?:fiscal |fy ?)?{_YEAR})",
    "length": rf"(?:{_COUNT}-?(?: months?| weeks?)?{_AND}){{0,2}}"
    rf"{_COUNT}[- ]{{0,2}}(?:fiscal )?(?:months?|weeks?|mos|quarters(?= end))\b",
    "days": r"\d{1,3}[- ]days?(?= (?:period )?ended)",
    "named": rf"(?:(?:fiscal|financial|full|half)[- ])?(?:years?|quarters?|months?){_ENDED}"
    r"|half[- ]year|(?:fiscal )?year[- ]to[- ]date|ytd\b",
    "split": rf"(?:(?:fiscal|financial) (?:year )?|fy ?)?{_YEAR}[-/–]\d\d(?![\d/])",
    "fiscal": rf"(?:(?:(?:fiscal|financial|full)[- ](?:years? )?|fye? ?|f){_YEAR}|(?:fiscal |fy ?|f)['’]?\d\d)(?!\d)",
    "short": r"['’]\d\d(?![\w'’])",
    "year": rf"(?<!\$ ){_YEAR}{_NOT_AN_AMOUNT}",
}
_PIECE = re.compile(
    # The look-ahead spares most words the long list of alternatives.
    rf"(?<![\w$£€¥])(?=\d|{'|'.join(_FIRST_LETTERS.split())})(?<!\d\.)(?<!\d,(?!{_YEAR}))"
    rf"(?:{'|'.join(f'(?P<{kind}>{pattern})' for kind, pattern in _PATTERNS.items())})"
)
# A year that is printed hard against the piece before it, as in "Q3FY24" or "December 312008".
_JOINED_YEAR = re.compile(rf"(?:fy)?{_YEAR}\b|fy\d\d\b")
_HAS_CLUE = re.compile(rf"\d|month|week|year|quarter|qtr|half|ytd|^{_MONTH}")


class Clue(NamedTuple):
    """What some words say about a period. Headers and phrases add several up to a whole one."""

    year: int | None = None
    month: int | None = None
    day: int | None = None
    months: int | None = None  # its length
    weeks: int | None = None
    quarter: int | None = None  # the fiscal quarter that it ends with
    to_date: bool = False  # it runs from the start of the fiscal year
    since: tuple[int | None, int, int] | None = None  # the year, month and day that it starts on
    days: int | None = None

    @property
    def has_length(self) -> bool:
        return bool(self.months or self.weeks or self.days or self.to_date or self.since)

    def over(self, other: "Clue") -> "Clue":
        """This clue, with whatever it leaves open taken from another."""
        if not any(self) or not any(other):
            return self if any(self) else other
        day = self if self.month or (self.quarter and other.months == 12) else other
        length = self if self.has_length else other
        quarter = self.quarter or (None if self.month else other.quarter)
        return length._replace(year=self.year or other.year, month=day.month, day=day.day, quarter=quarter)

    def end(self, calendar: Calendar) -> date | None:
        if self.year is None:
            return None
        if self.month:
            last = month_end(self.year, self.month)
            return last.replace(day=min(self.day or 31, last.day))
        return calendar.period(Span.of(self.year, self.quarter or 4)).end

    def period(self, calendar: Calendar) -> Period | None:
        """A bare year is the fiscal year, and a bare date is a balance."""
        end = self.end(calendar)
        return self.ending(end, calendar) if end else None

    def ending(self, end: date, calendar: Calendar) -> Period:
        if self.since:
            year, month, day = self.since
            latest = end.year - ((month, day) > (end.month, end.day))
            year = min(year or latest, latest)
            return Period(date(year, month, min(day, month_end(year, month).day)), end)
        if self.days:
            return Period(end - timedelta(self.days - 1), end)
        if self.weeks:
            return Period.of_weeks(self.weeks, end)
        if self.months:
            return Period.of_months(self.months, end)
        if self.to_date:
            return Period.of_months(3 * calendar.nearest_quarter_end(end).quarter, end)
        return Period(None, end) if self.month else Period.of_months(12, end)


@dataclass(frozen=True, slots=True)
class Piece:
    """A clue where it is printed. "Three and six months" is one piece with two clues."""

    clues: tuple[Clue, ...]
    start: int
    end: int


@lru_cache(maxsize=8192)
def find_pieces(text: str) -> tuple[Piece, ...]:
    plain = _plain(text)
    if not _HAS_CLUE.search(plain):
        return ()
    pieces = []
    for match in _PIECE.finditer(plain):
        kind = match.lastgroup or ""
        if clues := _clues(kind, match[0]):
            pieces.append(Piece(clues, *match.span()))
        if kind in ("day", "quarter") and match[0][-1] not in ". " and (year := _JOINED_YEAR.match(plain, match.end())):
            pieces.append(Piece(_clues("year", year[0]), *year.span()))
    return tuple(pieces)


def _plain(text: str) -> str:
    """Lowering the bytes keeps every offset, which lowering the text does not."""
    lower = text.encode(errors="replace").lower().decode()
    return lower.replace("\xa0", " ").replace("\n", " ").replace("\u2011", "-")


@lru_cache(maxsize=4096)
def _clues(kind: str, text: str) -> tuple[Clue, ...]:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    match kind:
        case "iso":
            return _valid_dates(Clue(numbers[0], numbers[1], numbers[2]))
        case "numeric":
            return _numeric_date(numbers, day_first="/" not in text)
        case "dashed" if len(numbers) == 1 and numbers[0] == month_end(2001, _month_in(text)).day:
            return (Clue(month=_month_in(text), day=numbers[0]),)
        case "dashed":
            return (Clue(_full_year(numbers[-1]), _month_in(text), numbers[0] if len(numbers) > 1 else None),)
        case "day" | "month":
            return (Clue(month=_month_in(text), day=numbers[0] if numbers else None),)
        case "numeric_month":
            month, year = sorted(numbers)
            return (Clue(year + 1) if numbers[1] == (year + 1) % 100 else Clue(year, month),)  # "2011-12" is a year
        case "quarter":
            return _quarters(text)
        case "opening":
            months = _counts(text)[0] * (3 if "quarters" in text else 1)
            return (Clue(months=months, quarter=months // 3),) if months in (3, 6, 9) else ()
        case "length" if "week" in text:
            return tuple(Clue(weeks=count) for count in _counts(text) if count)
        case "length":
            return tuple(Clue(months=count * (3 if "quarters" in text else 1)) for count in _counts(text) if count)
        case "days":
            return (Clue(days=numbers[0]),)
        case "named" if "date" in text or text == "ytd":
            return (Clue(to_date=True),)
        case "named":
            return (Clue(months=6 if "half" in text else 3 if "quarter" in text else 1 if "month" in text else 12),)
        case "split":
            follows = numbers[1] % 100 == (numbers[0] + 1) % 100
            return (Clue(numbers[0] + 1),) if follows else ()
    return (Clue(_full_year(numbers[0])),)


def _full_year(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _month_in(text: str) -> int:
    return next(number for number, name in enumerate(_MONTH_NAMES, 1) if name in text)


def _counts(text: str) -> list[int]:
    return [
        int(count) if count.isdigit() else sum(_COUNTS[word] for word in re.split("[- ]", count))
        for count in re.findall(rf"\b{_COUNT}(?=\b|mo|we)", text)
    ]


def _quarters(text: str) -> tuple[Clue, ...]:
    if short := re.fullmatch(r"(?:(?:[qh]|quarter )(\d)|(\d)[qhm])\D*(\d\d)?", text):
        number, year = int(short[1] or short[2]), _full_year(int(short[3])) if short[3] else None
        if number == 9:
            return (Clue(year, months=9, quarter=3),)
        size = 2 if "h" in text else 1
        return (Clue(year, months=3 * size, quarter=number * size),)
    size = 2 if "half" in text else 1
    numbers = (_ORDINALS[word] * size for word in re.findall(_ORDINAL, text))
    return tuple(Clue(months=3 * size, quarter=number) for number in numbers if number <= 4)


def _valid_dates(*clues: Clue) -> tuple[Clue, ...]:
    return tuple(
        clue
        for clue in clues
        if clue.year and clue.month and clue.day and clue.month <= 12
        if clue.day <= month_end(clue.year, clue.month).day
    )


def _numeric_date(numbers: list[int], day_first: bool) -> tuple[Clue, ...]:
    """Where both orders make a date, slashes are read the American way and dots the European way."""
    first, second, year = numbers[0], numbers[1], _full_year(numbers[2])
    american, european = Clue(year, first, second), Clue(year, second, first)
    return _valid_dates(*((european, american) if day_first else (american, european)))[:1]
