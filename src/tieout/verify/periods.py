"""The period of a claim, where its own words leave some of it to the rest of the text."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tieout.books.books import Books
from tieout.core.period import Span
from tieout.language.dating import dating_of
from tieout.language.periods import When, complete, find_whens
from tieout.language.query import Query
from tieout.language.shifts import quarters_back
from tieout.resolve.scope import Scope, UnresolvedError
from tieout.resolve.timing import timing_of
from tieout.verify.wording import any_of

A_YEAR_EARLIER = "a year earlier"
LATEST_VOTES = 2  # a text that names the latest period at all is most likely about it
_COMPARED = re.compile(rf"(?:{any_of('comparison')}|(?:change|growth|up|down) on) (?:(?:the|end|of|in|at) )*$", re.I)


@dataclass(frozen=True)
class Periods:
    """What a text is about, by one company's calendar."""

    books: Books
    named: Sequence[Span]  # the most often named first; none where the text names no period

    @classmethod
    def of(cls, books: Books, phrases: Iterable[str]) -> "Periods":
        """From the periods of its question, its headings and its figures. A forecast's is not the text's own."""
        votes, latest = Counter[Span](), books.latest
        for phrase, count in Counter(phrases).items():
            timing = timing_of(phrase, books) if phrase and quarters_back(phrase) is None else None
            for rank, reading in enumerate(timing.readings[:2] if timing else ()):
                votes.update(dict.fromkeys(reading, count // (1 + rank) or 1))
        votes.update({span: LATEST_VOTES for span in votes if latest and span.last == latest.last})
        past = [span for span in votes if latest is None or span.last <= latest.last]
        return cls(books, sorted(past or votes, key=lambda span: (-votes[span], -span.last, span.quarters)))

    @property
    def main(self) -> str:
        return str(self.named[0]) if self.named else ""

    @cached_property
    def usual(self) -> list[Span]:
        """Those that a figure with no period may be for."""
        latest = When(latest=True).spans(self.books.calendar, self.books.latest)
        reported = (Span(end.last, 4) for end in self.books.reports.values() if end.quarter == 4)
        return [each for each in self.named[:3] if each.year == self.named[0].year] or list(
            dict.fromkeys([*latest, *reported])
        )

    def spans_of(self, claim: Query, scope: Scope, *, is_sure: bool) -> list[Span]:
        """Those that a claim may be for. `is_sure` is false where its period was carried from another sentence."""
        placed, found, latest = self.placed(claim), list[Span](), self.books.latest
        with suppress(UnresolvedError):
            timing = replace(scope, when=self.main).within(placed).within(next(iter(placed.leaves), Query("x"))).timing
            found += (span for reading in timing.readings for span in reading)
        if found and (shift := claim.words("shift")):
            # "Up from" may be from the quarter before, or from the year's start.
            others: tuple[Span, ...] = () if _is_a_period(shift) else (found[0].earlier(-3), Span.of(found[0].year))
        elif not (found and is_sure and claim.spans("at")):
            others = tuple(self.usual)
        elif latest and latest.quarter < 4 and found[0] == Span.of(latest.year):  # the year is still running
            others = Span(latest.last, latest.quarter), Span(latest.last, 1)
        else:
            others = ()
        return list(dict.fromkeys([*found, *others]))

    def placed(self, claim: Query) -> Query:
        """With periods that can be told: "the quarter" is the text's own, and "up from" means a year earlier."""

        def settings(node: Query) -> Iterable[tuple[str, Query | str]]:
            yield from (
                each for each in node.settings if each[0] not in ("at", "shift", "since") or isinstance(each[1], Query)
            )
            yield from (("at", phrase) for phrase in self._anchored(node.spans("at")))
            if shift := node.words("shift"):
                yield "shift", shift if _is_a_period(shift) else A_YEAR_EARLIER
            if _is_a_period(since := node.words("since")):
                yield "since", since

        arguments = tuple(each if isinstance(each, str) else self.placed(each) for each in claim.arguments)
        return replace(claim, arguments=arguments, settings=tuple(settings(claim)))

    def _anchored(self, spans: Sequence[str]) -> Sequence[str]:
        dating = dating_of(" ".join(spans), self.books.latest)
        if dating is None:
            return [span for span in spans if _is_a_period(span)][:1]
        if not self.named or len(dating.whens) != 1 or dating.count or quarters_back(" ".join(spans)):
            return spans
        [when], now = dating.whens, self.named[0]
        if when.clue.year or when.years or dating.is_opening:
            return spans
        found = when.spans(self.books.calendar, now.closing)
        return [str(now if now in found else found[0])] if found else spans


def phrases_in(text: str) -> list[str]:
    """The period that a heading or a sentence is about: not one that it compares with."""
    found = [each for each in find_whens(text) if not is_compared(text[: each[0]])]
    whens = [when for when in complete([when for _, _, when in found]) if when.clue.year or when.clue.quarter]
    if len(set(whens)) > 1:
        return [next(text[start:end] for start, end, when in found if when.is_anchored)]
    return [" ".join(text[start:end] for start, end, _ in found)] if whens else []


def is_compared(before: str) -> bool:
    """Whether the words before a period make it the base of a comparison."""
    return bool(_COMPARED.search(before[-40:]))


def _is_a_period(words: str) -> bool:
    return bool(words) and (quarters_back(words) is not None or dating_of(words, Span.of(2000)) is not None)
