"""The fiscal periods that a query's words may mean for one company."""

import re
from dataclasses import dataclass
from itertools import pairwise

from tieout.books.books import Books
from tieout.books.item import Item
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.language.periods import When, complete, covers, find_whens
from tieout.ledger.wordlists import word_set
from tieout.models.words import STOP_WORDS, words
from tieout.program.bound import Bound

_JOINT = re.compile(r"(?:\W|\b(?:to|thr\w+|until|and|or|vs|versus|of|in|for|the|at|on|as|end\w*|fiscal)\b)*+", re.I)
UNDATED = Span(0, 0)  # for books in which nothing has a date


@dataclass(frozen=True, slots=True)
class Timing:
    """The readings of a period phrase, the likeliest first. Each has a span for every period that it names."""

    readings: tuple[tuple[Span, ...], ...]
    whens: tuple[When, ...] = ()  # none where no period was named

    @property
    def lasts(self) -> list[Span]:
        return [reading[-1] for reading in self.readings]

    def ending(self, last: Span) -> tuple[Span, ...]:
        return next((reading for reading in self.readings if reading[-1] == last), (last,))


def timing_of(phrase: str, books: Books, back: int = 0) -> Timing | None:
    """None where the phrase names no period that can be told. `back` moves it by so many quarters."""
    found = find_whens(phrase)
    whens = complete([when for _, _, when in found])
    if (phrase and not whens) or not all(_JOINT.fullmatch(phrase[a[1] : b[0]]) for a, b in pairwise(found)):
        return None
    years = max((when.years for when in whens), default=0)
    dated = list(dict.fromkeys(when for when in whens if when.is_anchored or when.clue.has_length or when.back))
    choices = [when.spans(books.calendar, books.latest) for when in dated or [When(latest=False)]]
    if not all(choices):
        return None if whens else Timing(((UNDATED,),))
    is_range = any(when.ends_range for when in whens) or phrase.lower().startswith("between")
    readings = []
    for rank in range(max(map(len, choices))):
        spans = sorted({each[min(rank, len(each) - 1)].earlier(back) for each in choices})
        first, last = spans[0], spans[-1]
        if years and len(spans) == 1:
            spans = [last.earlier(4 * each) for each in reversed(range(years))]
        elif is_range and first.quarters == last.quarters:
            step = last.quarters if last.quarters < 3 and last.last - first.last != 4 else 4
            spans = [Span(end, last.quarters) for end in range(last.last, first.last - 1, -step)][::-1]
        readings.append(tuple(spans))
    return Timing(tuple(readings), tuple(whens))


def undated_words(phrase: str) -> list[str]:
    """Those of a period phrase that give no date, and so say which figure is meant: "the Successor period of 2024"."""
    for start, end, _ in reversed(find_whens(phrase)):
        phrase = f"{phrase[:start]} {phrase[end:]}"
    of_periods = STOP_WORDS | word_set("period_words")
    return [word for word in words(phrase) if len(word) > 4 and word not in of_periods and not _JOINT.fullmatch(word)]


def figure_at(row: Item, span: Span, books: Books, *, original: bool = False) -> tuple[Bound, int] | None:
    """With how loosely it is dated: 0 for the span's own figure, and more for one that may only be meant."""
    if bound := books.figure(row, span, original=original):
        return bound, 0
    unsure = row.loose if row.facts[0].origin == "table" else row.facts
    found = [(looseness, number) for number, fact in enumerate(unsure) if (looseness := _looseness(fact, span, books))]
    return (row.operand(unsure[min(found)[1]]), min(found)[0]) if found else None


def own_span(row: Item, books: Books) -> Span | None:
    """The latest period that a row has, for a question that names none."""
    spans = [*row.by_span, *(_nearest(fact, books) for fact in row.loose)]
    reported = [span for span in spans if not books.latest or span.last <= books.latest.last]
    return max(reported or spans, default=None)


def _looseness(fact: Fact, span: Span, books: Books) -> int:
    """0 where it cannot be for the span."""
    nearest, period = _nearest(fact, books), fact.period
    if period is None:
        return 2 * (nearest.last == span.last)
    if period.days < 45 and (nearest.last == span.last or covers(span, period, books.calendar)):
        return 1
    if fact.origin == "table":
        return 0
    is_reports_own = books.reports.get(fact.document) == span.closing == nearest
    return 3 if is_reports_own else 4 * (str(span.year) in books.sentences[fact.source].text)


def _nearest(fact: Fact, books: Books) -> Span:
    return books.calendar.nearest_quarter_end(fact.end) if fact.end else books.reports.get(fact.document, UNDATED)
