"""The periods that a question names, in full or in an analyst's shorthand."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from tieout.core.period import Calendar, Period, Span
from tieout.ledger.clues import Clue, find_pieces

_NO_CLUE = Clue()
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "ten": 10}
_COUNT = rf"(?P<count>\d|{'|'.join(_COUNTS)})"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(?P<month>jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?"
_LATEST = r"(?:latest|most recent(?:ly)?|last|past|this|current)(?: (?:reported|full|fiscal|completed|available))*"
_BACK = r"(?:earlier|before|ago|prior|back)"
# After these, "last year" is the year before the one asked, and not the latest.
_NOT_COMPARED = "".join(rf"(?<!\b{word} )" for word in "on vs versus than from against quarter period".split())
_SHORTHAND = {
    "trailing": r"ltm|ttm|(?:trailing|last|past|rolling)[- ]"
    r"(?:(?:twelve|12)[- ]?(?:months?|mo?)|(?:four|4)[- ]quarters?)",
    "years": rf"(?:(?:last|past|latest) )?{_COUNT}[- ](?:(?:fiscal|full) )*(?:years?|yrs?)"
    rf"(?! {_BACK})",
    "back": rf"{_COUNT} years {_BACK}",
    "go_back": rf"(?<=go )back {_COUNT} years",
    "year_back": r"(?:(?:one|a) (?:more |further )?|another )year (?:further )?back",
    "going_into": r"(?:going|heading|coming) into (?:fy ?|fiscal )?(?P<year>(?:20)?\d\d)",
    "year_end": r"(?:f?ye|eoy) ?['’]?(?P<year>(?:20)?\d\d)",
    "calendar": r"(?:calendar(?: year)?|cy) ?['’]?(?P<year>(?:20)?\d\d)",
    "fiscal_quarter": r"f(?:(?P<before>[1-4])q|q(?P<after>[1-4])) ?['’]?(?P<year>\d\d)",
    "nine_months": r"9m ?['’]?(?P<year>\d\d)?",
    "spaced": r"(?:q(?P<before>[1-4])|(?P<after>[1-4])q) (?P<year>[12]\d)(?![\d%.,]\d)",
    "apostrophe": r"(?<=['’])(?P<year>\d\d)",
    "month": rf"{_MONTH}(?: ['’](?P<year>\d\d)|(?=[- ](?:quarter|qtr)))",
    "late_half": r"(?:back|latter) half|(?:last|final) six months(?= of)",
    "late_quarter": r"(?:last|final) (?:quarter|three months)(?= of)",
    "midyear": r"mid-?year|mid(?=[- ]20\d\d)",
    "months": rf"(?P<first>{'|'.join(_MONTHS)})[a-z]* ?(?:-|–|to|through) ?{_MONTH}",
    "next": r"(?:next|following) (?P<step>quarter|year)",
    "after": r"(?P<step>quarter|year) after(?: that)?(?=\W*$)",
    "latest_quarter": rf"{_LATEST} (?:quarter|qtr|q)|mrq",
    "latest_year": rf"{_NOT_COMPARED}{_LATEST} (?:year|fy)",
    "quarter": r"(?<!per )(?<!each )(?<!same )(?<!average )quarter(?:ly)?(?![- ](?:end\b|over|on|before))|qtr",
    "year": r"full[- ]year|whole year|fy(?= end)",
    "single_month": r"month of",
    "half": r"(?<=the )half(?![- ]year)",
    "latest": r"latest|most recent|right now|currently|today",
}
_PATTERNS = {kind: re.compile(rf"(?<!\w)(?:{pattern})(?!\w)", re.I | re.ASCII) for kind, pattern in _SHORTHAND.items()}
_JOINT = re.compile(
    r"(?:[\s,()'’-]|\b(?:of|in|for|the|on|at|as|its|that|fiscal|calendar|year|period|end\w*)\b)*+", re.I
)
_RANGE = re.compile(r" ?(?:-|–|—|to|through|thru|until) ?", re.I)
_NEGATED = re.compile(r"\b(?:not|rather than|instead of)(?: the)? $", re.I)
_SHORT_RANGE = re.compile(r"\b(?:fy ?)?(?P<first>(?:20)?\d\d)[-–](?P<last>\d\d)\b(?![-/])", re.I)


@dataclass(frozen=True, slots=True)
class When:
    """A period as asked, before a fiscal calendar gives it dates."""

    clue: Clue = _NO_CLUE
    latest: bool = False
    years: int = 0  # as in "the last three years"
    back: int = 0  # in quarters, as in "two years earlier"
    trailing: bool = False
    ends_range: bool = False  # it follows "to" or "through" after another period

    @property
    def is_anchored(self) -> bool:
        return bool(self.clue.year or self.clue.month or self.clue.quarter or self.latest)

    def joined(self, other: "When") -> "When | None":
        """Both together, unless they disagree."""
        ours, theirs = self.clue, other.clue
        if (
            self.years
            or other.years
            or self.back
            or other.back
            or (ours.year and theirs.year and not (ours.month or theirs.month))
        ):
            return None
        if (ours.month and theirs.month) or (ours.quarter and theirs.quarter):
            return None
        lead, rest = (other, self) if other.trailing or (theirs.month and not self.trailing) else (self, other)
        clue = lead.clue.over(rest.clue)._replace(quarter=ours.quarter or theirs.quarter)
        if theirs.to_date or ours.to_date:
            clue = clue._replace(months=None, to_date=True)
        if dated := next((each for each in (ours, theirs) if each.month and each.year), None):
            clue = clue._replace(year=dated.year)
        return replace(self, clue=clue, latest=self.latest or other.latest, trailing=self.trailing or other.trailing)

    def earlier(self, quarters: int) -> "When":
        if self.clue.year and not quarters % 4:
            return replace(self, clue=self.clue._replace(year=self.clue.year - quarters // 4))
        return replace(self, back=self.back + quarters)

    def day(self, calendar: Calendar) -> date | None:
        return self.clue.end(calendar) if self.clue.month else None

    def spans(self, calendar: Calendar, latest: Span | None) -> list[Span]:
        """What it may mean, likeliest first. Each also stands for the balance at its end."""
        clue = self.clue
        length = round(clue.months / 3) if clue.months else round(clue.weeks / 13) if clue.weeks else None
        closing = self._closing(calendar, latest, length)
        if closing is None or length == 0:
            return []
        closing = closing.earlier(self.back)
        if clue.to_date or length:
            return [Span(closing.last, length or closing.quarter)]
        if closing.quarter == 4:
            return [Span(closing.last, 4)]
        partial = list(dict.fromkeys([Span(closing.last, 1), Span(closing.last, closing.quarter)]))
        if clue.month:
            return partial
        return [*partial, Span.of(closing.year - 1)] if self.latest else [Span.of(closing.year - 1), *partial]

    def _closing(self, calendar: Calendar, latest: Span | None, length: int | None) -> Span | None:
        clue = self.clue
        if clue.year and (clue.month or clue.quarter):
            end = clue.end(calendar)
            return calendar.nearest_quarter_end(end) if end else None
        if clue.year:
            running = latest and latest.year == clue.year and (clue.to_date or self.trailing)
            return latest if running else Span.of(clue.year, length if length in (2, 3) else 4)
        if latest is None:
            return None
        recent = [latest.earlier(back) for back in range(4)]
        if clue.month:
            day = calendar.period(latest).end.replace(month=clue.month, day=min(clue.day or 28, 28))
            return next(span for span in recent if span.quarter == calendar.nearest_quarter_end(day).quarter)
        if quarter := clue.quarter or (length if length in (2, 3, 4) and not self.trailing else None):
            return next(span for span in recent if span.quarter == quarter)
        return latest


def find_whens(text: str) -> list[tuple[int, int, When]]:
    """Each period with its offsets. Neighbouring pieces, such as "Q2" and "fiscal 2025", are one.

    A period that the question rules out, as in "not year to date", says nothing.
    """
    found: list[tuple[int, int, When]] = []
    for start, end, when in _pieces(text):
        gap = text[found[-1][1] : start] if found else "."
        if _JOINT.fullmatch(gap) and (joined := found[-1][2].joined(when)):
            found[-1] = found[-1][0], end, joined
        else:
            found.append((start, end, replace(when, ends_range=when.ends_range or bool(_RANGE.fullmatch(gap)))))
    return [(start, end, When() if _NEGATED.search(text, 0, start) else when) for start, end, when in found]


def complete(whens: Sequence[When]) -> list[When]:
    """Share out what one phrase says for all: "LTM ... to June 2025", "Q2 2025 versus 2024", "Q1 and Q2 2025"."""
    anchored = [when for when in whens if when.is_anchored]
    lengths = [when for when in whens if not when.is_anchored and when.clue.has_length]
    completed = []
    for when in whens:
        clue = when.clue
        if when.is_anchored and lengths and (lengths[0].trailing or lengths[0].clue.to_date or not clue.has_length):
            when = when.joined(lengths[0]) or when
        elif when in lengths and anchored:
            when = anchored[0].joined(when) or anchored[0]
        elif when.back > 0 and not when.is_anchored and anchored:
            when = anchored[0].earlier(when.back)
        if not clue.year and (clue.quarter or clue.month):
            year = next((other.clue.year for other in anchored if other.clue.year), None)
            when = replace(when, clue=when.clue._replace(year=year))
        completed.append(when)
    # In "Q2 sales in 2025" the year is the quarter's, and no period of its own.
    borrowers = [new for old, new in zip(whens, completed, strict=True) if new.clue.year and not old.clue.year]
    years = [when for when in anchored if when.clue == Clue(when.clue.year)]
    if len(borrowers) != 1 or len(years) != len(anchored) - 1:
        return completed
    return [replace(w, clue=borrowers[0].clue._replace(year=w.clue.year)) if w in years else w for w in completed]


def covers(span: Span, period: Period, calendar: Calendar) -> bool:
    """Whether a date or a short period falls within the span."""
    whole = calendar.period(Span(span.last, span.quarters or 1))
    return whole.start is not None and whole.start <= (period.start or period.end) and period.end <= whole.end


def _pieces(text: str) -> list[tuple[int, int, When]]:
    pieces = [*_short_ranges(text), *_shorthand(text)]
    pieces += [(piece.start, piece.end, When(clue)) for piece in find_pieces(text) for clue in piece.clues]
    kept: list[tuple[int, int, When]] = []
    for piece in sorted(pieces, key=lambda piece: (piece[0], -piece[1])):
        if not kept or piece[0] >= kept[-1][1]:
            kept.append(piece)
    return kept


def _short_ranges(text: str) -> Iterator[tuple[int, int, When]]:
    """ "2022-24" is three years, while "2021-22" is left to be read as one."""
    for match in _SHORT_RANGE.finditer(text):
        first, last = _year(match["first"]), _year(match["last"])
        if 1 < last - first < 20 and (len(match["first"]) == 4 or match[0][0].isalpha()):
            yield match.start(), match.end("first"), When(Clue(first))
            yield match.start("last"), match.end(), When(Clue(last), ends_range=True)


def _shorthand(text: str) -> Iterator[tuple[int, int, When]]:
    for kind, pattern in _PATTERNS.items():
        for match in pattern.finditer(text):
            yield match.start(), match.end(), _when(kind, match.groupdict())


def _when(kind: str, parts: dict[str, str | None]) -> When:
    year = _year(digits) if (digits := parts.get("year")) else None
    count = (_COUNTS.get(word.lower()) or int(word)) if (word := parts.get("count")) else 0
    match kind:
        case "trailing":
            return When(Clue(months=12), trailing=True)
        case "years":
            return When(years=count)
        case "back" | "go_back" | "year_back":
            return When(back=4 * (count or 1))
        case "going_into":
            return When(Clue((year or 0) - 1))
        case "fiscal_quarter" | "spaced":
            return When(Clue(year, months=3, quarter=int(parts["before"] or parts["after"] or 0)))
        case "nine_months":
            return When(Clue(year, months=9, quarter=3))
        case "late_half" | "late_quarter":
            return When(Clue(months=6 if kind == "late_half" else 3, quarter=4))
        case "calendar":
            return When(Clue(year, 12, 31, months=12))
        case "midyear":
            return When(Clue(month=6))
        case "next" | "after":
            return When(back=-1 if (parts["step"] or "").lower() == "quarter" else -4)
        case "months":
            first, last = (_MONTHS.index((parts[end] or "").lower()) + 1 for end in ("first", "month"))
            return When(Clue(month=last, months=(last - first) % 12 + 1))
        case "month":
            return When(Clue(year, _MONTHS.index((parts["month"] or "").lower()) + 1))
    months = {"single_month": 1, "quarter": 3, "half": 6, "year": 12}.get(kind.removeprefix("latest_"))
    return When(Clue(year, months=months), latest=kind.startswith("latest"))


def _year(digits: str) -> int:
    return int(digits) if len(digits) == 4 else 2000 + int(digits)
