"""What a question may be measuring: a row, a number in a sentence, a line or a metric, for any period."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Literal

from tieout.books.item import Item
from tieout.core.ledger import Fact
from tieout.core.period import Span
from tieout.language.periods import When, covers
from tieout.ledger.lines import LINES
from tieout.plan.index import Target, Terms, terms_of
from tieout.plan.link import LIGHT, Linker, Match
from tieout.plan.segments import segment_line
from tieout.program.bound import Bound
from tieout.program.metrics import Binder, Binding, Metric
from tieout.resolve.measure import MAY_BE_NEGATIVE

MOST_SEGMENTS = 3
_ON = ("use", "on", "with", "over", "(", ",")


@dataclass(frozen=True, slots=True)
class Measure:
    kind: Literal["name", "segment", "row", "sentence"]
    title: str
    bind: Binding
    match: Match
    explained: Mapping[int, float]  # how well it accounts for the token at each place
    metric: Metric | None = None  # the formula behind its name

    @property
    def score(self) -> float:
        return self.match.score

    @property
    def name(self) -> str | None:
        """The line or metric that it is."""
        return self.match.target.name if self.kind in ("name", "segment") else None

    @property
    def series(self) -> Item | None:
        return self.match.target.series if self.kind in ("row", "sentence") else None

    @property
    def divides(self) -> bool:
        return self.metric is not None and self.metric.is_ratio

    def explaining(self, places: Iterable[int]) -> "Measure":
        return replace(self, explained=merged(self.explained, dict.fromkeys(places, 1)))

    def unsigned(self) -> "Measure":
        """A cost that is printed in brackets, as the positive amount that people mean."""
        series = self.series
        if not series or any(f.value > 0 for f in series.facts) or MAY_BE_NEGATIVE.search(series.title):
            return self
        return replace(self, bind=lambda span: (bound := self.bind(span)) and Bound.of("abs({})", bound))


def merged(*explained: Mapping[int, float]) -> dict[int, float]:
    return dict(sorted((item for each in explained for item in each.items()), key=lambda item: item[1]))


class Measures:
    """Makes measures from a question's words."""

    def __init__(self, linker: Linker) -> None:
        self.linker, self.question, self.index, self.books = linker, linker.question, linker.index, linker.index.books
        self.metrics = linker.index.metrics
        self.usual_spans = When().spans(self.books.calendar, self.books.latest)
        self._original = bool(self.question.cued("original"))
        closing = self.question.cued("closing") and not self.question.cued("average")
        self._binder = Binder(self._line, averages=not closing, metrics=self.metrics)

    def simple(self, places: Iterable[int], limit: int) -> list[Measure]:
        """The best single things that the words at some places may name."""
        phrase = frozenset(places)
        matches = self.linker.link(phrase)
        names = [match for match in matches if match.target.name][:3]
        chosen = matches[:limit] + [match for match in names if match not in matches[:limit]]
        whole = next((match for match in names if self._is_the_line(match, phrase)), None)
        if whole and (rows := [match for match in chosen if self._stands_beside(match, whole, phrase)]):
            chosen = rows
        elif whole:
            # The words of a standard line mean that line, though a segment's row or a sentence may have them too.
            chosen = [m for m in chosen if m.target.name or self._says_more(m, whole, phrase)]
        for name in (match for match in names if self._is_all_of(match, phrase) and match is not whole):
            chosen = self._beside(name, chosen, phrase)
        for house in (match for match in names if self.metrics.is_house(match.target.name)):
            chosen = [match for match in chosen if match.target.name or not self._yields_to(match, house, phrase)]
        segments = [measure for match in names for measure in self._for_segments(match, phrase)]
        return sorted([*map(self.of, chosen), *segments], key=lambda measure: -measure.score)

    def of(self, match: Match) -> Measure:
        target = match.target
        if target.series is None:
            name = target.name or ""
            bind, metric = cache(partial(self._binder.bind, name)), self.metrics.get(name)
            measure = Measure("name", self.title_of(target), bind, match, match.explained, metric=metric)
            return measure.explaining(self._customs(metric)) if metric and metric.is_ratio else measure
        is_row, bind_row = target.series.facts[0].origin == "table", partial(self.at, target.series)
        return Measure("row" if is_row else "sentence", self.title_of(target), bind_row, match, match.explained)

    def _customs(self, metric: Metric) -> Iterator[int]:
        """The words that only restate how a metric is usually worked out: "on average balances and 365 days"."""
        tokens, formula = self.question.tokens, ast.unparse(metric.formula)
        yield from (place for place, token in enumerate(tokens) if token.stem == "365" and "days" in metric.title)
        if "mean(" in formula and not any(when.years for when in self.question.whens.values()):
            averages = (cue.places for cue in self.question.cued("average"))
            yield from (places.start for places in averages if places.start and tokens[places.start - 1].stem in _ON)

    def named(self, name: str, span: Span, segment: Terms | None = None) -> Bound | None:
        """A line or metric, for the company or for the segment that some terms name."""
        binder = replace(self._binder, printed=partial(segment_line, self.index, segment)) if segment else self._binder
        return binder.bind(name, span)

    def title_of(self, target: Target) -> str:
        fact, label = target.fact, target.text.rstrip(": ")
        if fact is None:
            return self.metrics.title_of(target.name or "")
        above = [
            part
            for part in fact.path
            if part.lower() not in label.lower() and label.lower() not in part.lower() and len(part) < 60
        ][-2:]
        table = self.books.tables.get(fact.source)
        parts = [table.entity if table else "", *([] if above else [target.table]), *above, fact.qualifier]
        within = ", ".join(part.rstrip(": ") for part in (*parts, "guidance" * ("guidance" in fact.basis)) if part)
        return f"{label} ({within})" if within else label

    def at(self, series: Item, span: Span) -> Bound | None:
        """Besides the figure for the span itself, one that is loosely dated and may be meant."""
        days = {when.day(self.books.calendar) for when in self.question.named_whens.values()} - {None}
        on_the_day = (f for f in series.loose if f.end in days and f.end and self._nearest(f).last == span.last)
        if fact := next(on_the_day, None):
            return series.operand(fact)
        if bound := self.books.figure(series, span, original=self._original):
            return bound
        unsure = series.loose if series.facts[0].origin == "table" else series.facts
        return next((series.operand(fact) for fact in unsure if self._may_be_for(fact, span)), None)

    def own_spans(self, measure: Measure) -> list[Span]:
        """For a question that names no period: the latest that a row or sentence has."""
        series = measure.series or self.books.lines.get(measure.name or "")
        if series is None:
            return []
        # The feed keeps lines that the company stopped reporting years ago.
        spans = [span for span, facts in series.by_span.items() if not facts[0].from_feed]
        spans += map(self._nearest, series.loose)
        reported = [span for span in spans if not self.books.latest or span.last <= self.books.latest.last]
        return [max(reported or spans)] if spans else []

    def _is_all_of(self, match: Match, phrase: frozenset[int]) -> bool:
        firm = [place for place in phrase & self.question.content if not self.question.tokens[place].aside]
        return all(match.explained.get(place, 0) > 0.8 for place in firm or phrase & self.question.content)

    def _beside(self, name: Match, chosen: list[Match], phrase: frozenset[int]) -> list[Match]:
        """Where a name that the filings know lacks the period, only a row of that very name may stand in for it."""
        own = [m for m in chosen if m.target.series and m.precision > 0.85 and m.unsaid < 0.5]
        own = [m for m in own if all(m.explained.get(p, 0) > 0.75 for p in self.question.content & {*name.explained})]
        own = [m for m in own if m.target.label - LIGHT]
        if own and self.question.cued("own") and name.target.name not in LINES:
            return own
        is_known = any(self.named(name.target.name or "", span) for span in self.usual_spans)
        is_lacking = not any(self.named(name.target.name or "", span) for span in self.likely_spans)
        if is_known and is_lacking and name.is_verbatim and not self._is_counting:
            return [m for m in chosen if m.target.name or m in own or self._says_more(m, name, phrase)]
        return chosen

    def _is_the_line(self, match: Match, phrase: frozenset[int]) -> bool:
        name = match.target.name or ""
        return (
            self._is_all_of(match, phrase)
            and name in LINES
            and any(self.named(name, span) for span in self.likely_spans)
            and not self.question.cued("parent")
            and not (self._is_counting and LINES[name].unit == "money")
        )

    def _stands_beside(self, match: Match, name: Match, phrase: frozenset[int]) -> bool:
        """The line's own statement has another row in the very words asked, which then are no alias of the line."""
        row, line = match.target.fact, self.books.lines.get(name.target.name or "")
        if not (row and line and match.is_verbatim and match.precision > 0.99 and self._is_all_of(match, phrase)):
            return False
        beside = [fact for fact in line.facts if fact.source == row.source and fact.origin == "table"]
        is_apart = all(terms_of(fact.label).isdisjoint(match.target.label - LIGHT) for fact in beside)
        is_stated = bool(beside) and self.books.tables[row.source].statement is not None
        return is_stated and is_apart and not (row.line or row.qualifier) and match.target.label == name.target.label

    @property
    def _is_counting(self) -> bool:
        return bool(self.question.cued("count")) or self.question.tokens[0].text.lower() == "shares"

    def _says_more(self, match: Match, line: Match, phrase: frozenset[int]) -> bool:
        """Whether its own name has some lesser word of the question that the line's lacks, as "average" or "due"."""
        others = (place for place in phrase if place not in line.explained and match.explained.get(place, 0) > 0.9)
        return any(
            place not in self.question.places_of("sum", "percent", "change", "rise", "fall", "growth")
            for place in others
        )

    def _yields_to(self, match: Match, house: Match, phrase: frozenset[int]) -> bool:
        """A house definition displaces the company's own figure of that name, unless that one is asked for."""
        others = (place for place in phrase & self.question.content if house.explained.get(place, 0) < 0.8)
        is_asked_for = self.question.says("reported", "report", "reports", "own")
        return not is_asked_for and all(match.explained.get(place, 0) < 0.6 for place in others)

    @cached_property
    def likely_spans(self) -> list[Span]:
        books = self.books
        named = [span for when in self.question.whens.values() for span in when.spans(books.calendar, books.latest)]
        reported = [span for span in named if not books.latest or span.last <= books.latest.last]
        return list(dict.fromkeys(reported or self.usual_spans))

    def _nearest(self, fact: Fact) -> Span:
        if fact.end:
            return self.books.calendar.nearest_quarter_end(fact.end)
        return self.books.reports.get(fact.document, Span(0, 0))

    def _may_be_for(self, fact: Fact, span: Span) -> bool:
        if fact.period is None:
            return self._nearest(fact).last == span.last
        if span == self._nearest(fact):
            return True
        return fact.origin != "table" and self.books.span_of(fact) != span and self._is_event_in(fact, span)

    def _is_event_in(self, fact: Fact, span: Span) -> bool:
        return fact.period is not None and covers(span, fact.period, self.books.calendar) and fact.period.days < 45

    def _line(self, name: str, span: Span) -> Bound | None:
        series = self.books.lines.get(name)
        if series is None:
            return None
        # A cover page counts shares, and a report its staff, on a day of their own.
        return (
            self.at(series, span)
            if LINES[name].unit in ("shares", "count")
            else series.at(span, original=self._original)
        )

    def _for_segments(self, match: Match, phrase: frozenset[int]) -> Iterator[Measure]:
        """A metric, where the rest of the phrase names a part of the company."""
        name = match.target.name or ""
        rest = frozenset(place for place in phrase & self.question.content if place not in match.explained)
        rest = frozenset(place for place in rest if self.question.tokens[place].kind == "word")
        metric = self.metrics.get(name)
        if metric is None or name in LINES or not rest:
            return
        segments: dict[Terms, dict[int, float]] = {}
        for target in (each.target for each in self.linker.link(rest) if each.target.series):
            printed = target.label | target.path | target.qualifier
            bridges = [
                b for b in self.linker.bridges if b.terms <= printed and rest >= set(b.places) & self.question.content
            ]
            bridges = [bridge for bridge in bridges if rest & set(bridge.places)]
            if bridges and len(segments) < MOST_SEGMENTS:
                segment = frozenset[str]().union(*(bridge.terms for bridge in bridges))
                segments.setdefault(segment, {place: b.strength for b in bridges for place in b.places})
        for segment, places in segments.items():
            explained = merged(match.explained, places)
            weights = self.linker.weights
            recall = sum(weights[place] * explained.get(place, 0) for place in phrase) / sum(weights[p] for p in phrase)
            whole = replace(match, explained=explained, recall=recall, score=match.score + recall - match.recall - 0.15)
            title = f"{self.question.words(rest & set(places))} {metric.title}"
            bind = cache(partial(self.named, name, segment=segment))
            yield Measure("segment", title, bind, whole, explained, metric=metric)
