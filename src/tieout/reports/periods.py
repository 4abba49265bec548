"""The periods of a table: as users write them, and as each company's calendar dates them."""

import re
from calendar import month_name
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.errors import InputError
from tieout.core.metric_table import TableColumn
from tieout.core.period import Period, Span, month_end
from tieout.language.periods import When, complete, find_whens

MOST_PERIODS = 40
USUAL_YEARS = 3
_RECENT = re.compile(r"(?:last|past|latest) ([1-9]\d{0,2}) (year|quarter)s?", re.I)
_RANGE = re.compile(r"\.{2,}|…|:| (?:to|through) |(?:(?<=\d{4})|(?<=[A-Z]\d\d)) ?[-–] ?(?=[FQH]\w|\dQ|\d{4})", re.I)
_YEAR_FIRST = re.compile(r"(?:FY)? ?(\d{4}|(?<=FY)\d\d)[ -]?([QH]\d)", re.I)
_PART_FIRST = re.compile(r"([QH]\d|\d[QH]|9M)[ -]?(?:FY)? ?['’]?(\d{4}|\d\d)", re.I)


@dataclass(frozen=True, slots=True)
class Run:
    """One period, a range of them, or the last few."""

    text: str
    whens: tuple[When, ...] = ()
    count: int = 0
    quarters: int = 4  # the length of each of the last few


def read_periods(periods: str | Sequence[str] | None) -> list[Run]:
    if periods is None:
        return []
    items = [
        " ".join(item.split())
        for each in ([periods] if isinstance(periods, str) else periods)
        for item in re.split("[,;]", each)
    ]
    if not any(items):
        raise InputError("The periods are empty: give some, such as FY2022..FY2024, or leave them out.")
    return [_run(item) for item in items if item]


def spans_of(runs: Sequence[Run], books: Books) -> list[Span]:
    """In the order asked. By default, the last few fiscal years that the filings reach."""
    spans = [span for run in runs for span in _spans(run, books)] if runs else _usual(books)
    if len(set(spans)) > MOST_PERIODS:
        raise InputError(f"That is over {MOST_PERIODS} periods: ask for fewer.")
    return list(dict.fromkeys(spans))


def quarters_in(spans: Sequence[Span]) -> list[Span]:
    quarters = (Span(span.last - back, 1) for span in spans for back in reversed(range(span.quarters or 1)))
    return list(dict.fromkeys(quarters))


def latest_printed(books: Books) -> list[Span]:
    """The last year and the last quarter that the filings' statements print."""
    printed = [span for line in _main_lines(books) for span in line.by_span if books.reaches(span)]
    lengths = ([span for span in printed if span.quarters == quarters] for quarters in (4, 1))
    return [max(spans) for spans in lengths if spans]


def is_reported(span: Span, books: Books) -> bool:
    return any(line.at(span) for line in _main_lines(books))


def column_of(span: Span, books: Books) -> TableColumn:
    start = _last_day(span.earlier(span.quarters), books) + timedelta(days=1)
    return TableColumn(period=label_of(span), start=start, end=_last_day(span, books))


def calendar_of(books: Books) -> str:
    calendar = books.calendar
    month = month_name[calendar.last_month]
    ends = [fact.end for line in _dating_lines(books) for fact in line.facts if fact.end]
    is_in_weeks = any(
        end != month_end(end.year, end.month) for end in ends if end.month - calendar.last_month in (0, 1, -11)
    )
    when = f"near the end of {month} (52 or 53 weeks)" if is_in_weeks else f"in {month}"
    return f"Fiscal year ends {when}{', and is named for the year in which it starts' if calendar.name_offset else ''}"


def _main_lines(books: Books) -> list[Item]:
    return [books.lines[name] for name in ("revenue", "net_income") if name in books.lines]


def _dating_lines(books: Books) -> list[Item]:
    return [*_main_lines(books), *filter(None, [books.lines.get("total_assets")])]


def _run(text: str) -> Run:
    if recent := _RECENT.fullmatch(text):
        return Run(text, count=int(recent[1]), quarters=4 if recent[2].lower() == "year" else 1)
    ends = [_when(end.strip()) for end in _RANGE.split(text)]
    if not all(ends) or len(ends) > 2:
        raise InputError(
            f"{text!r} is not a period: write FY2024, Q1FY2024, H1FY2024, TTM, "
            "a range such as FY2022..FY2024, or 'last 4 quarters'."
        )
    whens = list(filter(None, ends))
    return Run(
        text, tuple(complete(whens) if any(when.clue.quarter and not when.clue.year for when in whens) else whens)
    )


def _when(text: str) -> When | None:
    """The whole text must be one period."""
    if spelled := _YEAR_FIRST.fullmatch(text):
        text = f"{spelled[2]} FY{spelled[1]}"
    elif spelled := _PART_FIRST.fullmatch(text):
        text = f"{spelled[1]} FY{spelled[2]}"
    match find_whens(text):
        case [(0, end, when)] if end == len(text) and not (when.years or when.back):
            return when if when.is_anchored or when.trailing or when.clue.to_date else None
    return None


def _spans(run: Run, books: Books) -> list[Span]:
    if run.count:
        return _recent(run.count, run.quarters, books)
    first, last = (_span(when, run, books) for when in (run.whens[0], run.whens[-1]))
    if first.quarters != last.quarters:
        raise InputError(f"{run.text} joins periods of different lengths: give two years, or two quarters.")
    is_trailing = run.whens[0].trailing
    step = 1 if is_trailing else 4 if first.quarters == 3 else first.quarters
    way = 1 if last >= first else -1
    return [Span(end, first.quarters) for end in range(first.last, last.last + way, step * way)]


def _span(when: When, run: Run, books: Books) -> Span:
    spans = when.spans(books.calendar, books.latest)
    day = when.day(books.calendar)
    if not spans:
        raise InputError(f"{run.text} is no run of whole quarters that {books.company or 'the document'} reports.")
    if day and books.calendar.span(Period(None, day)) is None:
        raise InputError(f"No fiscal quarter of {books.company or 'the document'} ends at {run.text}: name a quarter.")
    return spans[0]


def _recent(count: int, quarters: int, books: Books) -> list[Span]:
    if books.latest is None:
        raise InputError(f"The filings of {books.company or 'the document'} have no dated figures to make a table of.")
    last = books.latest.last - (books.latest.quarter % 4 if quarters == 4 else 0)
    return [Span(last - quarters * back, quarters) for back in reversed(range(count))]


def _usual(books: Books) -> list[Span]:
    """Those of the last few years that are reported. With quarterly reports alone, the quarter and a year before."""
    printed = {span for series in books.lines.values() for span in series.by_span}
    years = [span for span in _recent(USUAL_YEARS, 4, books) if span in printed]
    return years or [span for span in _recent(5, 1, books) if span in printed] or _recent(1, 4, books)


def label_of(span: Span) -> str:
    year = f"FY{span.year}"
    match span.quarters, span.quarter:
        case 4, 4:
            return year
        case 1, _:
            return f"Q{span.quarter} {year}"
        case 2, 2 | 4:
            return f"H{span.quarter // 2} {year}"
        case 3, 3:
            return f"9M {year}"
    return f"{'TTM' if span.quarters == 4 else f'{3 * span.quarters}M to'} Q{span.quarter} {year}"


def _last_day(span: Span, books: Books) -> date:
    """As the statements date it, or else as the calendar does."""
    return next(_printed_ends(span, books), books.calendar.period(span.closing).end)


def _printed_ends(span: Span, books: Books) -> Iterator[date]:
    dated = [(each, facts[0]) for line in _dating_lines(books) for each, facts in line.by_span.items()]
    yield from (fact.end for each, fact in dated if each.last == span.last and fact.end)
    yield from (f.start - timedelta(days=1) for each, f in dated if f.start and each.last - each.quarters == span.last)
