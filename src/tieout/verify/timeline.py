"""The periods that each figure may be for, carried from the question and from one statement to the next."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.language.periods import When, find_whens
from tieout.verify.statements import Clause, Statement
from tieout.verify.wording import any_of, pattern

_YEAR_BEFORE, _QUARTER_BEFORE = pattern("year_before"), pattern("quarter_before")
_COMPARISON, _WHOLE_YEAR = pattern("comparison"), re.compile(r"\bthe year\b(?![- ](?:before|earlier|ago|to))")
_COMPARED = re.compile(rf"{any_of('comparison')} (?:(?:in|at|the|end|of|its|same|that)\b ?)*$", re.I)
_SAME_PART = re.compile(r"\b(?:same|corresponding|comparable) (?:quarter|period)(?= (?:of|in) )", re.I)
_NO_PERIOD = re.compile(
    rf"\b(?:a|one|three)[- ]quarters?\b(?= of| from)|\bquarterly\b|\blast (?:fiscal )?year\b|{_SAME_PART.pattern}", re.I
)
_REMARK = re.compile(rf"{any_of('remark', 'cause')}|, which\b|[:(]", re.I)
_CONTRAST, _FORECAST = re.compile(r";|,? (?:(?:al)?though|while|whereas|but)\b"), pattern("forecast")


@dataclass(frozen=True, slots=True)
class Dating:
    spans: tuple[Span, ...]  # likeliest first
    bases: tuple[Span, ...] = ()  # other periods that a change may be measured from
    is_stated: bool = True  # False where neither the text nor its question names a period

    def starts(self, span: Span) -> list[Span]:
        """Where a change to the span may run from, likeliest first."""
        named = [base for base in (*self.bases, *self.spans) if base.last < span.last]
        alike = [base for base in named if base.quarters == span.quarters]
        year_end = [Span.of(span.year - 1).closing] if span.quarter != 4 else []
        return _distinct([*alike, span.earlier(4), *named, *year_end, *[span.earlier(1)] * (span.quarters == 1)])


class Timeline:
    """Reads periods in one company's fiscal calendar."""

    def __init__(self, books: Books, asked: Collection[When]) -> None:
        self._books = books
        self._current: list[Span] = []
        self._headed: list[list[Span]] = []  # the periods of the headings that name one
        spans = _distinct(span for when in asked for span in self._spans(when))
        years = [span.year for span in spans if span.quarters == 4]
        between = (
            map(Span.of, range(min(years), max(years))) if any(when.ends_range for when in asked) and years else ()
        )
        self._asked = self._current = _distinct([*spans, *between])

    def enter(self, statement: Statement) -> list[Dating]:
        """The dating of each clause, or of the statement itself where it has none. Later statements carry it on."""
        named = [(start, when) for start, when in _whens(statement.text) if not self._is_compared(statement, start)]
        bases = [when for start, when in _whens(statement.text) if self._is_compared(statement, start)]
        based = [(c.start, c.end) for c in statement.clauses if c.is_base]
        leading = [when for start, when in named if not any(a <= statement.start + start < b for a, b in based)]
        carried = self._current
        stated = _distinct(span for when in leading for span in self._spans(when))
        self._current = stated or carried
        if statement.is_title:
            self._headed += [stated] if stated else []
            self._current = stated or (_distinct([*self._headed[-1], *self._headed[0]]) if self._headed else carried)
        elif statement.is_row and stated and not statement.clauses:
            self._current = [span for span in stated if span.last == max(stated).last]
        others = _distinct([*(s for when in bases + [w for _, w in named] for s in self._spans(when)), *self._asked])
        if "respectively" in statement.text and len(leading) == len(statement.clauses) > 1:
            return [Dating(tuple(self._spans(when))) for when in leading]
        # In "Sales rose 5%; first-half sales were flat", the period that is named is only an aside.
        turn = statement.text.find(";")
        opening = [clause for clause in statement.clauses if clause.figure.start - statement.start < turn]
        is_aside = bool(carried and opening and named) and all(start > turn for start, _ in named)
        datings = [
            self._of(each, carried if is_aside and each in opening else self._nearby(statement, each), carried, others)
            for each in statement.clauses
        ]
        if is_aside:
            self._current = carried if self._headed else _distinct([*stated, *carried])
        elif carried and named and (remark := self._remark(statement)) and remark < named[0][0]:
            datings = [
                replace(dating, spans=tuple(_distinct([*carried, *dating.spans])))
                if clause.figure.start - statement.start < remark and not clause.is_base
                else dating
                for clause, dating in zip(statement.clauses, datings, strict=True)
            ]
            self._current = _distinct([*carried, *stated])
        elif stated and len(statement.clauses) > 1 and _is_leading(statement.clauses[0], stated, carried):
            self._current = _distinct([*carried, *stated])
        if _FORECAST.search(statement.text) and statement.clauses:
            self._current = carried
        if statement.is_working or (statement.clauses and len(self._asked) > 1):
            self._current = _distinct([*self._current, *self._asked])
        return datings or [Dating(tuple(self._current or self._usual), tuple(others), bool(self._current))]

    @staticmethod
    def _remark(statement: Statement) -> int | None:
        """Where it turns from its figure to a reason or a remark, as in "It earned $5 million after a loss in 2023"."""
        first = statement.clauses[0].figure.end - statement.start if statement.clauses else 0
        found = _REMARK.search(statement.text, first)
        return found.start() if found else None

    def _nearby(self, statement: Statement, clause: Clause) -> list[Span]:
        """The periods of its own side of a contrast. A change at the end may sum up both sides."""
        place, cuts = clause.figure.start - statement.start, [cut.start() for cut in _CONTRAST.finditer(statement.text)]
        start = max((cut for cut in cuts if cut < place), default=0)
        end = min((cut for cut in cuts if cut > place), default=None)
        if not cuts or (end is None and clause.is_change):
            return []
        whens = (when for at, when in _whens(statement.text[start:end]) if not self._is_compared(statement, start + at))
        return [
            span for span in _distinct(span for when in whens for span in self._spans(when)) if span in self._current
        ]

    def _of(self, clause: Clause, nearby: Sequence[Span], carried: Sequence[Span], others: Sequence[Span]) -> Dating:
        words = clause.words
        compared = _COMPARISON.search(words, len(clause.head)) if clause.is_change else None
        dated = words[: compared.start()] if compared else words
        whens = [when for start, when in _whens(dated) if not _COMPARED.search(dated, 0, start) or clause.is_base]
        own = _distinct(span for when in whens for span in self._spans(when))
        current = nearby or self._current or self._usual
        is_dated = any(when.clue.year for when in whens)
        if not clause.is_change and not is_dated and _YEAR_BEFORE.search(words):
            spans = [span.earlier(4) for span in own or current]
            spans += [Span.of(current[0].year - 1), *([] if clause.is_base else current)]
        elif not clause.is_change and not own and _QUARTER_BEFORE.search(words):
            spans = [span.earlier(1) for span in current]
        elif clause.is_base and not is_dated:
            now = Dating(tuple(own or current), tuple(others))
            spans = [*(start for span in now.spans for start in now.starts(span)), *now.spans]
        elif clause.is_base or (is_dated and _SAME_PART.search(words)):
            alike = [
                Span.of(s.year, c.quarter, c.quarters) for s in own if s.quarters == 4 for c in (*current, *carried)
            ]
            spans = own + alike
        else:
            spans = own or [*current, *(carried if _is_leading(clause, current, carried) else ())]
            spans += [Span.of(span.year) for span in current if _WHOLE_YEAR.search(words)]
        return Dating(tuple(_distinct(spans)), tuple(others), bool(own or self._current))

    @property
    def _usual(self) -> list[Span]:
        latest = self._books.latest
        spans = When(latest=True).spans(self._books.calendar, latest)
        return _distinct([*spans, *(Span(end.last, 4) for end in self._books.reports.values() if end.quarter == 4)])

    def _spans(self, when: When) -> list[Span]:
        books, clue = self._books, when.clue
        if when.years:
            return []
        if not (clue.year or when.latest) and self._current:
            if when.is_anchored:
                years = dict.fromkeys(
                    books.calendar.period(s).end.year if clue.month else s.year for s in self._current
                )
                dated = (replace(when, clue=clue._replace(year=year)) for year in years)
                return _distinct(span for each in dated for span in each.spans(books.calendar, books.latest))
            if clue.months == 12 and not when.trailing:
                return [Span.of(span.year) for span in self._current if span.quarter == 4] or self._usual
            return _distinct(span for now in self._current for span in when.spans(books.calendar, now.closing)[:1])
        spans = when.spans(books.calendar, books.latest)
        if clue.year and not (clue.month or clue.quarter or clue.has_length):
            # A year that is still running stands for the part of it that is under discussion.
            is_running = books.latest is not None and books.latest.year == clue.year and books.latest.quarter < 4
            spans += [span for span in self._current or self._usual if is_running and span.year == clue.year]
        elif clue.month and not clue.has_length:
            ending = [span for span in self._current if any(span.last == each.last for each in spans)]
            # The day of an event, as in "bought on May 31", does not end the period that is under discussion.
            is_event = not any(_closes_in(books.calendar.period(span).end, clue.month) for span in spans)
            spans = ending or [*spans, *(self._current if is_event else ())]
        return spans

    @staticmethod
    def _is_compared(statement: Statement, start: int) -> bool:
        return _COMPARED.search(statement.text, max(0, start - 40), start) is not None


def _closes_in(end: date, month: int) -> bool:
    """A period of whole weeks may close a few days into the next month, or short of its own month's end."""
    return month in (end.month, (end - timedelta(7)).month, (end + timedelta(7)).month)


def _is_leading(clause: Clause, current: Sequence[Span], carried: Sequence[Span]) -> bool:
    """In "Sales were $5 million, and $4 million in 2023", the first figure is still for the period carried in."""
    return bool(carried) and max(current).last < max(carried).last and not find_whens(clause.words)


def _whens(text: str) -> list[tuple[int, When]]:
    found = find_whens(_NO_PERIOD.sub(lambda match: " " * len(match[0]), text))
    return [(start, when) for start, _, when in found if when.is_anchored or when.clue.has_length]


def _distinct(spans: Iterable[Span]) -> list[Span]:
    return list(dict.fromkeys(spans))
